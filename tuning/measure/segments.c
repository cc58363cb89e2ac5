#include "measure/segments.h"

static struct mix { uint32_t count, starts[MIX_ITEMS]; } mix;

static const struct mix *the_mix(void) {
  if (mix.count > 0)
    return &mix;
  for (uint64_t start = 0; start < MIX_ITEMS; ++mix.count) {
    mix.starts[mix.count] = start;
    start += UINT64_MAX / (scramble(mix.count) | UINT64_MAX / MIX_ITEMS);
  }
  return &mix;
}

static uint64_t even_start(const struct problem *problem, uint64_t segment) {
  const uint64_t delay = problem->is_ragged && segment > 0 ? scramble(segment) % problem->segment_items : 0;
  return segment * problem->segment_items + delay;
}

uint64_t segment_start(const struct problem *problem, uint64_t segment) {
  const struct mix *own = the_mix();
  const uint64_t start = problem->segment_items
                             ? even_start(problem, segment)
                             : segment / own->count * MIX_ITEMS + own->starts[segment % own->count];
  return start < problem->n ? start : problem->n;
}

uint64_t segment_holding(const struct problem *problem, uint64_t index) {
  if (problem->segment_items)
    return index / problem->segment_items - (index < even_start(problem, index / problem->segment_items));
  const struct mix *own = the_mix();
  uint32_t segment = 0;
  for (uint32_t step = MIX_ITEMS / 2; step > 0; step /= 2)
    if (segment + step < own->count && own->starts[segment + step] <= index % MIX_ITEMS)
      segment += step;
  return index / MIX_ITEMS * own->count + segment;
}

uint64_t segment_count(const struct problem *problem) { return segment_holding(problem, problem->n - 1) + 1; }

item segment_total(const struct reference *reference, const struct problem *problem, uint64_t segment) {
  const uint64_t start = segment_start(problem, segment);
  return reference_total(reference, start, segment_start(problem, segment + 1) - start);
}

item segment_prefix(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const uint64_t start = segment_start(problem, segment_holding(problem, index));
  return reference_total(reference, start, index - start + !problem->variant);
}
