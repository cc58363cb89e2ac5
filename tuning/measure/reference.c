#include "measure/reference.h"

#include "primitives/primitive.h"
#include <stdlib.h>
#include <string.h>

bool is_kept(unsigned percent, uint64_t index) {
  return index % PERIOD == 0 || scramble(~(index % PERIOD)) % 100 < percent;
}

static unsigned changes_of(const struct problem *problem) {
  return problem->unique ? kept_percent(problem) : 0;
}

static uint64_t stride_of(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  return primitive->stride ? primitive->stride(problem) : 1;
}

bool reference_serves(const struct reference *reference, const struct problem *problem) {
  return reference->type == problem->type && reference->out_type == problem->out_type &&
         reference->op == problem->op && reference->map == problem->map &&
         reference->offset == problem->offset && reference->stride == stride_of(problem) &&
         reference->changes == changes_of(problem);
}

static char *input_at(const struct reference *reference, uint64_t index) {
  return reference->pattern + (index + reference->offset) % PERIOD * wf_type_size(reference->type);
}

static bool compare_equal(const struct reference *reference, uint64_t a, uint64_t b) {
  const item first = item_load(reference->type, input_at(reference, a));
  const item second = item_load(reference->type, input_at(reference, b));
  return is_float(reference->type) ? first.real == second.real : first.integer == second.integer;
}

/* No run has the value of the one before it, or of the first, which follows the last. */
static void make_runs(struct reference *reference) {
  uint64_t draws = PERIOD;
  for (size_t i = 1; i < PERIOD; ++i) {
    if (is_kept(reference->changes, i))
      while (compare_equal(reference, i, i - 1) || compare_equal(reference, i, 0))
        item_make(reference->type, reference->type, reference->op, scramble(draws++), input_at(reference, i));
    else
      memcpy(input_at(reference, i), input_at(reference, i - 1), wf_type_size(reference->type));
  }
}

void *make_y(wf_type type) {
  char *y = allocate(PERIOD, wf_type_size(type));
  for (size_t i = 0; i < PERIOD; ++i)
    item_make(type, type, WF_SUM, scramble(PERIOD + i), y + i * wf_type_size(type));
  return y;
}

void reference_make(struct reference *reference, const struct problem *problem) {
  reference_release(reference);
  const wf_type type = problem->type;
  const size_t size = wf_type_size(type);
  *reference = (struct reference){type,
                                  problem->out_type,
                                  problem->op,
                                  problem->map,
                                  problem->offset,
                                  stride_of(problem),
                                  changes_of(problem),
                                  .pattern = NULL};
  reference->pattern = allocate(PERIOD, size);
  reference->totals = allocate((size_t)TREE_LEVELS * PERIOD, sizeof(item));
  reference->is_known = allocate((size_t)TREE_LEVELS * PERIOD, sizeof(bool));
  for (size_t i = 0; i < PERIOD; ++i)
    item_make(type, problem->out_type, problem->op, scramble(i), reference->pattern + i * size);
  if (map_has(problem->map, MAP_READS_Y))
    reference->y = make_y(type);
  if (reference->changes)
    make_runs(reference);
}

void reference_release(struct reference *reference) {
  free(reference->pattern);
  free(reference->y);
  free(reference->totals);
  free(reference->is_known);
  *reference = (struct reference){0};
}

/* From what items of the first period give, to what they give from `first` on. */
static item moved_to(const struct reference *reference, uint64_t first, item value) {
  if (map_has(reference->map, MAP_ENDS_IN_INDEX)) {
    const size_t half = wf_type_size(reference->out_type) / 2;
    uint64_t index = 0;
    memcpy(&index, value.bytes + half, half);
    index += first - first % PERIOD;
    memcpy(value.bytes + half, &index, half);
  }
  return value;
}

item reference_item(const struct reference *reference, uint64_t index) {
  return item_load(reference->type, input_at(reference, index));
}

item reference_input(const struct reference *reference, uint64_t index) {
  if (reference->map) {
    item mapped;
    reference->map->apply(input_at(reference, index), index % PERIOD, reference->y, mapped.bytes);
    return moved_to(reference, index, item_load(reference->out_type, mapped.bytes));
  }
  return item_convert(reference_item(reference, index), reference->type, reference->out_type);
}

/* Of 2^level items. NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree */
static item subtree(const struct reference *reference, int level, uint64_t first) {
  if (level == 0)
    return reference_input(reference, first);
  const size_t place = (size_t)level * PERIOD + first % PERIOD;
  if (!reference->is_known[place])
    reference->totals[place] =
        item_combine(reference->out_type, reference->op, subtree(reference, level - 1, first % PERIOD),
                     subtree(reference, level - 1, first % PERIOD + (reference->stride << (level - 1))));
  reference->is_known[place] = true;
  return moved_to(reference, first, reference->totals[place]);
}

item reference_total(const struct reference *reference, uint64_t first, uint64_t count) {
  const item identity = item_identity(reference->out_type, reference->op);
  item total = identity;
  for (uint64_t rest = count; rest; rest &= rest - 1) { /* one subtree for each set bit, smallest first */
    const item left =
        subtree(reference, __builtin_ctzll(rest), first + (rest & (rest - 1)) * reference->stride);
    total = rest == count ? left : item_combine(reference->out_type, reference->op, left, total);
  }
  return item_combine(reference->out_type, reference->op, identity, total);
}
