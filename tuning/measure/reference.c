#include "measure/reference.h"

#include <stdlib.h>

/* SplitMix64, so that every run on every machine has the same input. */
static uint64_t scramble(uint64_t index) {
  uint64_t bits = (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

static item subtree(const struct reference *reference, int level, uint64_t index) {
  return reference->levels[level].totals[index % reference->levels[level].period];
}

bool reference_serves(const struct reference *reference, const struct problem *problem) {
  return reference->type == problem->type && reference->out_type == problem->out_type &&
         reference->op == problem->op && reference->offset == problem->offset;
}

void reference_make(struct reference *reference, const struct problem *problem) {
  reference_release(reference);
  const wf_type type = problem->type;
  const size_t size = wf_type_size(type);
  *reference = (struct reference){type, problem->out_type, problem->op, problem->offset,
                                  .pattern = allocate(PERIOD, size)};
  for (size_t i = 0; i < PERIOD; ++i)
    item_make(type, problem->out_type, problem->op, scramble(i), reference->pattern + i * size);

  size_t period = PERIOD;
  for (int level = 0; level < TREE_LEVELS; ++level, period /= period % 2 ? 1 : 2) {
    item *totals = allocate(period, sizeof *totals);
    for (size_t i = 0; i < period; ++i)
      totals[i] =
          level == 0
              ? item_convert(item_load(type, reference->pattern + (i + problem->offset) % PERIOD * size),
                             type, problem->out_type)
              : item_combine(problem->out_type, problem->op, subtree(reference, level - 1, 2 * i),
                             subtree(reference, level - 1, 2 * i + 1));
    reference->levels[level].totals = totals;
    reference->levels[level].period = period;
  }
}

void reference_release(struct reference *reference) {
  free(reference->pattern);
  for (int level = 0; level < TREE_LEVELS; ++level)
    free(reference->levels[level].totals);
}

item reference_input(const struct reference *reference, uint64_t index) {
  return subtree(reference, 0, index);
}

item reference_prefix(const struct reference *reference, uint64_t count) {
  const item identity = item_identity(reference->out_type, reference->op);
  item total = identity;
  for (uint64_t rest = count; rest; rest &= rest - 1) { /* one subtree for each set bit, smallest first */
    const int level = __builtin_ctzll(rest);
    const item left = subtree(reference, level, (rest >> level) - 1);
    total = rest == count ? left : item_combine(reference->out_type, reference->op, left, total);
  }
  return item_combine(reference->out_type, reference->op, identity, total);
}
