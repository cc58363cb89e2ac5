#include "measure/sort_keys.h"

#include <string.h>

/* Floats lie between -2 and 2, and are never 0. */
uint64_t ranked_key(wf_type type, uint64_t rank, uint64_t count) {
  const unsigned bits = 8 * (unsigned)wf_type_size(type);
  const uint64_t step = UINT64_MAX / count;
  const uint64_t code = (rank * step + scramble(rank) % step) >> (64 - bits);
  const uint64_t sign = UINT64_C(1) << (bits - 1);
  if (is_float(type))
    return code & sign ? (code - sign) / 2 | 1 : sign | (sign - 1 - code) / 2 | 1;
  return is_signed_integer(type) ? code ^ sign : code;
}

/* Each step maps the numbers of these bits onto each other, and a walk along its cycle returns below `count`.
 */
static uint64_t shuffled(uint64_t index, uint64_t count) {
  const unsigned bits = 64 - (unsigned)__builtin_clzll((count - 1) | 1);
  do {
    for (int step = 0; step < 3; ++step) {
      index = (index * UINT64_C(0x9e3779b97f4a7c15) + 1) & UINT64_MAX >> (64 - bits);
      index ^= index >> (bits + 1) / 2;
    }
  } while (index >= count);
  return index;
}

void shuffled_keys(wf_type type, uint64_t count, void *keys) {
  const size_t size = wf_type_size(type);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t key = ranked_key(type, shuffled(i, count), count);
    memcpy((char *)keys + i * size, &key, size);
  }
}
