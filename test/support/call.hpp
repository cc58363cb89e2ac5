// A call of a primitive as a row of data, which can be printed, run, and checked against the reference.
#pragma once
#include "device.hpp"

enum entry { inclusive_scan, exclusive_scan, reduce, left_difference, right_difference };
constexpr entry all_entries[] = {inclusive_scan, exclusive_scan, reduce, left_difference, right_difference};

using entry_function = decltype(&wf_reduce);
entry_function function_of(entry which);
wf_primitive primitive_of(entry which);
inline bool combines(entry which) { return which <= reduce; }
inline wf_op usual_op(entry which) { return combines(which) ? WF_SUM : WF_SUBTRACT; }
std::ostream &operator<<(std::ostream &out, entry which);

// "block_size=..,items_per_thread=..", and then `rest`.
std::string shape(unsigned block_size, unsigned items_per_thread, const std::string &rest = "");

struct call {
  entry which;
  wf_type type;
  wf_op op;
  size_t n = 0;
  std::string config{}; // empty: the table's
  wf_type out_type = 0;
  size_t in_offset = 0, out_offset = 0; // items past an aligned address
  bool in_place = false;
  bool has_init = false;
  enum { no_total, total_apart, total_after_out } total = no_total;
  uint64_t seed = 1; // of the input and init

  wf_type result_type() const { return out_type ? out_type : type; }
};
std::ostream &operator<<(std::ostream &out, const call &row);

// The outputs, and then the total if there is one. `init` has one item of the result type, or none.
// This throws if the call fails, or writes anywhere else.
items run(wf_queue *queue, const call &row, const items &in, const items &init);
items expected(const call &row, const items &in, const items &init);
// Runs the row on random items.
testing::AssertionResult matches_reference(wf_queue *queue, const call &row);

// Redraws all that needs no other kernel, but for n: variant, offsets, place, init, total, size limit,
// a pipeline's depth, and prefetch. `tile` is the config's, in items.
call varied(call row, size_t tile, random_bits &random);
// The items in a tile of this row's config, or of the table's for it.
size_t tile_of(wf_queue *queue, const call &row);
