/* runs and the calls by key are tuned on runs of mixed lengths. The latter have u32 keys. The runs' first
 * keys go after `out`. */
#include "cli/values.h"
#include "measure/segments.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"
#include <string.h>

static wf_type key_type(const struct problem *problem) {
  return problem->primitive == WF_PRIMITIVE_RUNS ? problem->type : WF_U32;
}

/* Neighbouring runs differ in any type, where the pattern repeats too. */
static struct side_pattern make_keys(const struct problem *problem) {
  const size_t bytes = wf_type_size(key_type(problem));
  const uint64_t period = problem->segment_items ? 2 * problem->segment_items : MIX_ITEMS;
  const uint64_t count = period < problem->n ? period : problem->n;
  unsigned char *keys = allocate(count, bytes);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t run = segment_holding(problem, i);
    memset(keys + i * bytes, run == 0 ? 3 : 1 + (int)(run % 2), bytes);
  }
  return (struct side_pattern){problem->n * bytes, keys, count * bytes};
}

static size_t out_size(const struct problem *problem) { return wf_type_size(problem->out_type); }

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  uint64_t *count = NULL;
  const void *keys = in; /* prepare_only reads none */
  char *keys_out = (char *)out + problem->n * out_size(problem);
  keys_out += -(uintptr_t)keys_out % sizeof(uint64_t);
  TRY(side_count(queue, &count));
  if (!options->prepare_only)
    TRY(side_input(queue, problem, make_keys, &keys));
  if (problem->primitive == WF_PRIMITIVE_RUNS)
    return wf_runs(queue, problem->type, problem->out_type, keys, keys_out, NULL, out, problem->n, count,
                   WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only));
  if (problem->primitive == WF_PRIMITIVE_REDUCE_BY_KEY)
    return wf_reduce_by_key(queue, WF_U32, problem->type, problem->op, keys, in, keys_out, out, problem->n,
                            count, options);
  return (problem->variant ? wf_exclusive_scan_by_key : wf_inclusive_scan_by_key)(
      queue, WF_U32, problem->type, problem->op, keys, in, out, problem->n, options);
}

static struct outputs outputs(const struct problem *problem) {
  const size_t key_bytes = wf_type_size(key_type(problem));
  if (problem->primitive == WF_PRIMITIVE_SCAN_BY_KEY)
    return (struct outputs){problem->n, problem->n, problem->n * key_bytes};
  const uint64_t runs = segment_count(problem);
  const uint64_t room_for_keys = (problem->n * key_bytes + sizeof(uint64_t)) / out_size(problem) + 1;
  return (struct outputs){runs, problem->n + room_for_keys, (problem->n + runs) * key_bytes};
}

static item run_length(const struct reference *reference, const struct problem *problem, uint64_t run) {
  (void)reference;
  return (item){segment_start(problem, run + 1) - segment_start(problem, run)};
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
    die_of_usage("--run applies to runs, reduce_by_key and scan_by_key alone");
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
static const struct own_options own_options = {specs, parse, .add_rows = add_rows};

#define ON_RUNS .op = WF_SUM, .call = call, .outputs = outputs, .options = &own_options, .detail = detail
#define BY_KEY \
  ON_RUNS, .combines = true, \
           .axes = {AXIS(128, 256), AXIS(16, 32, 64, 128), .method = AXIS(WF_VECTORIZE), .most_items = 32}

static const struct primitive reduce_by_key = {
    .id = WF_PRIMITIVE_REDUCE_BY_KEY,
    .has_count = true,
    .expected = segment_total,
    .help =
        "  --run LIST       runs, reduce_by_key, scan_by_key: items in a run (default: a mix of lengths)\n",
    BY_KEY,
};
REGISTER_PRIMITIVE(reduce_by_key)

static const struct primitive scan_by_key = {
    .id = WF_PRIMITIVE_SCAN_BY_KEY, .variant = "exclusive", .expected = segment_prefix, BY_KEY};
REGISTER_PRIMITIVE(scan_by_key)

static const struct primitive runs = {
    .id = WF_PRIMITIVE_RUNS,
    .index_type = WF_U32,
    .has_no_input = true,
    .has_count = true,
    .expected = run_length,
    .seeds = {{512, .thread_bytes = 512}, {128, .thread_bytes = 128}},
    .axes = {AXIS(128, 256, 512), AXIS(128, 256, 512, 1024), .most_items = 256},
    ON_RUNS,
};
REGISTER_PRIMITIVE(runs)
