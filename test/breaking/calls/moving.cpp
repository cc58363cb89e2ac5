#include "parts.hpp"

namespace {

known_call gather_of_floats(size_t n, uint64_t seed) {
  const vector<float> in = drawn<float>(n, seed);
  vector<uint32_t> indices = drawn<uint32_t>(n, ~seed);
  vector<float> out(n);
  for (size_t i = 0; i < n; ++i)
    out[i] = in[indices[i] %= n];
  return apart(joined({bytes_of(in), bytes_of(indices)}), bytes_of(out), [n](const call_place &at) {
    const wf_column column = {at.in, at.out, sizeof(float)};
    return wf_gather(at.queue, WF_U32, past(at.in, n * sizeof(float)), n, &column, 1, n, nullptr);
  });
}

known_call odd_numbers(size_t n, uint64_t /*seed*/) {
  vector<uint32_t> out(n);
  for (size_t i = 0; i < n; ++i)
    out[i] = 2 * i + 1;
  return apart({}, bytes_of(out),
               [n](const call_place &at) { return wf_sequence(at.queue, WF_U32, 1, 2, at.out, n, nullptr); });
}

const call_kind gathers[] = {{"gather_of_floats", gather_of_floats}};
const known_calls registered_gathers("gather", gathers);
const call_kind fills[] = {{"odd_numbers", odd_numbers}};
const known_calls registered_fills("fill", fills);

} // namespace
