/* What cell_lists.c shares with its device code. */
#pragma once
#include <stdint.h>

enum { PARTICLES = 10000, CELLS = 8, STEPS = 3 }; /* the box is [0, CELLS) */

struct particles {
  float x[PARTICLES], velocity[PARTICLES], mass[PARTICLES];
  uint32_t cell[PARTICLES], order[PARTICLES];
  float sorted_x[PARTICLES], sorted_mass[PARTICLES], cell_mass[CELLS];
  uint32_t starts[CELLS + 1];
};
