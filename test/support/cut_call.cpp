#include "cut_call.hpp"
#include "guarded.hpp"
#include "user_code.hpp"

cut_call cut_call::drawn(size_t rows, size_t longest, random_bits &random) const {
  cut_call row = *this;
  row.edges = {0};
  if (cut == into_rows) {
    const size_t length = std::min(rows, longest);
    for (size_t count = length > 0 ? rows / length : 3; count > 0; --count)
      row.edges.push_back(row.edges.back() + length);
  } else if (cut == uncut) {
    row.edges.push_back(rows);
  } else {
    row.edges[0] = cut == by_offsets ? std::min<size_t>(rows, random.below(3)) : 0;
    while (row.edges.back() < rows) {
      const size_t length = random.below(2) ? longest : random.below(longest) + (cut == by_keys);
      row.edges.push_back(std::min(rows, row.edges.back() + length));
    }
  }
  row.n = row.edges.back();
  if (cut != into_rows && random.below(2)) {
    row.device_n = random.below(4) ? row.n : random.pick({row.n + 1, UINT64_MAX});
    row.n += row.device_n == row.n ? random.pick({size_t{1}, rows + 5000}) : 0;
  }
  row.in_place = which != reduce && !stores && random.below(2);
  if (which == inclusive_scan && random.below(2))
    row.which = exclusive_scan;
  if (which == left_difference && random.below(2))
    row.which = right_difference;
  return row;
}

std::ostream &operator<<(std::ostream &out, const cut_call &row) {
  constexpr const char *cuts[] = {"", " in rows", " by offsets", " by key"};
  out << row.which << cuts[row.cut] << ' ' << wf_op_name(row.op) << ' ' << wf_type_name(row.type);
  if (row.width > 1)
    out << " width " << row.width;
  if (row.n > 0)
    out << " n " << row.n << " in " << row.edges.size() - 1 << " segments";
  if (row.device_n)
    out << " device_n " << *row.device_n;
  return out << (row.stores ? " stored" : "") << (row.in_place ? " in place " : " ") << row.config;
}

items column_of(const items &rows, size_t width, size_t place, size_t first_row, size_t count) {
  items column(rows.type, count);
  for (size_t i = 0; i < count; ++i)
    column.set_bits(i, rows.bits((first_row + i) * width + place));
  return column;
}

std::string counting_store(wf_type type) {
  constexpr const char *names[] = {"",         "int8_t",  "uint8_t",  "int16_t", "uint16_t", "int",
                                   "unsigned", "int64_t", "uint64_t", "float",   "double"};
  return std::string("[](auto y, uint64_t i, ") + names[type] +
         " *out, unsigned *calls) { out[i] = y; atomicAdd(calls, 1U); }";
}

namespace {

struct answers {
  items out, total;
  size_t written = 0;
};

answers expected(const cut_call &row, const items &in, const items &init, answers right) {
  call alone{row.which, row.type, row.op};
  alone.total = row.which <= exclusive_scan ? call::total_apart : call::no_total;
  for (size_t segment = 0; segment + 1 < row.edges.size(); ++segment) {
    alone.n = row.edges[segment + 1] - row.edges[segment];
    const size_t first = row.which == reduce ? segment : row.edges[segment],
                 count = row.which == reduce ? 1 : alone.n;
    for (size_t place = 0; place < row.width; ++place, right.written += count) {
      const items column =
          expected(alone, column_of(in, row.width, place, row.edges[segment], alone.n), init);
      for (size_t i = 0; i < count; ++i)
        right.out.set_bits((first + i) * row.width + place, column.bits(i));
      if (alone.total && row.cut == uncut)
        right.total.set_bits(place, column.bits(count));
    }
  }
  return right;
}

// Rows past the last edge go on with its key.
std::vector<uint32_t> keys_of(const cut_call &row) {
  std::vector<uint32_t> keys;
  for (size_t segment = 1; segment < row.edges.size(); ++segment)
    keys.resize(row.edges[segment], segment % 3);
  keys.resize(row.n, (row.edges.size() - 1) % 3);
  return keys;
}

// Gives the number of runs, if the call counts them.
uint64_t run(wf_queue *queue, const cut_call &row, const void *in, void *out, const wf_options *options) {
  const device_memory list(queue, row.cut == by_keys ? keys_of(row) : row.edges),
      count(queue, std::vector<uint64_t>{row.edges.size() - 1});
  const wf_segments segments{sizeof segments, row.edges.size() - 1,
                             row.cut == by_offsets ? list.data() : nullptr, WF_U32, 0};
  constexpr decltype(&wf_segmented_reduce) segmented[] = {wf_segmented_inclusive_scan,
                                                          wf_segmented_exclusive_scan, wf_segmented_reduce};
  if (row.cut == uncut) {
    require(function_of(row.which)(queue, row.type, row.op, in, out, row.n, options));
  } else if (row.cut != by_keys) {
    require(segmented[row.which](queue, row.type, row.op, in, out, row.n, &segments, options));
  } else if (row.which == reduce) {
    count.write(std::vector<uint64_t>{UINT64_MAX});
    require(wf_reduce_by_key(queue, WF_U32, row.type, row.op, list.data(), in, nullptr, out, row.n,
                             count.data<uint64_t>(), options));
  } else {
    require((row.which == inclusive_scan ? wf_inclusive_scan_by_key : wf_exclusive_scan_by_key)(
        queue, WF_U32, row.type, row.op, list.data(), in, out, row.n, options));
  }
  return count.read<uint64_t>()[0];
}

} // namespace

testing::AssertionResult matches_reference(wf_queue *queue, const cut_call &row, random_bits &random) {
  const size_t segments = row.edges.size() - 1,
               rows_out = row.which == reduce && row.cut != by_keys ? segments : row.n;
  const items values = random_items(row.type, row.op, row.n * row.width, random());
  const items init = random_items(row.type, row.op, combines(row.which) && random.below(2), random());
  const answers before{row.in_place ? values : guarded_array::blank(row.type, rows_out * row.width),
                       guarded_array::blank(row.type, row.width)};
  const guarded_array in(queue, values, random.below(2)), out(queue, before.out, random.below(2)),
      total(queue, before.total);
  const device_memory limit(queue, std::vector<uint64_t>{row.device_n.value_or(0)}),
      calls(queue, std::vector<unsigned>{0});
  const std::string store_text = row.stores ? counting_store(row.type) : "";
  void *out_start = out.data(), *calls_start = calls.data();
  const function store(store_text.c_str(), out_start, calls_start);

  configured options(row.config);
  options.width = row.width;
  options.init = init.size() > 0 ? init.bytes.data() : nullptr;
  options.total = row.cut == uncut && row.which <= exclusive_scan ? total.data() : nullptr;
  options.device_n = row.device_n ? limit.data<uint64_t>() : nullptr;
  options.store = row.stores ? static_cast<const wf_function *>(store) : nullptr;
  const uint64_t count =
      run(queue, row, row.in_place ? out.data() : in.data(), row.stores ? nullptr : out.data(), options);

  const answers right = expected(row, values, init, before);
  if (count != segments)
    return testing::AssertionFailure() << row << ": it counted " << count << " runs";
  if (row.stores && calls.read<unsigned>()[0] != right.written)
    return testing::AssertionFailure()
           << row << ": " << calls.read<unsigned>()[0] << " stores, of " << right.written << " outputs";
  testing::AssertionResult same = same_bits(out.read(), right.out);
  return (same ? same_bits(total.read(), right.total) : same) << " in " << row;
}
