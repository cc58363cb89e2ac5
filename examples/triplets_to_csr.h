/* What triplets_to_csr.c shares with its device code. */
#pragma once
#include <stdint.h>

enum { NODES = 300, SPRINGS = 5000, TRIPLETS = 4 * SPRINGS };

struct assembly {
  uint32_t ends[2 * SPRINGS];
  double stiffness[SPRINGS];
  struct {
    uint64_t key[TRIPLETS]; /* row * NODES + column */
    uint32_t column[TRIPLETS], order[TRIPLETS], sorted_column[TRIPLETS];
    double value[TRIPLETS], sorted_value[TRIPLETS];
  } triplets;
  uint64_t entries, entry_key[TRIPLETS], row_key[NODES + 1];
  uint32_t first_triplet[TRIPLETS + 1];
  uint32_t offsets[NODES + 1], columns[TRIPLETS]; /* the matrix */
  double values[TRIPLETS];
};
