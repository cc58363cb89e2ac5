#include "parts.hpp"

namespace {

known_call starts_of_uneven_runs(size_t n, uint64_t seed) {
  vector<uint32_t> offsets = uneven_offsets(n, seed);
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  const bytes room((n + 1) * sizeof offsets[0], unwritten);
  return apart(bytes_of(keys_of(offsets)),
               joined({over(room, offsets), bytes_of(vector<uint64_t>{offsets.size() - 1})}),
               [n, size = room.size()](const call_place &at) {
                 return wf_runs(at.queue, WF_U32, WF_U32, at.in, nullptr, at.out, nullptr, n,
                                static_cast<uint64_t *>(past(at.out, size)), nullptr);
               });
}

const call_kind kinds[] = {{"starts_of_uneven_runs", starts_of_uneven_runs}};
const known_calls registered("runs", kinds);

} // namespace
