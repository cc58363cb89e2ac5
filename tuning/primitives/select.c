/* select is tuned on flags that keep half of the items. A partition's other items go n after its first. */
#include "measure/side_input.h"
#include "primitives/primitive.h"

/* Of one period, which the flags and unique's runs follow alike. */
static struct period {
  unsigned percent, count;
  uint8_t flags[PERIOD];
  uint16_t kept[PERIOD];
} period;

static struct {
  wf_queue *queue;
  uint64_t *count;
  struct side_input flags;
  uint64_t n;
  unsigned percent;
} device;

static const struct period *period_of(const struct problem *problem) {
  if (period.percent == kept_percent(problem))
    return &period;
  period.percent = kept_percent(problem);
  period.count = 0;
  for (unsigned i = 0; i < PERIOD; ++i) {
    period.flags[i] = is_kept(period.percent, i);
    if (period.flags[i])
      period.kept[period.count++] = i;
  }
  return &period;
}

static wf_status load_flags(wf_queue *queue, const struct problem *problem) {
  if (device.flags.copies && device.n == problem->n && device.percent == kept_percent(problem))
    return WF_OK;
  device.n = 0;
  TRY(side_input_load(&device.flags, queue, problem->n, period_of(problem)->flags, PERIOD));
  device.n = problem->n;
  device.percent = kept_percent(problem);
  return WF_OK;
}

static void release(void) {
  side_input_release(&device.flags);
  if (device.count)
    (void)wf_free(device.queue, device.count);
  device.count = NULL;
}

static wf_status count_at(wf_queue *queue, uint64_t **count) {
  device.queue = queue;
  if (!device.count)
    TRY(wf_malloc(queue, sizeof *device.count, (void **)&device.count));
  *count = device.count;
  return WF_OK;
}

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  uint64_t *count = NULL;
  TRY(count_at(queue, &count));
  if (problem->unique)
    return wf_unique(queue, problem->type, in, out, problem->n, count, options);
  if (options->prepare_only) /* which reads no flag */
    return wf_select(queue, problem->type, in, in, out, problem->n, count, options);
  TRY(load_flags(queue, problem));
  const uint8_t *flags = side_input_next(&device.flags);
  if (problem->variant)
    return wf_partition(queue, problem->type, in, flags, out, (char *)out + input_bytes(problem), problem->n,
                        count, options);
  return wf_select(queue, problem->type, in, flags, out, problem->n, count, options);
}

static struct outputs outputs(const struct problem *problem) {
  const struct period *own = period_of(problem);
  unsigned in_last = 0;
  for (unsigned step = 1U << 15; step > 0; step /= 2)
    if (in_last + step <= own->count && own->kept[in_last + step - 1] < problem->n % PERIOD)
      in_last += step;
  const uint64_t kept = problem->n / PERIOD * own->count + in_last;
  const uint64_t rest_bytes = problem->variant ? (problem->n - kept) * wf_type_size(problem->type) : 0;
  return (struct outputs){kept, problem->variant ? 2 * problem->n : problem->n,
                          rest_bytes + (problem->unique ? 0 : problem->n)};
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const struct period *own = period_of(problem);
  return reference_input(reference, own->kept[index % own->count]);
}

static struct text detail(const struct problem *problem) {
  return text_of("%s%u%%", problem->unique ? "unique " : "", kept_percent(problem));
}

const struct primitive select_primitive = {
    .id = WF_PRIMITIVE_SELECT,
    .op = WF_SUM,
    .variant = "partition",
    .call = call,
    .release = release,
    .count_at = count_at,
    .outputs = outputs,
    .expected = expected,
    .detail = detail,
    .axes = {.block_size = {128, 256, 512},
             .thread_bytes = {32, 64, 128, 256},
             .load_method = {WF_VECTORIZE, WF_WARP_TRANSPOSE},
             .pipeline_depth = {1},
             .most_items = 64},
    .seeds = {{256, 128, .method = WF_VECTORIZE}, {256, 64, .method = WF_VECTORIZE}},
    .rule = {{256, 64, .method = WF_VECTORIZE}},
};
