/* What csr_times_vector.c shares with its device code. */
#pragma once

enum { ROWS = 10, ENTRIES = ROWS * (ROWS + 1) / 2, GROUP = 4, BLOCK = 64 };

struct problem {
  int offsets[ROWS + 1], columns[ENTRIES];
  double values[ENTRIES], x[ROWS], y[ROWS];
};
