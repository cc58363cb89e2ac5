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

const call_kind kinds[] = {
    {"sort", sort},
    {"sort_pairs_in_place", sort_pairs_in_place},
};
const known_calls registered("sort", kinds);

} // namespace
