#include "parts.hpp"

namespace {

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

const call_kind kinds[] = {
    {"generate", generate},
};
const known_calls registered("random", kinds);

} // namespace
