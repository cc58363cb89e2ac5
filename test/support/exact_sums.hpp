// Exact sums by a big integer, which shares no code or format with the kernels'.
#pragma once
#include "device.hpp"
#include <map>

class big_sum {
public:
  void add(exact value, uint64_t times = 1);
  uint64_t rounded(wf_type type) const; // its bits

private:
  std::map<int, __int128> by_exponent;
  exact non_finite = 0;
};

// Each of `starts` plus the items whose bin it is. Items of a bin past the last are left out.
items exact_sums(const items &in, const std::vector<uint64_t> &bins, const items &starts);

// Finite items over `spread` eighths of the type's exponents. Most cancel in pairs, and the rest lie
// nearer 1.
items wild_items(wf_type type, size_t n, uint64_t seed, unsigned spread = 8);

inline items items_in(const device_memory &memory, wf_type type) {
  items read(type, 0);
  read.bytes = memory.read();
  return read;
}
