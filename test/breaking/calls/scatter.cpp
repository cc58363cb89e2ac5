#include "parts.hpp"

namespace {

constexpr size_t bins = 37;

// Multiples of 2^-20, so that a double holds their exact sums.
vector<float> drawn_coarsely(size_t n, uint64_t seed) {
  vector<float> values;
  for (const uint32_t bits : drawn<uint32_t>(n, seed))
    values.push_back(static_cast<float>(bits >> 10) * 0x1p-20F - 2);
  return values;
}

vector<float> sums_by(const vector<uint32_t> &indices, const vector<float> &in, size_t count) {
  vector<double> sums(count);
  for (size_t i = 0; i < in.size(); ++i)
    sums[indices[i]] += in[i];
  return {sums.begin(), sums.end()};
}

known_call exact_sum(size_t n, uint64_t seed) {
  const vector<float> in = drawn_coarsely(n, seed);
  return apart(bytes_of(in), bytes_of(sums_by(vector<uint32_t>(n), in, 1)), [=](const call_place &at) {
    return wf_reduce(at.queue, WF_F32, WF_EXACT_SUM, at.in, at.out, n, nullptr);
  });
}

known_call scatter_floats(size_t n, uint64_t seed) {
  const vector<float> in = drawn_coarsely(n, seed);
  vector<uint32_t> indices = drawn<uint32_t>(n, ~seed);
  for (uint32_t &index : indices)
    index %= bins;
  return apart(joined({bytes_of(in), bytes_of(indices)}), bytes_of(sums_by(indices, in, bins)),
               [=](const call_place &at) {
                 return wf_scatter_reduce(at.queue, WF_F32, WF_SUM, WF_U32, past(at.in, n * sizeof(float)),
                                          at.in, n, at.out, bins, nullptr);
               });
}

known_call emit_floats(size_t n, uint64_t seed) {
  const vector<float> in = drawn_coarsely(n, seed);
  vector<uint32_t> indices(n);
  for (size_t i = 0; i < n; ++i)
    indices[i] = i % bins;
  return apart(bytes_of(in), bytes_of(sums_by(indices, in, bins)), [=](const call_place &at) {
    const wf_arg args[] = {WF_ARG(at.in), WF_ARG(bins)};
    const wf_function body{"[](wf::item it, wf::emitter<float> emit, const float *x, size_t bins) {"
                           "  emit(it.global_id(0) % bins, x[it.global_id(0)]); }",
                           args, 2};
    const wf_range range = range_of(n);
    return wf_parallel_scatter(at.queue, &range, &body, WF_F32, WF_SUM, at.out, bins, nullptr);
  });
}

// The bins are a quarter wide.
known_call count_floats(size_t n, uint64_t seed) {
  const vector<float> in = drawn_coarsely(n, seed);
  vector<uint32_t> counts(16);
  for (const float x : in)
    ++counts[static_cast<size_t>(4 * (x + 2))];
  return apart(bytes_of(in), bytes_of(counts), [=](const call_place &at) {
    const wf_bins quarters{sizeof quarters, 16, -2, 2, nullptr};
    return wf_histogram(at.queue, WF_F32, WF_U32, at.in, nullptr, n, &quarters, at.out, nullptr);
  });
}

const call_kind sum_kinds[] = {{"exact_sum", exact_sum}};
const known_calls registered_sums("exact_sum", sum_kinds);

const call_kind histogram_kinds[] = {{"count_floats", count_floats}};
const known_calls registered_histograms("histogram", histogram_kinds);

const call_kind kinds[] = {{"scatter_floats", scatter_floats}};
const known_calls registered("scatter", kinds);

const call_kind parallel_kinds[] = {{"emit_floats", emit_floats}};
const known_calls registered_parallel("parallel_scatter", parallel_kinds);

} // namespace
