#include "parts.hpp"

namespace {

template <class T> known_call inclusive_sum_under(const std::string &config_text, size_t n, uint64_t seed) {
  const vector<T> in = drawn<T>(n, seed);
  auto config = blank<wf_config>();
  require_ok(wf_config_parse(config_text.c_str(), &config));
  return apart(bytes_of(in), bytes_of(slice(running_sums(in), 1, n)), [=](const call_place &at) {
    auto options = blank<wf_options>();
    options.config = &config;
    return wf_inclusive_scan(at.queue, type_of<T>, WF_SUM, at.in, at.out, n, &options);
  });
}

template <class T> known_call inclusive_sum(size_t n, uint64_t seed) {
  return inclusive_sum_under<T>("", n, seed);
}

known_call scan_in_three_launches(size_t n, uint64_t seed) {
  return inclusive_sum_under<double>("size_limit=" + std::to_string(n / 3 + 1), n, seed);
}

known_call pipelined_scan(size_t n, uint64_t seed) {
  return inclusive_sum_under<uint32_t>("pipeline_depth=2", n, seed);
}

known_call vendors_scan(size_t n, uint64_t seed) {
  return inclusive_sum_under<uint32_t>("use_vendor=1", n, seed);
}

known_call offsets_from_counts(size_t n, uint64_t seed) {
  const vector<uint8_t> in = drawn<uint8_t>(n, seed);
  const vector<uint64_t> widened(in.begin(), in.end());
  return apart(bytes_of(in), bytes_of(running_sums(widened)), [=](const call_place &at) {
    auto options = blank<wf_options>();
    options.out_type = WF_U64;
    options.total = static_cast<uint64_t *>(at.out) + n;
    return wf_exclusive_scan(at.queue, WF_U8, WF_SUM, at.in, at.out, n, &options);
  });
}

known_call exclusive_sum_in_place(size_t n, uint64_t seed) {
  const vector<float> in = drawn<float>(n, seed);
  return in_place(bytes_of(in), bytes_of(slice(running_sums(in), 0, n)), [=](const call_place &at) {
    return wf_exclusive_scan(at.queue, WF_F32, WF_SUM, at.out, at.out, n, nullptr);
  });
}

// Each reads what the one before wrote, though a scan may start before the kernel ahead of it ends.
known_call chain(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  known_call call = apart(bytes_of(in), bytes_of(slice(running_sums(in), 1, n)), [=](const call_place &at) {
    wf_status status = wf_adjacent_difference(at.queue, WF_U32, WF_SUBTRACT, at.in, at.out, n, nullptr);
    for (int i = 0; i < 2 && status == WF_OK; ++i)
      status = wf_inclusive_scan(at.queue, WF_U32, WF_SUM, at.out, at.out, n, nullptr);
    return status;
  });
  call.primitives = 3;
  return call;
}

// A total of several tagged words, under an operator whose order shows.
known_call users_scan(size_t n, uint64_t seed) {
  struct affine {
    uint64_t m, c;
  };
  vector<affine> steps(n);
  for (size_t i = 0; i < n; ++i)
    steps[i] = {2 * i + 1, seed ^ i};
  const auto compose = [](affine a, affine b) { return affine{a.m * b.m, a.c * b.m + b.c}; };
  const vector<affine> out = slice(running_totals(steps, affine{1, 0}, compose), 1, n);
  return apart({}, bytes_of(out), [=](const call_place &at) {
    const affine identity{1, 0};
    wf_type type = 0;
    wf_op op = 0;
    const wf_arg args[] = {WF_ARG(seed)};
    const wf_function map{"[](affine, uint64_t i, uint64_t seed) { return affine{2 * i + 1, seed ^ i}; }",
                          args, 1};
    auto options = blank<wf_options>();
    options.map = &map;
    wf_status status = wf_type_create("affine", "struct affine { uint64_t m, c; };", sizeof identity, &type);
    if (status == WF_OK)
      status = wf_op_create(type, "[](affine a, affine b) { return affine{a.m * b.m, a.c * b.m + b.c}; }",
                            &identity, &op);
    return status == WF_OK ? wf_inclusive_scan(at.queue, type, op, nullptr, at.out, n, &options) : status;
  });
}

const call_kind kinds[] = {
    {"scan_u32", inclusive_sum<uint32_t>},
    {"scan_f32", inclusive_sum<float>},
    {"scan_u8", inclusive_sum<uint8_t>},
    {"scan_in_three_launches", scan_in_three_launches},
    {"pipelined_scan", pipelined_scan},
    {"vendors_scan", vendors_scan},
    {"offsets_from_counts", offsets_from_counts},
    {"exclusive_sum_in_place", exclusive_sum_in_place},
    {"chain", chain},
    {"users_scan", users_scan},
};
const known_calls registered("scan", kinds);

} // namespace
