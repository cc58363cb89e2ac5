#include "parts.hpp"

namespace {

known_call sums_of_rows(size_t n, uint64_t seed) {
  const size_t rows = 1 + seed % 7;
  const size_t each = n / rows + 1;
  const vector<float> in = drawn<float>(rows * each, seed);
  vector<float> out(rows);
  for (size_t i = 0; i < rows; ++i)
    out[i] = running_sums(slice(in, i * each, each)).back();
  return apart(bytes_of(in), bytes_of(out), [=](const call_place &at) {
    const wf_segments segments{sizeof segments, rows, nullptr, 0, 0};
    return wf_segmented_reduce(at.queue, WF_F32, WF_SUM, at.in, at.out, rows * each, &segments, nullptr);
  });
}

const call_kind kinds[] = {
    {"sums_of_rows", sums_of_rows},
};
const known_calls registered("segmented_reduce", kinds);

} // namespace
