/* bound is tuned on a mix of needles, among as many evenly spread items: seven eighths rise, and the rest,
 * which take about as long, are random. Its values are small positive ones of any type, whose order is that
 * of their bits. */
#include "cli/values.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"
#include <string.h>

enum { MIX, RANDOM, RISING, INDICES }; /* a problem's form */

static uint64_t scaled(uint64_t value, uint64_t by, uint64_t over) {
  return over > 0 ? (uint64_t)(__extension__(unsigned __int128) value * by / over) : 0;
}

static uint64_t sorted_count(const struct problem *problem) {
  return problem->among ? problem->among : problem->n;
}

/* The values lie below it. */
static uint64_t range_of(const struct problem *problem) {
  const uint64_t most = UINT64_C(1) << (8 * wf_type_size(problem->type) - 2);
  const uint64_t wanted = problem->form == INDICES ? problem->n : 16 * sorted_count(problem);
  return wanted < most ? wanted : most;
}

static uint64_t needle(const struct problem *problem, uint64_t index) {
  const bool rises = problem->form == RISING || (problem->form == MIX && index >= problem->n / 8);
  return problem->form == INDICES ? index
         : rises                  ? scaled(index, range_of(problem), problem->n)
                                  : scramble(index) % range_of(problem);
}

/* The sorted items, and then any needles. */
static struct side_pattern make_arrays(const struct problem *problem) {
  const size_t bytes = wf_type_size(problem->type);
  const uint64_t sorted = sorted_count(problem);
  const uint64_t count = sorted + (problem->form == INDICES ? 0 : problem->n);
  char *arrays = allocate(count, bytes);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t value = i < sorted ? scaled(i, range_of(problem), sorted) : needle(problem, i - sorted);
    memcpy(arrays + i * bytes, &value, bytes);
  }
  return (struct side_pattern){count * bytes, arrays, count * bytes};
}

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  const wf_options *own = WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only);
  if (options->prepare_only)
    return wf_lower_bound(queue, problem->type, problem->out_type, NULL, 0, in, out, problem->n, own);
  const void *sorted = NULL;
  TRY(side_input(queue, problem, make_arrays, &sorted));
  const char *needles = (const char *)sorted + sorted_count(problem) * wf_type_size(problem->type);
  return (problem->variant ? wf_upper_bound : wf_lower_bound)(
      queue, problem->type, problem->out_type, sorted, sorted_count(problem),
      problem->form == INDICES ? NULL : needles, out, problem->n, own);
}

static struct outputs outputs(const struct problem *problem) {
  const uint64_t read = sorted_count(problem) + (problem->form == INDICES ? 0 : problem->n);
  return (struct outputs){problem->n, problem->n, read * wf_type_size(problem->type)};
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)reference;
  const uint64_t count = sorted_count(problem);
  const uint64_t range = range_of(problem);
  const uint64_t above = needle(problem, index) + problem->variant;
  if (above >= range)
    return (item){count};
  const uint64_t nearly = scaled(above, count, range);
  return (item){nearly + (scaled(nearly, range, count) < above)};
}

static struct text detail(const struct problem *problem) {
  static const char *const forms[] = {"mix ", "", "rising ", "indices "};
  return text_of("%samong %s", forms[problem->form], count_text(sorted_count(problem)).chars);
}

static struct {
  const char *among;
  bool are_rising, are_indices;
  struct size_list counts;
} given;

static void parse(const struct problem *common) {
  if ((given.among || given.are_rising || given.are_indices) && !common)
    die_of_usage("--among, --rising and --indices apply to bound alone");
  if (given.are_rising && given.are_indices)
    die_of_usage("--rising and --indices are two kinds of needles; give one");
  if (given.among)
    given.counts = parse_counts("--among", given.among, UINT32_MAX);
}

static void add_rows(struct problem_list *list, struct problem common) {
  if (record_of(common.type) || (given.are_indices && is_float(common.type)))
    die_of_usage("bound is timed on numbers, and with --indices on integers; --type is %s",
                 wf_type_name(common.type));
  common.form = given.are_indices ? INDICES : given.are_rising ? RISING : given.among ? RANDOM : MIX;
  if (!given.among)
    add_problem(list, common);
  for (size_t i = 0; i < given.counts.count; ++i) {
    common.among = given.counts.sizes[i].amount;
    add_problem(list, common);
  }
}

static const struct option_spec specs[] = {{"among", .value = &given.among},
                                           {"rising", .flag = &given.are_rising},
                                           {"indices", .flag = &given.are_indices},
                                           {NULL}};

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_BOUND,
    .op = WF_SUM,
    .variant = "upper",
    .index_type = WF_U32,
    .has_no_input = true,
    .call = call,
    .outputs = outputs,
    .expected = expected,
    .help =
        "  --upper          the upper bound\n"
        "  --among LIST     bound: random needles among these many items (default: a mix, among as many)\n"
        "  --rising         bound: sorted needles\n"
        "  --indices        bound: no needles, so that they are 0 to m - 1\n",
    .options = &(const struct own_options){specs, parse, .add_rows = add_rows},
    .detail = detail,
    /* Small blocks let a unit find many tiles' ranges at once. */
    .axes = {AXIS(64, 128), AXIS(4, 8, 16, 32, 64, 128, 256), .most_items = 64},
};
REGISTER_PRIMITIVE(primitive)
