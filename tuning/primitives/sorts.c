/* The sorts are tuned on random keys, pairs with u32 values, and segments of mixed lengths. Their values or
 * offsets go after the keys, and values or indices after the outputs. */
#include "cli/values.h"
#include "measure/segments.h"
#include "measure/side_arrays.h"
#include "measure/sort_keys.h"
#include "primitives/primitive.h"
#include <string.h>

enum { TOP = 100 };

static size_t padded(size_t bytes) {
  return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static void *after_keys(const struct problem *problem, const void *keys, uint64_t count) {
  char *end = (char *)keys + count * wf_type_size(problem->type);
  return end + -(uintptr_t)end % sizeof(uint64_t);
}

static struct side_pattern with_room_for(const struct problem *problem, size_t more_bytes) {
  const size_t bytes = padded(input_bytes(problem)) + more_bytes;
  return (struct side_pattern){bytes, allocate(bytes, 1), bytes};
}

static item key_at(const struct problem *problem, uint64_t rank, uint64_t count) {
  const uint64_t key = ranked_key(problem->type, rank, count);
  return item_load(problem->type, &key);
}

/* `prepare_only` reads no key, so any array serves it. */
static wf_status keys_for(wf_queue *queue, const struct problem *problem, const wf_options *options,
                          side_maker *make, const void **keys) {
  return options->prepare_only ? WF_OK : side_input(queue, problem, make, keys);
}

/* ---- Whole arrays. */

static struct side_pattern make_keys(const struct problem *problem) {
  const struct side_pattern side = with_room_for(problem, 0);
  shuffled_keys(problem->type, problem->n, side.pattern);
  return side;
}

static struct side_pattern make_pairs(const struct problem *problem) {
  const struct side_pattern side = with_room_for(problem, problem->n * sizeof(uint32_t));
  shuffled_keys(problem->type, problem->n, side.pattern);
  uint32_t *values = after_keys(problem, side.pattern, problem->n);
  for (uint64_t i = 0; i < problem->n; ++i)
    values[i] = (uint32_t)i;
  return side;
}

/* Of each two neighbouring ranks, either may go to the first half. */
static struct side_pattern make_halves(const struct problem *problem) {
  const struct side_pattern side = with_room_for(problem, 0);
  const uint64_t half = problem->n / 2;
  const size_t size = wf_type_size(problem->type);
  for (uint64_t rank = 0; rank < problem->n; ++rank) {
    const bool is_second = rank / 2 == half || (rank ^ scramble(rank / 2)) % 2;
    const uint64_t key = ranked_key(problem->type, rank, problem->n);
    memcpy((char *)side.pattern + (is_second * half + rank / 2) * size, &key, size);
  }
  return side;
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)reference;
  return key_at(problem, index, problem->n);
}

static wf_status call_sort(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                           const wf_options *options) {
  TRY(keys_for(queue, problem, options, make_keys, &in));
  if (problem->primitive == WF_PRIMITIVE_SORT)
    return wf_sort(queue, problem->type, WF_ASCENDING, in, out, problem->n, options);
  return wf_sort_by(queue, problem->type, &(wf_function){.lambda = "[](auto a, auto b) { return a < b; }"},
                    in, out, problem->n, options);
}

static wf_status call_pairs(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                            const wf_options *options) {
  TRY(keys_for(queue, problem, options, make_pairs, &in));
  return wf_sort_pairs(queue, problem->type, WF_U32, WF_ASCENDING, in, out,
                       after_keys(problem, in, options->prepare_only ? 0 : problem->n),
                       after_keys(problem, out, problem->n), problem->n, options);
}

static struct outputs pair_outputs(const struct problem *problem) {
  const uint64_t value_bytes = problem->n * sizeof(uint32_t);
  return (struct outputs){problem->n, problem->n + (value_bytes + 16) / wf_type_size(problem->type),
                          2 * value_bytes};
}

static wf_status call_merge(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                            const wf_options *options) {
  const uint64_t half = problem->n / 2;
  TRY(keys_for(queue, problem, options, make_halves, &in));
  return wf_merge(queue, problem->type, 0, WF_ASCENDING, in, NULL, half,
                  (const char *)in + half * wf_type_size(problem->type), NULL, problem->n - half, out, NULL,
                  options);
}

/* ---- Segments. */

static struct side_pattern make_segments(const struct problem *problem) {
  const uint64_t count = segment_count(problem);
  const struct side_pattern side = with_room_for(problem, (count + 1) * sizeof(uint64_t));
  uint64_t *offsets = after_keys(problem, side.pattern, problem->n);
  for (uint64_t i = 0; i < count; ++i) {
    offsets[i + 1] = segment_start(problem, i + 1);
    shuffled_keys(problem->type, offsets[i + 1] - offsets[i],
                  (char *)side.pattern + offsets[i] * wf_type_size(problem->type));
  }
  return side;
}

static wf_status call_segments(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                               const wf_options *options) {
  TRY(keys_for(queue, problem, options, make_segments, &in));
  const wf_segments segments =
      options->prepare_only
          ? *WF_SEGMENTS(.count = 1)
          : *WF_SEGMENTS(.count = segment_count(problem), .offsets = after_keys(problem, in, problem->n),
                         .offset_type = WF_U64);
  return wf_segmented_sort(queue, problem->type, 0, WF_ASCENDING, in, out, NULL, NULL, problem->n, &segments,
                           options);
}

