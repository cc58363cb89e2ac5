/* The scan and reduction of columns are tuned on one segment, of rows of 64 items. Items that make no whole
 * segment are left out. */
#include "cli/values.h"
#include "primitives/primitive.h"

static uint64_t width_of(const struct problem *problem) {
  const uint64_t wanted = problem->width ? problem->width : 64;
  return wanted < problem->n ? wanted : problem->n;
}

/* The rows of a segment. */
static uint64_t height_of(const struct problem *problem) {
  const uint64_t rows = problem->n / width_of(problem);
  return problem->segment_items && problem->segment_items < rows ? problem->segment_items : rows;
}

static uint64_t segments_of(const struct problem *problem) {
  return problem->n / (width_of(problem) * height_of(problem));
}

static bool scans(const struct problem *problem) { return problem->primitive == WF_PRIMITIVE_COLUMN_SCAN; }

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  wf_options own = *options;
  own.width = options->prepare_only ? 2 : width_of(problem);
  const uint64_t count = options->prepare_only ? 0 : segments_of(problem);
  return (!scans(problem)    ? wf_segmented_reduce
          : problem->variant ? wf_segmented_exclusive_scan
                             : wf_segmented_inclusive_scan)(queue, problem->type, problem->op, in, out,
                                                            count * height_of(problem),
                                                            WF_SEGMENTS(.count = count), &own);
}

static struct outputs outputs(const struct problem *problem) {
  const uint64_t count = segments_of(problem) * width_of(problem) * (scans(problem) ? height_of(problem) : 1);
  return (struct outputs){count, .room = count};
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const uint64_t width = width_of(problem);
  const uint64_t height = height_of(problem);
  const uint64_t row = index / width;
  const uint64_t first_row = scans(problem) ? row - row % height : row * height;
  return reference_total(reference, first_row * width + index % width,
                         scans(problem) ? row - first_row + !problem->variant : height);
}

static struct text detail(const struct problem *problem) {
  return text_of("%s x %s x %s", count_text(segments_of(problem)).chars, count_text(height_of(problem)).chars,
                 count_text(width_of(problem)).chars);
}

static struct {
  const char *width, *height;
  struct size_list widths, heights;
} given = {.widths.count = 1, .heights.count = 1};

static void parse(const struct problem *common) {
  if ((given.width || given.height) && !common)
    die_of_usage("--width and --height apply to column_scan and column_reduce alone");
  if (given.width)
    given.widths = parse_counts("--width", given.width, UINT64_C(1) << 40);
  if (given.height)
    given.heights = parse_counts("--height", given.height, UINT64_C(1) << 40);
}

static void add_rows(struct problem_list *list, struct problem common) {
  for (size_t i = 0; i < given.widths.count * given.heights.count; ++i) {
    struct problem shaped = common;
    shaped.width = given.widths.sizes[i / given.heights.count].amount;
    shaped.segment_items = given.heights.sizes[i % given.heights.count].amount;
    if (shaped.width == 1)
      die_of_usage("--width is 1, which is a plain or segmented call; give 2 or more");
    shaped.n = whole_multiple(shaped.n, width_of(&shaped) * height_of(&shaped));
    add_problem(list, shaped);
  }
}

static const struct option_spec specs[] = {
    {"width", .value = &given.width}, {"height", .value = &given.height}, {NULL}};
static const struct own_options own_options = {specs, parse, .add_rows = add_rows};

#define BY_COLUMNS \
  .op = WF_SUM, .combines = true, .call = call, .stride = width_of, .outputs = outputs, \
  .expected = expected, .options = &own_options, .detail = detail, \
  .axes = {AXIS(128, 256, 512), AXIS(32, 64, 128, 256), .most_items = 64}

static const struct primitive column_scan = {
    .id = WF_PRIMITIVE_COLUMN_SCAN,
    .variant = "exclusive",
    .help = "  --width LIST     column_scan, column_reduce: items in a row (default: 64)\n"
            "  --height LIST    column_scan, column_reduce: rows in a segment (default: all)\n",
    BY_COLUMNS,
};
REGISTER_PRIMITIVE(column_scan)

static const struct primitive column_reduce = {.id = WF_PRIMITIVE_COLUMN_REDUCE, BY_COLUMNS};
REGISTER_PRIMITIVE(column_reduce)
