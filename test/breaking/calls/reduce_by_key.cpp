#include "parts.hpp"

namespace {

known_call sums_of_uneven_runs(size_t n, uint64_t seed) {
  const vector<float> in = drawn<float>(n, seed);
  const vector<uint32_t> offsets = uneven_offsets(n, seed);
  vector<uint32_t> keys, first_keys;
  vector<float> sums;
  for (uint32_t run = 0; run + 1 < offsets.size(); ++run) {
    if (offsets[run] == offsets[run + 1])
      continue;
    keys.resize(offsets[run + 1], run);
    first_keys.push_back(run);
    sums.push_back(running_sums(slice(in, offsets[run], offsets[run + 1] - offsets[run])).back());
  }
  const bytes room(n * sizeof in[0], unwritten);
  return apart(joined({bytes_of(in), bytes_of(keys)}),
               joined({over(room, sums), over(room, first_keys), count_of(sums)}),
               [n, size = room.size()](const call_place &at) {
                 void *keys_out = past(at.out, size);
                 return wf_reduce_by_key(at.queue, WF_U32, WF_F32, WF_SUM, past(at.in, size), at.in, keys_out,
                                         at.out, n, static_cast<uint64_t *>(past(keys_out, size)), nullptr);
               });
}

const call_kind kinds[] = {{"sums_of_uneven_runs", sums_of_uneven_runs}};
const known_calls registered("reduce_by_key", kinds);

} // namespace
