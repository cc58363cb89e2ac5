#include "measure/rig.h"

#include "measure/linked_twin.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"
#include <string.h>

/* Timed calls move through at least this much of each array, which is more than a cache holds. */
enum { GPU_LEAST_BYTES = 512 * MIB, CPU_LEAST_BYTES = 128 * MIB };
enum { PAGE_BYTES = 4 * KIB, POISON = 0xa5 };

wf_status rig_open(struct rig *rig, const struct device *device) {
  *rig = (struct rig){.device = device};
  TRY(wf_timer_create(device->queue, &rig->timer));
  return wf_malloc(device->queue, sizeof *rig->digest, (void **)&rig->digest);
}

static void free_arrays(struct rig *rig) {
  (void)wf_free(rig->device->queue, rig->in);
  (void)wf_free(rig->device->queue, rig->out);
  rig->in = rig->out = NULL;
  rig->capacity = 0;
}

static void forget_states(void) {
  for (const struct primitive *each = NULL; (each = next_primitive(each));)
    if (each->forget)
      each->forget();
}

void rig_close(struct rig *rig) {
  forget_states();
  side_arrays_release(rig->device->queue);
  linked_twin_release(rig->device->queue);
  free_arrays(rig);
  (void)wf_free(rig->device->queue, rig->digest);
  wf_timer_destroy(rig->timer);
  reference_release(&rig->reference);
}

size_t extent_of(const struct problem *problem) {
  const size_t in = (problem->offset + problem->n) * wf_type_size(problem->type);
  const size_t out = (problem->offset + outputs_of(problem).room) * wf_type_size(problem->out_type);
  return ((in > out ? in : out) + 2 * GUARD_BYTES + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

static const char *rig_input(const struct rig *rig) {
  return rig->in + GUARD_BYTES + rig->problem.offset * wf_type_size(rig->problem.type);
}

char *rig_output(const struct rig *rig) {
  return rig->out + GUARD_BYTES + rig->problem.offset * wf_type_size(rig->problem.out_type);
}

static wf_status fill_with_poison(const struct rig *rig, size_t bytes) {
  char poison[16 * KIB];
  memset(poison, POISON, sizeof poison);
  return fill_array(rig->device->queue, rig->out, bytes, poison, sizeof poison);
}

wf_status rig_poison(const struct rig *rig, size_t bytes) {
  forget_states(); /* so that each checked call has the same right answer */
  TRY(fill_with_poison(rig, bytes));
  return rig->problem.in_place
             ? wf_copy(rig->device->queue, rig->out + GUARD_BYTES, rig->in + GUARD_BYTES, bytes - GUARD_BYTES)
             : WF_OK;
}

wf_status rig_load(struct rig *rig, const struct problem *problem) {
  wf_queue *queue = rig->device->queue;
  const size_t fewest = rig->device->is_cpu ? CPU_LEAST_BYTES : GPU_LEAST_BYTES;
  const size_t needed = extent_of(problem) > fewest ? extent_of(problem) : fewest;
  const bool grows = needed > rig->capacity;
  forget_states();
  rig->problem = *problem;
  if (grows) {
    free_arrays(rig);
    /* As one request first: a host would grant two halves that together exceed its memory. */
    TRY(wf_malloc(queue, needed > rig->device->info.memory_bytes / 2 ? 2 * needed : needed,
                  (void **)&rig->in));
    TRY(wf_malloc(queue, needed, (void **)&rig->out));
    rig->capacity = needed;
    TRY(fill_with_poison(rig, needed)); /* or timed calls would pay for the first touch of each page */
  }
  if (reference_serves(&rig->reference, problem) && !grows)
    return WF_OK;
  reference_make(&rig->reference, problem);
  return fill_array(queue, rig->in + GUARD_BYTES, rig->capacity - GUARD_BYTES, rig->reference.pattern,
                    PERIOD * wf_type_size(problem->type));
}

wf_status rig_run(const struct rig *rig, const struct rival *rival, size_t start) {
  const struct problem *problem = &rig->problem;
  char *out = rig_output(rig) + start;
  const char *in = problem->in_place ? out : rig_input(rig) + start;
  if (rival->kind == RIVAL_COPY)
    return wf_copy(rig->device->queue, rig->out + GUARD_BYTES + start, rig->in + GUARD_BYTES + start,
                   input_bytes(problem));
  if (rival->kind == RIVAL_LIBRARY)
    return problem_call(rig->device->queue, problem, &rival->config, false, in, out);
  if (rival->kind == RIVAL_LINKED_TWIN)
    return linked_twin_run(rig->device->queue, problem, in, out);
  if (rival->kind == RIVAL_OWN_PEER)
    return primitive_of(problem->primitive)->run_peer(problem, out);
  plain_loop_for(problem)(in, out, problem->n, problem->variant);
  return WF_OK;
}

wf_status rig_find_peer(const struct rig *rig, const wf_config *ours, struct rival *peer, const char **name) {
  if (rig->device->is_cpu) {
    *peer = (struct rival){.kind = RIVAL_LOOP};
    *name = plain_loop_for(&rig->problem) ? "plain loop" : NULL;
    return WF_OK;
  }
  const struct primitive *primitive = primitive_of(rig->problem.primitive);
  if (primitive->open_peer) {
    *peer = (struct rival){.kind = RIVAL_OWN_PEER};
    *name = primitive->open_peer(rig->device, &rig->problem);
    return WF_OK;
  }
  bool is_linked = false;
  TRY(linked_twin_open(rig->device->queue, &rig->problem, &is_linked));
  if (is_linked) {
    *peer = (struct rival){.kind = RIVAL_LINKED_TWIN};
    *name = rig->device->build.vendor;
    return WF_OK;
  }
  *peer = (struct rival){RIVAL_LIBRARY, *ours};
  peer->config.use_vendor = 1;
  wf_call_report report = {.struct_size = sizeof report};
  TRY(rig_run(rig, peer, 0));
  TRY(wf_queue_last_call(rig->device->queue, &report, NULL));
  *name = report.kernel_origin == WF_KERNEL_VENDOR ? rig->device->build.vendor : NULL;
  return WF_OK;
}
