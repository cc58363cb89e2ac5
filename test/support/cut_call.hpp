// A scan, reduction or difference that is cut into segments or columns, with any of the options that follow.
#pragma once
#include "call.hpp"
#include <optional>

enum cutting { uncut, into_rows, by_offsets, by_keys };

struct cut_call {
  entry which;
  cutting cut;
  wf_type type;
  wf_op op;
  std::string config{};
  size_t width = 1;
  bool stores = false; // through options.store

  std::vector<uint32_t> edges{0, 0}; // of the segments, in rows
  size_t n = 0;
  std::optional<uint64_t> device_n{};
  bool in_place = false;

  // Takes `rows` rows, in segments of up to `longest`, and sometimes leaves more to options.device_n.
  cut_call drawn(size_t rows, size_t longest, random_bits &random) const;
};
std::ostream &operator<<(std::ostream &out, const cut_call &row);

// On random items, each column of each segment has the bits that it would get alone.
testing::AssertionResult matches_reference(wf_queue *queue, const cut_call &row, random_bits &random);

// Column `place` of these rows.
items column_of(const items &rows, size_t width, size_t place, size_t first_row, size_t count);
// A store that writes each output to an array, and counts it. Its arguments point to those two.
std::string counting_store(wf_type type);
