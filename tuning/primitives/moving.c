/* gather is tuned on three columns, a third of the input each, whose items move a short way, as particles do
 * between two sorts. */
#include "cli/values.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"
#include <string.h>

enum { COLUMNS = 3, NEAR = 256 };

static uint64_t column_items(const struct problem *problem) { return problem->n / COLUMNS; }

static uint64_t source_of(const struct problem *problem, uint64_t place) {
  return (problem->variant ? scramble(place) : place ^ scramble(place / NEAR) % NEAR) % column_items(problem);
}

static struct side_pattern make_indices(const struct problem *problem) {
  const uint64_t count = column_items(problem);
  uint32_t *indices = allocate(count, sizeof *indices);
  for (uint64_t i = 0; i < count; ++i)
    indices[i] = source_of(problem, i);
  return (struct side_pattern){count * sizeof *indices, indices, count * sizeof *indices};
}

static wf_status call_gather(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                             const wf_options *options) {
  const uint64_t count = column_items(problem);
  const void *indices = NULL;
  if (count > 0 && !options->prepare_only)
    TRY(side_input(queue, problem, make_indices, &indices));
  wf_column columns[COLUMNS];
  for (size_t i = 0; i < COLUMNS; ++i)
    columns[i] = (wf_column){(const float *)in + i * count, (float *)out + i * count, sizeof(float)};
  return wf_gather(queue, WF_U32, indices, count, columns, COLUMNS, count,
                   WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only));
}

static struct outputs gathered(const struct problem *problem) {
  return (struct outputs){COLUMNS * column_items(problem), problem->n,
                          column_items(problem) * sizeof(uint32_t)};
}

static item gathered_item(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const uint64_t place = index % column_items(problem);
  return reference_input(reference, index - place + source_of(problem, place));
}

static const struct primitive gather = {
    .id = WF_PRIMITIVE_GATHER,
    .op = WF_SUM,
    .variant = "scattered",
    .only_moves = true,
    .call = call_gather,
    .outputs = gathered,
    .expected = gathered_item,
    .help = "  --scattered      gather: random indices, in place of nearby ones\n",
    .axes = {AXIS(64, 128, 256, 512), AXIS(4, 8, 16, 32)},
};
REGISTER_PRIMITIVE(gather)

enum { FIRST = -5, STEP = 3 };

static item filler(void) {
  item value;
  memset(value.bytes, 0x3c, sizeof value.bytes);
  return value;
}

static wf_status call_fill(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                           const wf_options *options) {
  (void)in;
  const item value = filler();
  return problem->form ? wf_sequence(queue, problem->type, FIRST, STEP, out, problem->n, options)
                       : wf_fill(queue, problem->type, value.bytes, out, problem->n, options);
}

static item filled_item(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)reference;
  const item value = problem->form ? (item){FIRST + index * STEP} : filler();
  return item_load(problem->type, value.bytes);
}

static struct text detail(const struct problem *problem) {
  return text_of("%s", problem->form ? "sequence" : "");
}

static bool is_sequence;

static void parse(const struct problem *common) {
  if (is_sequence && !common)
    die_of_usage("--sequence applies to fill alone");
}

static void add_rows(struct problem_list *list, struct problem common) {
  common.form = is_sequence;
  add_problem(list, common);
}

static const struct option_spec specs[] = {{"sequence", .flag = &is_sequence}, {NULL}};

static const struct primitive fill = {
    .id = WF_PRIMITIVE_FILL,
    .op = WF_SUM,
    .has_no_input = true,
    .only_moves = true,
    .call = call_fill,
    .expected = filled_item,
    .help = "  --sequence       fill: wf_sequence, for an integer type\n",
    .options = &(const struct own_options){specs, parse, .add_rows = add_rows},
    .detail = detail,
    .axes = {AXIS(128, 256, 512), AXIS(16, 32, 64, 128), .most_items = 128},
};
REGISTER_PRIMITIVE(fill)
