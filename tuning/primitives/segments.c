/* The segmented scan and reduce are tuned on a mix of lengths. */
#include "measure/segments.h"
#include "cli/values.h"
#include "measure/side_arrays.h"
#include "primitives/primitive.h"

static wf_type offset_type(const struct problem *problem) {
  return problem->n > UINT32_MAX ? WF_U64 : WF_U32;
}

static uint64_t offset_bytes(const struct problem *problem) {
  return problem->as_rows ? 0 : (segment_count(problem) + 1) * wf_type_size(offset_type(problem));
}

static struct side_pattern make_offsets(const struct problem *problem) {
  const uint64_t count = segment_count(problem);
  void *offsets = allocate(offset_bytes(problem), 1);
  for (uint64_t i = 0; i <= count; ++i) {
    if (offset_type(problem) == WF_U64)
      ((uint64_t *)offsets)[i] = segment_start(problem, i);
    else
      ((uint32_t *)offsets)[i] = segment_start(problem, i);
  }
  return (struct side_pattern){offset_bytes(problem), offsets, offset_bytes(problem)};
}

static wf_status side(wf_queue *queue, const struct problem *problem, const void **offsets) {
  return problem->as_rows ? WF_OK : side_input(queue, problem, make_offsets, offsets);
}

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  wf_segments segments = {sizeof segments, .count = options->prepare_only ? 1 : segment_count(problem)};
  if (!problem->as_rows && !options->prepare_only) { /* rows take the same kernel */
    TRY(side(queue, problem, &segments.offsets));
    segments.offset_type = offset_type(problem);
  }
  if (problem->primitive == WF_PRIMITIVE_SEGMENTED_REDUCE)
    return wf_segmented_reduce(queue, problem->type, problem->op, in, out, problem->n, &segments, options);
  return (problem->variant ? wf_segmented_exclusive_scan : wf_segmented_inclusive_scan)(
      queue, problem->type, problem->op, in, out, problem->n, &segments, options);
}

static struct outputs outputs(const struct problem *problem) {
  const uint64_t count =
      problem->primitive == WF_PRIMITIVE_SEGMENTED_SCAN ? problem->n : segment_count(problem);
  return (struct outputs){count, count, offset_bytes(problem)};
}

static struct text detail(const struct problem *problem) {
  if (!problem->segment_items)
    return text_of("mix");
  return text_of("%s %s",
                 problem->as_rows     ? "rows of"
                 : problem->is_ragged ? "of about"
                                      : "of",
                 count_text(problem->segment_items).chars);
}

static const char help[] =
    "  --segment LIST   segmented_scan, segmented_reduce: items in a segment (default: a mix of lengths)\n"
    "  --rows           with --segment: equal rows in place of offsets\n"
    "  --ragged         with --segment: lengths from 1 to twice that\n";

static struct {
  const char *segment;
  bool as_rows, is_ragged;
  struct size_list lengths;
} given;

static void parse(const struct problem *common) {
  if ((given.segment || given.as_rows || given.is_ragged) && !common)
    die_of_usage("--segment, with --rows or --ragged, applies to segmented_scan and segmented_reduce alone");
  if (given.as_rows && !given.segment)
    die_of_usage("--rows needs their length, from --segment");
  if (given.is_ragged && (!given.segment || given.as_rows))
    die_of_usage("--ragged needs a mean length from --segment, and no --rows");
  if (given.segment)
    given.lengths = parse_counts("--segment", given.segment, UINT64_C(1) << 40);
}

static void add_rows(struct problem_list *list, struct problem common) {
  if (!given.segment)
    add_problem(list, common);
  for (size_t i = 0; i < given.lengths.count; ++i) {
    struct problem cut = common;
    cut.segment_items = given.lengths.sizes[i].amount;
    cut.as_rows = given.as_rows;
    cut.is_ragged = given.is_ragged;
    cut.n = cut.as_rows ? whole_multiple(cut.n, cut.segment_items) : cut.n;
    add_problem(list, cut);
  }
}

static void draw(struct dice *dice, struct problem *problem) {
  const uint64_t kind = roll(dice, 4);
  const unsigned most_bits = 62 - (unsigned)__builtin_clzll(problem->n); /* two segments at least */
  problem->segment_items = kind == 0 ? 0 : roll_size(dice, 1, most_bits < 22 ? most_bits : 22);
  problem->as_rows = kind == 1;
  problem->is_ragged = kind == 2;
  problem->n = problem->as_rows ? whole_multiple(problem->n, problem->segment_items) : problem->n;
}

static const struct option_spec specs[] = {{"segment", .value = &given.segment},
                                           {"rows", .flag = &given.as_rows},
                                           {"ragged", .flag = &given.is_ragged},
                                           {NULL}};
static const struct own_options own_options = {specs, parse, .add_rows = add_rows};

#define SEGMENTED \
  .op = WF_SUM, .combines = true, .call = call, .side = side, .draw = draw, .outputs = outputs, \
  .options = &own_options, .detail = detail, \
  .axes = {AXIS(128, 256), AXIS(16, 32, 64, 128), .method = AXIS(WF_VECTORIZE), .most_items = 32}, \
  .seeds = {{256, .thread_bytes = 64}, {128, .thread_bytes = 64}}, .rule = {{128, .thread_bytes = 64}}, \
  .pace = {.lives = 6, .tiles = 4, .small_tiles = 32, .thread_bytes = 128, .most_items = 32, .stages = true}

static const struct primitive segmented_scan = {.id = WF_PRIMITIVE_SEGMENTED_SCAN,
                                                .variant = "exclusive",
                                                .expected = segment_prefix,
                                                .help = help,
                                                .draws = 8,
                                                SEGMENTED};
REGISTER_PRIMITIVE(segmented_scan)

static const struct primitive segmented_reduce = {
    .id = WF_PRIMITIVE_SEGMENTED_REDUCE, .expected = segment_total, .draws = 14, SEGMENTED};
REGISTER_PRIMITIVE(segmented_reduce)
