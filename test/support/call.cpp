#include "call.hpp"

#include "guarded.hpp"
#include "reference.hpp"
#include <algorithm>

namespace {

void append(items &to, const items &from, size_t first, size_t count) {
  const auto *start = from.bytes.data() + first * from.width;
  to.bytes.insert(to.bytes.end(), start, start + count * from.width);
}

} // namespace

entry_function function_of(entry which) {
  constexpr entry_function functions[] = {wf_inclusive_scan, wf_exclusive_scan, wf_reduce,
                                          wf_adjacent_difference, wf_adjacent_difference_right};
  return functions[which];
}

wf_primitive primitive_of(entry which) {
  return which == reduce   ? WF_PRIMITIVE_REDUCE
         : combines(which) ? WF_PRIMITIVE_SCAN
                           : WF_PRIMITIVE_ADJACENT_DIFFERENCE;
}

std::ostream &operator<<(std::ostream &out, entry which) {
  constexpr const char *names[] = {"inclusive_scan", "exclusive_scan", "reduce", "adjacent_difference",
                                   "adjacent_difference_right"};
  return out << names[which];
}

std::string shape(unsigned block_size, unsigned items_per_thread, const std::string &rest) {
  return "block_size=" + std::to_string(block_size) +
         ",items_per_thread=" + std::to_string(items_per_thread) + (rest.empty() ? "" : ",") + rest;
}

std::ostream &operator<<(std::ostream &out, const call &row) {
  out << row.which << " " << wf_op_name(row.op) << " " << wf_type_name(row.type);
  if (row.out_type)
    out << " into " << wf_type_name(row.out_type);
  if (row.n > 0)
    out << " n=" << row.n;
  if (row.in_offset + row.out_offset > 0)
    out << " offsets " << row.in_offset << " and " << row.out_offset;
  if (row.seed != 1)
    out << " seed " << row.seed;
  constexpr const char *totals[] = {"", " total", " total at out + n"};
  return out << (row.in_place ? " in place" : "") << (row.has_init ? " init" : "") << totals[row.total] << " "
             << row.config;
}

items run(wf_queue *queue, const call &row, const items &in, const items &init) {
  const wf_type type = row.result_type();
  const size_t n = in.size();
  const size_t outputs = row.which == reduce ? 1 : n + (row.total == call::total_after_out);
  const bool in_place = row.in_place && row.which != reduce;
  items before = guarded_array::blank(type, outputs);
  if (in_place)
    overwrite(before, 0, in);
  const guarded_array source(queue, slice(in, 0, in_place ? 0 : n), row.in_offset);
  const guarded_array target(queue, before, row.out_offset);
  const guarded_array total(queue, guarded_array::blank(type, row.total == call::total_apart), 1);
  const guarded_array &input = in_place ? target : source;

  const wf_config config = parsed(row.config);
  auto options = sized<wf_options>();
  options.config = row.config.empty() ? nullptr : &config;
  options.init = init.size() > 0 ? init.bytes.data() : nullptr;
  options.out_type = row.out_type;
  if (row.total != call::no_total)
    options.total = row.total == call::total_apart ? total.data() : target.data() + n * wf_type_size(type);
  require(function_of(row.which)(queue, row.type, row.op, input.data(), target.data(), n, &options));

  if (!in_place && source.read().bytes != in.bytes)
    throw std::runtime_error("it changed its input");
  items out = target.read();
  append(out, total.read(), 0, row.total == call::total_apart);
  return out;
}

items expected(const call &row, const items &in, const items &init) {
  const items values = converted(in, row.result_type());
  if (!combines(row.which))
    return differences(values, row.op, row.which == right_difference);
  const items totals = running_totals(values, row.op, init);
  items out(values.type, 0);
  if (row.which != reduce)
    append(out, totals, row.which == inclusive_scan, in.size());
  if (row.which == reduce || row.total != call::no_total)
    append(out, totals, in.size(), 1);
  return out;
}

testing::AssertionResult matches_reference(wf_queue *queue, const call &row) {
  // A lone operation on neighbours says most about items with nothing in common.
  const items in = random_items(row.type, combines(row.which) ? row.op : WF_SUM, row.n, row.seed);
  const items init =
      random_items(row.result_type(), row.op == WF_PRODUCT ? WF_PRODUCT : WF_SUM, row.has_init, ~row.seed);
  try {
    return same_bits(run(queue, row, in, init), expected(row, in, init)) << ", in " << row;
  } catch (const std::runtime_error &failure) {
    return testing::AssertionFailure() << failure.what() << ", in " << row;
  }
}

call varied(call row, size_t tile, random_bits &random) {
  const bool scans = primitive_of(row.which) == WF_PRIMITIVE_SCAN;
  if (row.which != reduce)
    row.which = scans ? random.pick({inclusive_scan, exclusive_scan})
                      : random.pick({left_difference, right_difference});
  row.in_offset = random.below(2) ? random.below(16) : 0;
  row.out_offset = random.below(2) ? random.below(16) : 0;
  row.in_place = row.which != reduce && wf_type_size(row.type) == wf_type_size(row.result_type()) &&
                 random.below(3) == 0;
  row.has_init = combines(row.which) && random.below(2);
  row.total =
      scans ? random.pick({call::no_total, call::total_apart, call::total_after_out}) : call::no_total;
  row.seed = random();

  wf_config config = parsed(row.config);
  if (random.below(3) == 0)
    config.size_limit = 1 + row.n / 16 + random.below(row.n / 2 + tile);
  if (config.pipeline_depth > 1)
    config.pipeline_depth = 2 + random.below(config.pipeline_depth - 1);
  config.prefetch = random.pick({WF_OFF, WF_ON});
  row.config = formatted(config);
  return row;
}

size_t tile_of(wf_queue *queue, const call &row) {
  wf_config config = parsed(row.config);
  if (config.block_size == 0)
    require(wf_config_lookup(queue, primitive_of(row.which), row.result_type(), row.n, &config));
  return size_t{config.block_size} * config.items_per_thread;
}
