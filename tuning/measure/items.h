/* The library's arithmetic, done again on the host, one item at a time. */
#ifndef WAVEFOLD_COMMAND_ITEMS_H
#define WAVEFOLD_COMMAND_ITEMS_H

#include "measure/structs.h"

typedef union {
  uint64_t integer; /* extended by its type's sign */
  double real;
  unsigned char bytes[64]; /* a struct's */
} item;

uint64_t scramble(uint64_t index); /* SplitMix64, so that every run on every machine has the same input */

bool is_float(wf_type type); /* no struct is */
bool is_signed_integer(wf_type type);

item item_load(wf_type type, const void *bytes);
item item_convert(item value, wf_type from, wf_type to);
item item_identity(wf_type type, wf_op op); /* +0 for a sum */
/* 16-bit floats combine as f32, so their result needs item_round before it is an output. */
item item_combine(wf_type type, wf_op op, item a, item b);
item item_round(wf_type type, item value);
bool item_equals(wf_type type, item a, item b); /* by bits, but any NaN equals any other */

/* An input from 64 random bits, such that results round and do not collapse to one value. */
void item_make(wf_type type, wf_type out_type, wf_op op, uint64_t random, void *bytes);

#endif
