/* reduce_by_key is tuned on u32 keys, in runs of mixed lengths. The runs' keys go after `out`. */
#include "cli/values.h"
#include "measure/segments.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"

typedef uint32_t key;

static struct side_pattern make_keys(const struct problem *problem) {
  const uint64_t period = problem->segment_items ? 2 * problem->segment_items : MIX_ITEMS;
  const uint64_t count = period < problem->n ? period : problem->n;
  key *keys = allocate(count, sizeof *keys);
  for (uint64_t i = 0; i < count; ++i)
    keys[i] = (key)segment_holding(problem, i);
  return (struct side_pattern){problem->n * sizeof *keys, keys, count * sizeof *keys};
}

static size_t out_size(const struct problem *problem) {
  return wf_type_size(problem->out_type ? problem->out_type : problem->type);
}

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  uint64_t *count = NULL;
  TRY(side_count(queue, &count));
  if (options->prepare_only) /* which reads no key */
    return wf_reduce_by_key(queue, WF_U32, problem->type, problem->op, in, in, NULL, out, problem->n, count,
                            options);
  const void *keys = NULL;
  TRY(side_input(queue, problem, make_keys, &keys));
  char *end = (char *)out + problem->n * out_size(problem);
  return wf_reduce_by_key(queue, WF_U32, problem->type, problem->op, keys, in,
                          end + -(uintptr_t)end % sizeof(key), out, problem->n, count, options);
}

static struct outputs outputs(const struct problem *problem) {
  const uint64_t runs = segment_count(problem);
  const uint64_t room_for_keys = (problem->n + 2) * sizeof(key) / out_size(problem);
  return (struct outputs){runs, problem->n + room_for_keys, (problem->n + runs) * sizeof(key)};
}

static struct text detail(const struct problem *problem) {
  return problem->segment_items ? text_of("of %s", count_text(problem->segment_items).chars) : text_of("mix");
}

static struct {
  const char *run;
  struct size_list lengths;
} given;

static void parse(const struct problem *common) {
  if (given.run && !common)
    die_of_usage("--run applies to reduce_by_key alone");
  if (given.run)
    given.lengths = parse_counts("--run", given.run, UINT64_C(1) << 24);
}

static void add_rows(struct problem_list *list, struct problem common) {
  if (!given.run)
    add_problem(list, common);
  for (size_t i = 0; i < given.lengths.count; ++i) {
    common.segment_items = given.lengths.sizes[i].amount;
    add_problem(list, common);
  }
}

static const struct option_spec specs[] = {{"run", .value = &given.run}, {NULL}};

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_REDUCE_BY_KEY,
    .op = WF_SUM,
    .combines = true,
    .has_count = true,
    .call = call,
    .outputs = outputs,
    .expected = segment_total,
    .help = "  --run LIST       reduce_by_key: items in a run (default: a mix of lengths)\n",
    .options = &(const struct own_options){specs, parse, .add_rows = add_rows},
    .detail = detail,
    .axes = {AXIS(128, 256), AXIS(16, 32, 64, 128), .method = AXIS(WF_VECTORIZE), .most_items = 32},
};
REGISTER_PRIMITIVE(primitive)
