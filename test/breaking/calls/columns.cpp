#include "parts.hpp"

namespace {

constexpr size_t width = 3;

template <bool Scans> known_call sums_down_columns(size_t n, uint64_t seed) {
  const size_t rows = n / width + 1;
  const vector<float> in = drawn<float>(rows * width, seed);
  vector<float> all(in.size()), column(rows);
  for (size_t place = 0; place < width; ++place) {
    for (size_t row = 0; row < rows; ++row)
      column[row] = in[row * width + place];
    const vector<float> sums = running_sums(column);
    for (size_t row = 0; row < rows; ++row)
      all[row * width + place] = sums[row + 1];
  }
  return apart(bytes_of(in), bytes_of(Scans ? all : slice(all, all.size() - width, width)),
               [rows](const call_place &at) {
                 auto options = blank<wf_options>();
                 options.width = width;
                 return (Scans ? wf_inclusive_scan : wf_reduce)(at.queue, WF_F32, WF_SUM, at.in, at.out, rows,
                                                                &options);
               });
}

const call_kind scans[] = {{"sums_down_columns", sums_down_columns<true>}};
const known_calls registered_scans("column_scan", scans);
const call_kind reductions[] = {{"sums_of_columns", sums_down_columns<false>}};
const known_calls registered_reductions("column_reduce", reductions);

} // namespace
