#include "rehearsal.h"

#include "base/error.h"
#include "base/locks.h"
#include "check.h"
#include "choose.h"
#include "config/architectures.h"
#include "kernel/records.h"
#include "plan.h"
#include "ready.h"
#include "runtime/clear.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LARGEST_SIZE_BITS = 40, MOST_OUTPUT_BITS = 32, OUTPUT_STEP_BITS = 4 };

struct rehearsal {
  const struct wfi_call *call;
  wfi_replan *replan;
  const void *context;
};

static wf_status replan_at(const struct rehearsal *rehearsal, wf_queue *queue, uint64_t n) {
  for (unsigned bits = 0; bits <= MOST_OUTPUT_BITS; bits += OUTPUT_STEP_BITS) {
    queue->pretended_outputs = bits > 0 ? UINT64_C(1) << bits : 0;
    const wf_status status = rehearsal->replan(rehearsal->context, queue, n);
    if (status == WF_ERROR_IO || status == WF_ERROR_MEMORY)
      return status;
  }
  return WF_OK;
}

/* The least `up_to` above `n`. */
static uint64_t next_size_class(const struct wfi_table_stack *stack, uint64_t n) {
  uint64_t next = UINT64_MAX;
  for (size_t t = 0; t < stack->count; ++t) {
    const wf_table *table = stack->tables[t];
    for (const struct wfi_entry *entry = table->entries; entry < table->entries + table->count; ++entry)
      next = entry->up_to > n && entry->up_to < next ? entry->up_to : next;
  }
  return next;
}

/* Size chooses kernels apart from the tables too, as a sort's and those for short segments. The number of
 * segments stays as it was, so each class is tried with each size. */
static wf_status try_every_size(const struct rehearsal *rehearsal, wf_queue *queue) {
  for (uint64_t size_class = 0; size_class != UINT64_MAX;) {
    queue->tables.pretended_n = size_class = next_size_class(&queue->tables, size_class);
    WFI_TRY(replan_at(rehearsal, queue, rehearsal->call->n));
    for (unsigned bits = 0; bits <= LARGEST_SIZE_BITS; ++bits)
      WFI_TRY(replan_at(rehearsal, queue, UINT64_C(1) << bits));
  }
  return WF_OK;
}

/* The program may be shipped with the user's tables or without them. */
static wf_status try_tables(const struct rehearsal *rehearsal, wf_queue *queue,
                            struct wfi_table_stack stack) {
  queue->tables = stack;
  WFI_TRY(try_every_size(rehearsal, queue));
  for (; queue->tables.count > 0 && !queue->tables.tables[0]->built_in; --queue->tables.count)
    ++queue->tables.tables;
  return queue->tables.count < stack.count ? try_every_size(rehearsal, queue) : WF_OK;
}

static wf_status rehearse_for(const char *target, void *context) {
  const struct rehearsal *rehearsal = context;
  const wf_queue *real = rehearsal->call->queue;
  wf_queue queue = *real;
  struct wfi_device *device = &queue.device;
  queue.logs = false;
  device->is_pretended = true;
  snprintf(device->target, sizeof device->target, "%s", target);
  snprintf(device->info.arch, sizeof device->info.arch, "%.*s", (int)strcspn(target, ":"), target);
  struct wfi_kernel *none = NULL;
  if (strncmp(target, "gfx", strlen("gfx")) == 0)
    WFI_TRY(wfi_record_kernel(target, &wfi_clearing_kernel, (struct wfi_purpose){0}, &none));
  if (strcmp(device->info.arch, real->device.info.arch) == 0)
    return try_tables(rehearsal, &queue, real->tables);

  WFI_TRY(wfi_check_pretended_target(target));
  device->limits = wfi_architecture(target)->limits;
  struct wfi_table_stack stack = {0};
  wf_status status = wfi_stack_init(&stack, device->info.arch, &device->limits);
  if (status == WF_OK)
    status = try_tables(rehearsal, &queue, stack);
  wfi_stack_release(&stack);
  return status;
}

