#include "parts.hpp"

namespace {

known_call lower_bounds(size_t n, uint64_t seed) {
  const vector<uint32_t> needles = drawn<uint32_t>(n, seed);
  vector<uint32_t> sorted = drawn<uint32_t>(n, ~seed), places(n);
  std::sort(sorted.begin(), sorted.end());
  for (size_t i = 0; i < n; ++i)
    places[i] = std::lower_bound(sorted.begin(), sorted.end(), needles[i]) - sorted.begin();
  return apart(joined({bytes_of(sorted), bytes_of(needles)}), bytes_of(places), [n](const call_place &at) {
    return wf_lower_bound(at.queue, WF_U32, WF_U32, at.in, n, past(at.in, n * sizeof(uint32_t)), at.out, n,
                          nullptr);
  });
}

known_call place_of_largest(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  const uint64_t place = n > 0 ? std::max_element(in.begin(), in.end()) - in.begin() : WF_NO_INDEX;
  return apart(bytes_of(in), bytes_of(vector<uint64_t>{place}), [n](const call_place &at) {
    return wf_arg_reduce(at.queue, WF_U32, WF_MAX, at.in, nullptr, static_cast<uint64_t *>(at.out), n,
                         nullptr, nullptr);
  });
}

const call_kind bounds[] = {{"lower_bounds", lower_bounds}};
const known_calls registered_bounds("bound", bounds);
const call_kind extremes[] = {{"place_of_largest", place_of_largest}};
const known_calls registered_extremes("arg_reduce", extremes);

} // namespace
