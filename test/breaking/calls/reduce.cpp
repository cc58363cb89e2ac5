#include "parts.hpp"

namespace {

template <class T> known_call sum(size_t n, uint64_t seed) {
  const vector<T> in = drawn<T>(n, seed);
  return apart(bytes_of(in), bytes_of(slice(running_sums(in), n, 1)), [=](const call_place &at) {
    return wf_reduce(at.queue, type_of<T>, WF_SUM, at.in, at.out, n, nullptr);
  });
}

// The counters are not back at zero between its launches.
known_call reduce_in_three_launches(size_t n, uint64_t seed) {
  const vector<uint64_t> in = drawn<uint64_t>(n, seed);
  return apart(bytes_of(in), bytes_of(slice(running_sums(in), n, 1)), [=](const call_place &at) {
    auto config = blank<wf_config>();
    auto options = blank<wf_options>();
    config.size_limit = n / 3 + 1;
    options.config = &config;
    return wf_reduce(at.queue, WF_U64, WF_SUM, at.in, at.out, n, &options);
  });
}

const call_kind kinds[] = {
    {"reduce_f32", sum<float>},
    {"reduce_in_three_launches", reduce_in_three_launches},
};
const known_calls registered("reduce", kinds);

} // namespace
