/* select is tuned on flags that keep half of the items. A partition's other items go n after its first. */
#include "cli/values.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"

/* Of one period, which the flags and unique's runs follow alike. */
static struct period {
  unsigned percent, count;
  uint16_t kept[PERIOD];
} period;

static const struct period *period_of(const struct problem *problem) {
  if (period.percent == kept_percent(problem))
    return &period;
  period.percent = kept_percent(problem);
  period.count = 0;
  for (unsigned i = 0; i < PERIOD; ++i)
    if (is_kept(period.percent, i))
      period.kept[period.count++] = i;
  return &period;
}

static struct side_pattern make_flags(const struct problem *problem) {
  uint8_t *flags = allocate(PERIOD, 1);
  for (unsigned i = 0; i < PERIOD; ++i)
    flags[i] = is_kept(kept_percent(problem), i);
  return (struct side_pattern){problem->n, flags, PERIOD};
}

static wf_status side(wf_queue *queue, const struct problem *problem, const void **flags) {
  return problem->unique ? WF_OK : side_input(queue, problem, make_flags, flags);
}

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  uint64_t *count = NULL;
  TRY(side_count(queue, &count));
  if (problem->unique)
    return wf_unique(queue, problem->type, in, out, problem->n, count, options);
  if (options->prepare_only) /* which reads no flag */
    return wf_select(queue, problem->type, in, in, out, problem->n, count, options);
  const void *flags = NULL;
  TRY(side(queue, problem, &flags));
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

static const char help[] = "  --keep LIST      select: percentages of the items to keep (default 50)\n"
                           "  --partition      select: the other items are stored too\n"
                           "  --unique         select: the first of each run of equal items\n";

static struct {
  const char *keep;
  bool unique;
  struct size_list percents;
} given;

static void parse(const struct problem *common) {
  if (!common) {
    if (given.keep || given.unique)
      die_of_usage("--keep and --unique apply to select alone");
    return;
  }
  if (common->op || common->out_type)
    die_of_usage("select takes no --op or --out-type");
  if (given.unique && common->variant)
    die_of_usage("--unique and --partition are two calls; give one");
  if (given.unique && common->in_place)
    die_of_usage("--unique cannot be timed --in-place, since each call would remove the next one's runs");
  if (given.keep)
    given.percents = parse_counts("--keep", given.keep, 100);
}

static void add_rows(struct problem_list *list, struct problem common) {
  if (given.unique && record_of(common.type))
    die_of_usage("--unique needs a built-in type, since these structs have no ==");
  common.unique = given.unique;
  if (!given.keep)
    add_problem(list, common);
  for (size_t i = 0; i < given.percents.count; ++i) {
    common.percent = given.percents.sizes[i].amount;
    add_problem(list, common);
  }
}

static void draw(struct dice *dice, struct problem *problem) {
  static const unsigned percents[] = {1, 5, 10, 25, 50, 50, 75, 90, 99};
  problem->percent = ROLL_AMONG(dice, percents);
  problem->unique = !problem->variant && !record_of(problem->type) && one_in(dice, 3);
}

static const struct option_spec specs[] = {
    {"keep", .value = &given.keep}, {"unique", .flag = &given.unique}, {NULL}};

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_SELECT,
    .op = WF_SUM,
    .variant = "partition",
    .has_count = true,
    .only_moves = true,
    .call = call,
    .side = side,
    .outputs = outputs,
    .expected = expected,
    .help = help,
    .options = &(const struct own_options){specs, parse, .add_rows = add_rows},
    .detail = detail,
    .draws = 14,
    .draw = draw,
    .axes = {.block_size = AXIS(128, 256, 512), .thread_bytes = AXIS(32, 64, 128, 256)},
    .seeds = {{256, .thread_bytes = 128}, {256, .thread_bytes = 64}},
    .rule = {{256, .thread_bytes = 64}},
    .pace = {.lives = 16,
             .tiles = 2,
             .small_tiles = 1,
             .least_tile_bytes = 16 * KIB,
             .thread_bytes = 256,
             .most_items = 64,
             .stages = true},
};
REGISTER_PRIMITIVE(primitive)