static item expected_in_segment(const struct reference *reference, const struct problem *problem,
                                uint64_t index) {
  (void)reference;
  const uint64_t segment = segment_holding(problem, index);
  const uint64_t start = segment_start(problem, segment);
  return key_at(problem, index - start, segment_start(problem, segment + 1) - start);
}

/* ---- Top-k, of a whole array or of rows. */

static uint64_t row_of(const struct problem *problem) {
  return problem->as_rows && problem->segment_items < problem->n ? problem->segment_items : problem->n;
}

static uint64_t k_of(const struct problem *problem) { return row_of(problem) < TOP ? row_of(problem) : TOP; }

static struct outputs top_outputs(const struct problem *problem) {
  const uint64_t count = problem->n / row_of(problem) * k_of(problem);
  return (struct outputs){count, count + (count + 2) * sizeof(uint64_t) / wf_type_size(problem->type),
                          count * sizeof(uint64_t)};
}

static wf_status call_top(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                          const wf_options *options) {
  TRY(keys_for(queue, problem, options, problem->as_rows ? make_segments : make_keys, &in));
  return wf_top_k(queue, problem->type, WF_ASCENDING, in, out,
                  after_keys(problem, out, top_outputs(problem).count), problem->n, k_of(problem),
                  WF_SEGMENTS(.count = problem->n / row_of(problem)), options);
}

static item expected_top(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)reference;
  return key_at(problem, index % k_of(problem), row_of(problem));
}

/* ---- The benchmark's rows. */

static struct {
  const char *length;
  struct size_list lengths;
} given;

static void parse(const struct problem *common) {
  if (common && (common->op || common->out_type || common->in_place || common->map))
    die_of_usage("the sorts take no --op, --out-type, --map or --in-place");
  if (given.length && !common)
    die_of_usage("--length applies to segmented_sort and top_k alone");
  if (given.length)
    given.lengths = parse_counts("--length", given.length, UINT64_C(1) << 40);
}

static void add_rows(struct problem_list *list, struct problem common) {
  const bool has_lengths =
      common.primitive == WF_PRIMITIVE_SEGMENTED_SORT || common.primitive == WF_PRIMITIVE_TOP_K;
  if (record_of(common.type))
    die_of_usage("the sorts need a built-in type, since these structs have no order");
  if (!given.length || !has_lengths)
    add_problem(list, common);
  for (size_t i = 0; has_lengths && i < given.lengths.count; ++i) {
    struct problem cut = common;
    cut.segment_items = given.lengths.sizes[i].amount;
    cut.as_rows = common.primitive == WF_PRIMITIVE_TOP_K;
    cut.n = cut.as_rows ? whole_multiple(cut.n, cut.segment_items) : cut.n;
    add_problem(list, cut);
  }
}

static struct text detail(const struct problem *problem) {
  if (problem->primitive == WF_PRIMITIVE_TOP_K)
    return text_of("%u of %s", (unsigned)k_of(problem), count_text(row_of(problem)).chars);
  return problem->segment_items ? text_of("of %s", count_text(problem->segment_items).chars) : text_of("mix");
}

static const char help[] =
    "  --length LIST    segmented_sort, top_k: items in a segment or row (default: a mix; one row)\n";
static const struct option_spec specs[] = {{"length", .value = &given.length}, {NULL}};
static const struct own_options own_options = {specs, parse, .add_rows = add_rows};

#define ANY_SORT .op = WF_SUM, .only_moves = true, .options = &own_options
#define IN_TILES ANY_SORT, .axes = {AXIS(128, 256, 512), AXIS(16, 32, 48, 64, 96, 128), .most_items = 32}
/* Long sorts gain from tiles so large that a block has a compute unit to itself. */
#define RADIX_SORT \
  ANY_SORT, .expected = expected, .vendors_above = 1 << 20, \
            .axes = {AXIS(256, 512), AXIS(16, 32, 64, 96, 128, 176, 208, 256), .most_items = 64}, \
            .seeds = {{256, 32}, {256, 176}, {512, 128}, {512, 256}}
#define MERGING \
  ANY_SORT, .expected = expected, \
            .axes = {AXIS(128, 256, 512), AXIS(28, 44, 60, 76, 92, 120), .most_items = 32}

static const struct primitive sort = {WF_PRIMITIVE_SORT, .call = call_sort, RADIX_SORT};
REGISTER_PRIMITIVE(sort)

static const struct primitive sort_pairs = {WF_PRIMITIVE_SORT_PAIRS, .call = call_pairs,
                                            .outputs = pair_outputs, RADIX_SORT};
REGISTER_PRIMITIVE(sort_pairs)

static const struct primitive segmented_sort = {WF_PRIMITIVE_SEGMENTED_SORT,
                                                .call = call_segments,
                                                .expected = expected_in_segment,
                                                .help = help,
                                                .detail = detail,
                                                IN_TILES};
REGISTER_PRIMITIVE(segmented_sort)

static const struct primitive top_k = {WF_PRIMITIVE_TOP_K,       .call = call_top, .outputs = top_outputs,
                                       .expected = expected_top, .detail = detail, IN_TILES};
REGISTER_PRIMITIVE(top_k)

static const struct primitive merge = {WF_PRIMITIVE_MERGE, .call = call_merge, MERGING};
REGISTER_PRIMITIVE(merge)

static const struct primitive sort_by = {WF_PRIMITIVE_SORT_BY, .call = call_sort, MERGING};
REGISTER_PRIMITIVE(sort_by)
