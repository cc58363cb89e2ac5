#include "parts.hpp"

namespace {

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

const call_kind kinds[] = {
    {"parallel_for", parallel_for},
};
const known_calls registered("parallel_for", kinds);

} // namespace