/* Calls with the same digest need the same kernels. The call's own kernel stands for its details. */
static uint64_t digest_of(const struct wfi_call *call) {
  const uint64_t facts[] = {(uintptr_t)call->name,
                            (uintptr_t)call->primitive,
                            (uintptr_t)call->kernel,
                            call->queue->tables.count,
                            call->variant,
                            (uint64_t)call->type,
                            (uint64_t)call->out_type,
                            (uint64_t)call->op,
                            (uint64_t)call->lambda,
                            (uint64_t)call->store,
                            call->options.width,
                            call->options.config != NULL,
                            call->options.prepare_only};
  uint64_t digest =
      XXH3_64bits_withSeed(&call->config, sizeof call->config, XXH3_64bits(facts, sizeof facts));
  for (const struct wfi_operand *each = call->operands; each < call->operands + call->operand_count; ++each) {
    const uint64_t operand[] = {(uint64_t)each->type, each->start != NULL,
                                (uint64_t)__builtin_clzll(each->count | 1)};
    digest = XXH3_64bits_withSeed(operand, sizeof operand, digest);
  }
  return digest;
}

WFI_FORK_SAFE_MUTEX(lock)
static void *rehearsed;

static int compare(const void *a, const void *b) { return memcmp(a, b, sizeof(uint64_t)); }

static bool was_rehearsed(uint64_t digest) {
  pthread_mutex_lock(&lock);
  const bool is_known = tfind(&digest, &rehearsed, compare);
  pthread_mutex_unlock(&lock);
  return is_known;
}

static void remember(uint64_t digest) {
  uint64_t *kept = malloc(sizeof digest);
  if (!kept)
    return;
  *kept = digest;
  pthread_mutex_lock(&lock);
  uint64_t *const *found = tsearch(kept, &rehearsed, compare);
  if (!found || *found != kept)
    free(kept);
  pthread_mutex_unlock(&lock);
}

wf_status wfi_rehearse(const struct wfi_call *call, wfi_replan *replan, const void *context) {
  if (!call->queue->is_recorded)
    return WF_OK;
  const uint64_t digest = digest_of(call);
  if (was_rehearsed(digest))
    return WF_OK;
  WFI_TRY(wfi_each_recorded_target(&call->queue->device, rehearse_for,
                                   &(struct rehearsal){call, replan, context}));
  remember(digest);
  return WF_OK;
}

wf_status wfi_pretend(struct wfi_call *copy, wf_queue *pretended, uint64_t n, struct wfi_plan *plan) {
  *plan = (struct wfi_plan){0};
  copy->plan = plan;
  copy->queue = pretended;
  copy->n = n;
  copy->kernel = NULL;
  copy->config = (wf_config){0};
  return wfi_pick_config(copy);
}

/* As the public function gave it. Its details have served, so planning may write over them. */
struct given_call {
  struct wfi_call call;
  const wf_options *options;
};

/* The checks are repeated, since some settle a config. They see the real size, which fits the arrays. */
static wf_status replan_given(const void *context, wf_queue *pretended, uint64_t n) {
  const struct given_call *given = context;
  struct wfi_call call = given->call;
  struct wfi_operand operands[call.operand_count + 1];
  for (size_t i = 0; i < call.operand_count; ++i)
    operands[i] = call.operands[i];
  call.operands = operands;
  call.plan = &(struct wfi_plan){0};
  call.queue = pretended;
  WFI_TRY(wfi_check_call(&call, given->options));
  call.n = n;
  WFI_TRY(wfi_pick_config(&call));
  const wf_table *table = NULL;
  const wf_config *tuned = wfi_tuned_config(&call, &table);
  if (tuned && wfi_config_suits(&call, tuned))
    call.config = *tuned;
  return wfi_plan_call(&call);
}

wf_status wfi_run_and_rehearse(struct wfi_call *call, const wf_options *options,
                               wf_status (*run)(struct wfi_call *, const wf_options *)) {
  struct given_call given = {*call, options};
  struct wfi_operand operands[call->operand_count + 1];
  for (size_t i = 0; i < call->operand_count; ++i)
    operands[i] = call->operands[i];
  given.call.operands = operands;
  WFI_TRY(run(call, options));
  return wfi_rehearse(call, replan_given, &given);
}
