#include "parts.hpp"

namespace {

known_call right_difference_in_place(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  vector<uint32_t> out = in;
  for (size_t i = 0; i + 1 < n; ++i)
    out[i] = in[i] - in[i + 1];
  return in_place(bytes_of(in), bytes_of(out), [=](const call_place &at) {
    return wf_adjacent_difference_right(at.queue, WF_U32, WF_SUBTRACT, at.out, at.out, n, nullptr);
  });
}

const call_kind kinds[] = {
    {"right_difference_in_place", right_difference_in_place},
};
const known_calls registered("adjacent_difference", kinds);

} // namespace
