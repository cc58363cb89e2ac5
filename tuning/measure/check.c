#include "measure/check.h"

#include "measure/side_arrays.h"
#include "primitives/primitive.h"
#include "table/entries.h"

enum { STRETCHES = 8, STRETCH_ITEMS = 1024 };

static size_t checked_bytes(const struct rig *rig) {
  const size_t room = outputs_of(&rig->problem).room * wf_type_size(rig->problem.out_type);
  const size_t end = (size_t)(rig_output(rig) - rig->out) + room + GUARD_BYTES;
  return rig->problem.in_place ? extent_of(&rig->problem) : end / sizeof(uint64_t) * sizeof(uint64_t);
}

/* The sum of the words, and the sum of their prefix sums, which weighs each by its place. Spoils `out`. */
static wf_status take_digest(const struct rig *rig, struct digest *digest) {
  wf_queue *queue = rig->device->queue;
  const size_t words = checked_bytes(rig) / sizeof(uint64_t);
  const wf_config scan = built_in_config(rig->device->info.arch, WF_PRIMITIVE_SCAN, WF_U64, words);
  const wf_config reduce = built_in_config(rig->device->info.arch, WF_PRIMITIVE_REDUCE, WF_U64, words);
  TRY(wf_inclusive_scan(queue, WF_U64, WF_SUM, rig->out, rig->out, words,
                        WF_OPTIONS(.config = &scan, .total = &rig->digest->sum)));
  TRY(wf_reduce(queue, WF_U64, WF_SUM, rig->out, &rig->digest->weighted_sum, words,
                WF_OPTIONS(.config = &reduce)));
  return wf_copy(queue, digest, rig->digest, sizeof *digest);
}

static bool same_digest(struct digest a, struct digest b) {
  return a.sum == b.sum && a.weighted_sum == b.weighted_sum;
}

/* Runs the call on poisoned outputs. Its count, if it has one, lies outside the digest and is checked here.
 */
static wf_status run_afresh(const struct rig *rig, const struct rival *rival, bool *counts_right) {
  const struct primitive *primitive = primitive_of(rig->problem.primitive);
  wf_queue *queue = rig->device->queue;
  TRY(rig_poison(rig, checked_bytes(rig)));
  *counts_right = true;
  if (!primitive->has_count || rival->kind != RIVAL_LIBRARY)
    return rig_run(rig, rival, 0);
  uint64_t *on_device = NULL;
  uint64_t count = UINT64_MAX;
  TRY(side_count(queue, &on_device));
  TRY(wf_copy(queue, on_device, &count, sizeof count));
  TRY(rig_run(rig, rival, 0));
  TRY(wf_copy(queue, &count, on_device, sizeof count));
  *counts_right = count == outputs_of(&rig->problem).count;
  return WF_OK;
}

/* Of the call just made. A state that it moved on shows only in the next call's outputs, so they are added.
 */
static wf_status digest_call(const struct rig *rig, const struct rival *rival, struct digest *digest) {
  TRY(take_digest(rig, digest));
  if (!primitive_of(rig->problem.primitive)->forget)
    return WF_OK;
  struct digest next;
  TRY(rig_run(rig, rival, 0));
  TRY(take_digest(rig, &next));
  *digest = (struct digest){digest->sum + next.sum, digest->weighted_sum + next.weighted_sum};
  return WF_OK;
}

/* Evenly spread, from the first output to the last. Together they cover a small problem whole. */
static wf_status check_stretches(const struct rig *rig, bool *right) {
  const struct problem *problem = &rig->problem;
  const struct primitive *primitive = primitive_of(problem->primitive);
  const wf_type type = problem->out_type;
  const size_t size = wf_type_size(type);
  const uint64_t count = outputs_of(problem).count;
  const uint64_t length = count < STRETCH_ITEMS ? count : STRETCH_ITEMS;
  char outputs[STRETCH_ITEMS * sizeof(item)];
  *right = true;
  for (uint64_t stretch = 0; stretch < (count > length ? STRETCHES : 1) && *right; ++stretch) {
    const uint64_t first = (count - length) * stretch / (STRETCHES - 1);
    TRY(wf_copy(rig->device->queue, outputs, rig_output(rig) + first * size, length * size));
    for (uint64_t i = 0; i < length && *right; ++i)
      *right = item_equals(type, item_load(type, outputs + i * size),
                           item_round(type, primitive->expected(&rig->reference, problem, first + i)));
  }
  return WF_OK;
}

wf_config witness_config(const struct device *device, const struct problem *problem) {
  wf_config config = {.struct_size = sizeof config};
  if (!has_user_code(problem)) /* which has no built-in kernel, and would need one more compiled */
    config = built_in_config(device->info.arch, problem->primitive, wider_type(problem), 1);
  config.size_limit = problem->n / 3 + 1;
  config.use_vendor = !depends_on_order(problem);
  return config;
}

wf_status check_witness(struct rig *rig, bool *right) {
  const struct rival witness = {RIVAL_LIBRARY, witness_config(rig->device, &rig->problem)};
  TRY(run_afresh(rig, &witness, right));
  if (*right)
    TRY(check_stretches(rig, right));
  TRY(digest_call(rig, &witness, &rig->expected));

  /* The digest comes from the library under test, so it has to show that it can tell outputs apart. */
  const uint64_t stray = 1;
  struct digest other;
  TRY(rig_poison(rig, checked_bytes(rig)));
  TRY(wf_copy(rig->device->queue, rig->out, &stray, sizeof stray));
  TRY(take_digest(rig, &other));
  *right = *right && !same_digest(other, rig->expected);
  return WF_OK;
}

wf_status check_rival(struct rig *rig, const struct rival *rival, bool *right) {
  struct digest digest;
  TRY(run_afresh(rig, rival, right));
  TRY(digest_call(rig, rival, &digest));
  *right = *right && same_digest(digest, rig->expected);
  return WF_OK;
}
