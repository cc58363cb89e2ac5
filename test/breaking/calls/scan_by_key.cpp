#include "parts.hpp"

namespace {

known_call sums_along_uneven_runs(size_t n, uint64_t seed) {
  const vector<float> in = drawn<float>(n, seed);
  const vector<uint32_t> offsets = uneven_offsets(n, seed);
  vector<float> sums;
  for (size_t run = 0; run + 1 < offsets.size(); ++run) {
    const vector<float> own = running_sums(slice(in, offsets[run], offsets[run + 1] - offsets[run]));
    sums.insert(sums.end(), own.begin() + 1, own.end());
  }
  return apart(joined({bytes_of(in), bytes_of(keys_of(offsets))}), bytes_of(sums), [n](const call_place &at) {
    return wf_inclusive_scan_by_key(at.queue, WF_U32, WF_F32, WF_SUM, past(at.in, n * sizeof(float)), at.in,
                                    at.out, n, nullptr);
  });
}

const call_kind kinds[] = {{"sums_along_uneven_runs", sums_along_uneven_runs}};
const known_calls registered("scan_by_key", kinds);

} // namespace
