#include "calls.hpp"

#include "../support/reference.hpp"
#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace {

using std::vector;
constexpr unsigned char unwritten = 0xa5;

template <class T> bytes bytes_of(const vector<T> &values) {
  const auto *start = reinterpret_cast<const unsigned char *>(values.data());
  return {start, start + values.size() * sizeof(T)};
}

template <class T> vector<T> drawn(size_t n, uint64_t seed) {
  random_bits random{seed};
  vector<T> values(n);
  for (size_t i = 0; i < n; ++i)
    values[i] = std::is_integral_v<T> ? static_cast<T>(random()) : static_cast<T>(random.fraction() - 0.4);
  return values;
}

template <class T> constexpr wf_type type_of = 0;
template <> constexpr wf_type type_of<uint8_t> = WF_U8;
template <> constexpr wf_type type_of<uint32_t> = WF_U32;
template <> constexpr wf_type type_of<float> = WF_F32;
template <> constexpr wf_type type_of<double> = WF_F64;

template <class T> vector<T> running_sums(const vector<T> &in) {
  return running_totals(in, T{}, [](T a, T b) { return static_cast<T>(a + b); });
}

template <class T> vector<T> slice(const vector<T> &values, size_t first, size_t count) {
  return {values.begin() + first, values.begin() + first + count};
}

using maker = decltype(known_call::make);

known_call apart(bytes in, const bytes &out, maker make) {
  return {"", std::move(in), bytes(out.size(), unwritten), out, std::move(make)};
}

known_call in_place(bytes before, bytes after, maker make) {
  return {"", {}, std::move(before), std::move(after), std::move(make)};
}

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

