/* Seeded choices, the same on every machine. */
#ifndef WAVEFOLD_COMMAND_DICE_H
#define WAVEFOLD_COMMAND_DICE_H

#include "measure/items.h"

struct dice {
  uint64_t state;
};

static inline uint64_t roll(struct dice *dice, uint64_t sides) { return scramble(dice->state++) % sides; }
static inline bool one_in(struct dice *dice, uint64_t sides) { return roll(dice, sides) == 0; }

/* Each doubling from 2^least to 2^most is as likely as another. Half of the sizes are powers of two. */
static inline uint64_t roll_size(struct dice *dice, unsigned least, unsigned most) {
  const uint64_t power = UINT64_C(1) << (least + roll(dice, most - least + 1));
  return power >> most || one_in(dice, 2) ? power : power + roll(dice, power);
}

#define ROLL_AMONG(dice, array) ((array)[roll(dice, COUNT(array))])

#endif
