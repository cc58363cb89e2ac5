#include "parts.hpp"
#include <numeric>

namespace {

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

known_call segmented_sort(size_t n, uint64_t seed) {
  vector<uint32_t> keys = drawn<uint32_t>(n, seed);
  const vector<uint32_t> offsets = uneven_offsets(n, seed);
  const bytes in = joined({bytes_of(keys), bytes_of(offsets)});
  const size_t count = offsets.size() - 1;
  for (size_t i = 0; i < count; ++i)
    std::sort(keys.begin() + offsets[i], keys.begin() + offsets[i + 1]);
  return apart(in, bytes_of(keys), [=](const call_place &at) {
    const wf_segments segments{sizeof segments, count, past(at.in, n * sizeof(uint32_t)), WF_U32, 0};
    return wf_segmented_sort(at.queue, WF_U32, 0, WF_ASCENDING, at.in, at.out, nullptr, nullptr, n, &segments,
                             nullptr);
  });
}

known_call top_k(size_t n, uint64_t seed) {
  vector<float> keys = drawn<float>(n, seed);
  const bytes in = bytes_of(keys);
  const size_t k = std::min<size_t>(n, 20);
  std::sort(keys.rbegin(), keys.rend());
  return apart(in, bytes_of(slice(keys, 0, k)), [=](const call_place &at) {
    return wf_top_k(at.queue, WF_F32, WF_DESCENDING, at.in, at.out, nullptr, n, k, nullptr, nullptr);
  });
}

known_call merge(size_t n, uint64_t seed) {
  vector<uint32_t> keys = drawn<uint32_t>(n, seed);
  const size_t a_n = n / 6 * 2;
  const auto middle = keys.begin() + static_cast<ptrdiff_t>(a_n);
  std::sort(keys.begin(), middle);
  std::sort(middle, keys.end());
  const bytes in = bytes_of(keys);
  std::sort(keys.begin(), keys.end());
  return apart(in, bytes_of(keys), [=](const call_place &at) {
    return wf_merge(at.queue, WF_U32, 0, WF_ASCENDING, at.in, nullptr, a_n,
                    past(at.in, a_n * sizeof(uint32_t)), nullptr, n - a_n, at.out, nullptr, nullptr);
  });
}

known_call sort_by(size_t n, uint64_t seed) {
  vector<uint32_t> keys = drawn<uint32_t>(n, seed);
  const bytes in = bytes_of(keys);
  std::stable_sort(keys.begin(), keys.end(), [](uint32_t a, uint32_t b) { return a % 100 < b % 100; });
  return apart(in, bytes_of(keys), [=](const call_place &at) {
    const wf_function less{"[](uint32_t a, uint32_t b) { return a % 100 < b % 100; }", nullptr, 0};
    return wf_sort_by(at.queue, WF_U32, &less, at.in, at.out, n, nullptr);
  });
}

const call_kind kinds[][1] = {{{"sort", sort}},
                              {{"sort_pairs_in_place", sort_pairs_in_place}},
                              {{"segmented_sort", segmented_sort}},
                              {{"top_k", top_k}},
                              {{"merge", merge}},
                              {{"sort_by", sort_by}}};
const known_calls registered[] = {{"sort", kinds[0]},  {"sort_pairs", kinds[1]}, {"segmented_sort", kinds[2]},
                                  {"top_k", kinds[3]}, {"merge", kinds[4]},      {"sort_by", kinds[5]}};

} // namespace
