#include "parts.hpp"

namespace {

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

const call_kind kinds[] = {
    {"segmented_scan_in_place", segmented_scan_in_place},
};
const known_calls registered("segmented_scan", kinds);

} // namespace