known_call right_difference_in_place(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  vector<uint32_t> out = in;
  for (size_t i = 0; i + 1 < n; ++i)
    out[i] = in[i] - in[i + 1];
  return in_place(bytes_of(in), bytes_of(out), [=](const call_place &at) {
    return wf_adjacent_difference_right(at.queue, WF_U32, WF_SUBTRACT, at.out, at.out, n, nullptr);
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

known_call parallel_for(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  vector<uint32_t> out(n);
  for (size_t i = 0; i < n; ++i)
    out[i] = 3 * in[i] + i;
  return in_place(bytes_of(in), bytes_of(out), [=](const call_place &at) {
    const wf_arg args[] = {WF_ARG(at.out)};
    const wf_function functor{
        "[](wf::item it, uint32_t *x) { const size_t i = it.global_id(0); x[i] = 3 * x[i] + i; }", args, 1};
    const wf_range range = range_of(n);
    return wf_parallel_for(at.queue, &range, &functor, nullptr);
  });
}

// An MCG59's state is its next output. A copy sets the states without a wait.
known_call generate(size_t n, uint64_t seed) {
  constexpr uint64_t multiplier = 302875106592253;
  constexpr uint64_t mask = (uint64_t{1} << 59) - 1;
  const size_t each = n / engine_count + 1;
  vector<uint64_t> states = drawn<uint64_t>(engine_count, seed);
  vector<uint64_t> out;
  for (uint64_t &state : states) {
    state = (state & mask) | 1;
    for (uint64_t i = 0, x = state; i < each; ++i, x = x * multiplier & mask)
      out.push_back(x);
  }
  return apart(bytes_of(states), bytes_of(out), [=](const call_place &at) {
    auto bits = blank<wf_distribution>();
    bits.kind = WF_BITS;
    const wf_status status =
        wf_copy(at.queue, wf_engines_access(at.engines).states, at.in, engine_count * sizeof(uint64_t));
    return status == WF_OK ? wf_generate(at.queue, at.engines, &bits, WF_U64, at.out, each, nullptr) : status;
  });
}

// Arrays side by side, each at a multiple of 8 bytes.
size_t padded(size_t size) { return (size + 7) / 8 * 8; }

bytes joined(std::initializer_list<bytes> parts) {
  bytes all;
  for (const bytes &part : parts) {
    all.insert(all.end(), part.begin(), part.end());
    all.resize(padded(all.size()), unwritten);
  }
  return all;
}

template <class T> T *past(T *start, size_t size) {
  return static_cast<std::conditional_t<std::is_const_v<T>, const char, char> *>(start) + padded(size);
}

// `front`, and then what it leaves of `array`.
template <class T> bytes over(bytes array, const vector<T> &front) {
  const bytes written = bytes_of(front);
  std::copy(written.begin(), written.end(), array.begin());
  return array;
}

bytes count_of(const vector<uint32_t> &kept) { return bytes_of(vector<uint64_t>{kept.size()}); }

known_call partition_in_three_launches(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  vector<uint8_t> flags(n);
  vector<uint32_t> sides[2];
  for (size_t i = 0; i < n; ++i)
    sides[flags[i] = in[i] % 3 == 0].push_back(in[i]);
  const bytes room(n * sizeof in[0], unwritten);
  const bytes out = joined({over(room, sides[1]), over(room, sides[0]), count_of(sides[1])});
  return apart(joined({bytes_of(in), flags}), out, [n, size = room.size()](const call_place &at) {
    auto config = blank<wf_config>();
    auto options = blank<wf_options>();
    config.size_limit = n / 3 + 1;
    options.config = &config;
    void *rest = past(at.out, size);
    return wf_partition(at.queue, WF_U32, at.in, static_cast<const uint8_t *>(past(at.in, size)), at.out,
                        rest, n, static_cast<uint64_t *>(past(rest, size)), &options);
  });
}

known_call unique_in_place(size_t n, uint64_t seed) {
  vector<uint32_t> kept = drawn<uint32_t>(n, seed);
  for (uint32_t &item : kept)
    item %= 3;
  const bytes in = bytes_of(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return in_place(joined({in, count_of({})}), joined({over(in, kept), count_of(kept)}),
                  [n, size = in.size()](const call_place &at) {
                    return wf_unique(at.queue, WF_U32, at.out, at.out, n,
                                     static_cast<uint64_t *>(past(at.out, size)), nullptr);
                  });
}

known_call select_indices(size_t n, uint64_t seed) {
  const uint32_t step = 2 + seed % 5;
  vector<uint32_t> kept;
  for (size_t i = 0; i < n; i += step)
    kept.push_back(i);
  const bytes room(n * sizeof kept[0], unwritten);
  return apart(
      {}, joined({over(room, kept), count_of(kept)}), [n, step, size = room.size()](const call_place &at) {
        const wf_arg args[] = {WF_ARG(step)};
        const wf_function keep{"[](uint32_t x, uint64_t, uint32_t step) { return x % step == 0; }", args, 1};
        return wf_select_if(at.queue, WF_U32, nullptr, &keep, at.out, n,
                            static_cast<uint64_t *>(past(at.out, size)), nullptr);
      });
}

// Mostly short and some empty, with a few that span many tiles.
vector<uint32_t> uneven_offsets(size_t n, uint64_t seed) {
  random_bits random{~seed};
  vector<uint32_t> offsets{0};
  while (offsets.back() < n)
    offsets.push_back(std::min<size_t>(n, offsets.back() + random.below(random.below(100) ? 20 : n / 2 + 1)));
  return offsets;
}

known_call segmented_scan_in_place(size_t n, uint64_t seed) {
  const vector<float> in = drawn<float>(n, seed);
  const vector<uint32_t> offsets = uneven_offsets(n, seed);
  const size_t count = offsets.size() - 1;
  vector<float> out;
  for (size_t i = 0; i < count; ++i) {
    const vector<float> sums = running_sums(slice(in, offsets[i], offsets[i + 1] - offsets[i]));
    out.insert(out.end(), sums.begin() + 1, sums.end());
  }
  known_call call = in_place(bytes_of(in), bytes_of(out), [=](const call_place &at) {
    const wf_segments segments{sizeof segments, count, at.in, WF_U32, 0};
    return wf_segmented_inclusive_scan(at.queue, WF_F32, WF_SUM, at.out, at.out, n, &segments, nullptr);
  });
  call.in = bytes_of(offsets);
  return call;
}

known_call sums_of_rows(size_t n, uint64_t seed) {
  const size_t rows = 1 + seed % 7;
  const size_t each = n / rows + 1;
  const vector<float> in = drawn<float>(rows * each, seed);
  vector<float> out(rows);
  for (size_t i = 0; i < rows; ++i)
    out[i] = running_sums(slice(in, i * each, each)).back();
  return apart(bytes_of(in), bytes_of(out), [=](const call_place &at) {
    const wf_segments segments{sizeof segments, rows, nullptr, 0, 0};
    return wf_segmented_reduce(at.queue, WF_F32, WF_SUM, at.in, at.out, rows * each, &segments, nullptr);
  });
}

known_call sort(size_t n, uint64_t seed) {
  vector<uint32_t> keys = drawn<uint32_t>(n, seed);
  const bytes in = bytes_of(keys);
  std::sort(keys.begin(), keys.end());
  return apart(in, bytes_of(keys), [=](const call_place &at) {
    return wf_sort(at.queue, WF_U32, WF_ASCENDING, at.in, at.out, n, nullptr);
  });
}

// Keys repeat, so the values show whether it is stable.
known_call sort_pairs_in_place(size_t n, uint64_t seed) {
  const vector<uint8_t> small = drawn<uint8_t>(n, seed);
  vector<uint32_t> keys(small.begin(), small.end());
  vector<uint32_t> values(n);
  std::iota(values.begin(), values.end(), 0);
  const bytes before = joined({bytes_of(keys), bytes_of(values)});
  std::stable_sort(values.begin(), values.end(), [&](uint32_t a, uint32_t b) { return small[a] > small[b]; });
  for (size_t i = 0; i < n; ++i)
    keys[i] = small[values[i]];
  return in_place(before, joined({bytes_of(keys), bytes_of(values)}), [=](const call_place &at) {
    void *indices = past(at.out, n * sizeof(uint32_t));
    return wf_sort_pairs(at.queue, WF_U32, WF_U32, WF_DESCENDING, at.out, at.out, indices, indices, n,
                         nullptr);
  });
}

} // namespace

const vector<call_kind> &call_kinds() {
  static const vector<call_kind> kinds = {
      {"scan_u32", inclusive_sum<uint32_t>},
      {"scan_f32", inclusive_sum<float>},
      {"scan_u8", inclusive_sum<uint8_t>},
      {"scan_in_three_launches", scan_in_three_launches},
      {"pipelined_scan", pipelined_scan},
      {"vendors_scan", vendors_scan},
      {"offsets_from_counts", offsets_from_counts},
      {"exclusive_sum_in_place", exclusive_sum_in_place},
      {"reduce_f32", sum<float>},
      {"reduce_in_three_launches", reduce_in_three_launches},
      {"right_difference_in_place", right_difference_in_place},
      {"chain", chain},
      {"users_scan", users_scan},
      {"parallel_for", parallel_for},
      {"generate", generate},
      {"partition_in_three_launches", partition_in_three_launches},
      {"unique_in_place", unique_in_place},
      {"select_indices", select_indices},
      {"segmented_scan_in_place", segmented_scan_in_place},
      {"sums_of_rows", sums_of_rows},
      {"sort", sort},
      {"sort_pairs_in_place", sort_pairs_in_place},
  };
  return kinds;
}

known_call call_kind::operator()(size_t n, uint64_t seed) const {
  known_call call = draw(n, seed);
  call.name = name + (" of " + std::to_string(n));
  return call;
}

void expect(bool holds, const std::string &complaint) {
  if (!holds)
    throw std::runtime_error(complaint);
}

void require_ok(wf_status status) {
  if (status != WF_OK)
    throw std::runtime_error(wf_last_error());
}
