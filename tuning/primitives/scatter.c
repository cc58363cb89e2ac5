/* Exact sums, scatters and histograms. The last two are tuned on few bins, where a block's shape matters
 * most. benchmarks/scatter.hip times the other cases. */
#include "measure/side_arrays.h"
#include "primitives/primitive.h"
#include <math.h>

enum { BINS = 256, ITEMS_A_CELL = 8 };

/* Every input is a whole number of these, and their sums fit 128 bits. */
enum { UNIT_EXPONENT = -66 };

static uint32_t random_bin(uint64_t index) { return scramble(~index) % BINS; }
static uint32_t cell_of(uint64_t index) { return index / ITEMS_A_CELL % BINS; }

static struct side_pattern make_indices(const struct problem *problem) {
  uint32_t *indices = allocate(PERIOD, sizeof *indices);
  for (uint64_t i = 0; i < PERIOD; ++i)
    indices[i] = random_bin(i);
  return (struct side_pattern){problem->n * sizeof *indices, indices, PERIOD * sizeof *indices};
}

static wf_status sum(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                     const wf_options *options) {
  return wf_reduce(queue, problem->type, WF_EXACT_SUM, in, out, problem->n, options);
}

/* Bins span the inputs, in steps that are powers of two. */
static double reach_of(wf_type type) {
  return is_float(type) ? 0x1p-5 : ldexp(1, 8 * (int)wf_type_size(type));
}

/* It counts in an integer of the type's size, and those bits stand for the outputs. */
static wf_status count(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                       const wf_options *options) {
  static const wf_type by_size[] = {[1] = WF_U8, [2] = WF_U16, [4] = WF_U32, [8] = WF_U64};
  return wf_histogram(
      queue, problem->type, by_size[wf_type_size(problem->type)], in, NULL, problem->n,
      WF_BINS(.count = BINS, .low = -reach_of(problem->type), .high = reach_of(problem->type)), out,
      WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only));
}

static wf_status scatter(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                         const wf_options *options) {
  const void *indices = in; /* which prepare_only does not read */
  if (!options->prepare_only)
    TRY(side_input(queue, problem, make_indices, &indices));
  return wf_scatter_reduce(queue, problem->type, problem->op, WF_U32, indices, in, problem->n, out, BINS,
                           options);
}

static wf_status emit(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  const uint32_t items_a_cell = ITEMS_A_CELL;
  const uint32_t last_bin = BINS - 1;
  return wf_parallel_scatter(queue, WF_RANGE(.dimensions = 1, .global = {problem->n}),
                             WF_FUNCTION("[](wf::item it, wf::emitter<float> emit, const float *x, uint32_t "
                                         "items_a_cell, uint32_t last_bin) {"
                                         "  const uint32_t cell = uint32_t(it.global_id(0)) / items_a_cell;"
                                         "  emit(cell & last_bin, x[it.global_id(0)]);"
                                         "}",
                                         WF_ARG(in), WF_ARG(items_a_cell), WF_ARG(last_bin)),
                             WF_F32, WF_SUM, out, BINS,
                             WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only));
}

/* A narrower type rounds it again, which an odd last bit makes harmless. */
static double to_real(__int128 units, wf_type type) {
  unsigned __int128 size = units < 0 ? -units : units;
  int exponent = UNIT_EXPONENT;
  for (; type != WF_F64 && size >> 53; ++exponent)
    size = size >> 1 | (size & 1);
  return ldexp(units < 0 ? -(double)size : (double)size, exponent);
}

/* Inputs and bins both repeat after `period` items. With no `bin_of`, there is one bin. */
static item sum_of_bin(const struct reference *reference, const struct problem *problem,
                       uint32_t (*bin_of)(uint64_t), uint64_t period, uint64_t bin) {
  __int128 units = 0;
  item sum = {0};
  for (uint64_t i = 0; i < period && i < problem->n; ++i) {
    if (bin_of && bin_of(i) != bin)
      continue;
    const uint64_t times = (problem->n - i - 1) / period + 1;
    if (is_float(problem->type))
      units += (__int128)ldexp(reference_input(reference, i).real, -UNIT_EXPONENT) * times;
    else
      sum.integer += reference_input(reference, i).integer * times;
  }
  return is_float(problem->type) ? (item){.real = to_real(units, problem->type)}
                                 : item_load(problem->type, sum.bytes);
}

static item summed(const struct reference *reference, const struct problem *problem, uint64_t index) {
  return sum_of_bin(reference, problem, NULL, PERIOD, index);
}

static item counted(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const double step = 2 * reach_of(problem->type) / BINS;
  const double low = (double)index * step - reach_of(problem->type);
  uint64_t total = 0;
  for (uint64_t i = 0; i < PERIOD && i < problem->n; ++i) {
    const double x = item_convert(reference_input(reference, i), problem->type, WF_F64).real;
    if (x >= low && (x < low + step || index == BINS - 1))
      total += (problem->n - i - 1) / PERIOD + 1;
  }
  return item_load(problem->type, &total);
}

static item scattered(const struct reference *reference, const struct problem *problem, uint64_t index) {
  return sum_of_bin(reference, problem, random_bin, PERIOD, index);
}

static item emitted(const struct reference *reference, const struct problem *problem, uint64_t index) {
  return sum_of_bin(reference, problem, cell_of, (uint64_t)2 * PERIOD, index);
}

static struct outputs outputs(const struct problem *problem) {
  const bool has_indices = problem->primitive == WF_PRIMITIVE_SCATTER;
  const uint64_t bins = problem->primitive == WF_PRIMITIVE_EXACT_SUM ? 1 : BINS;
  return (struct outputs){bins, bins, has_indices ? problem->n * sizeof(uint32_t) : 0};
}

static void parse(const struct problem *common) {
  if (common && ((common->op && common->op != WF_SUM) || common->map || common->in_place ||
                 record_of(common->type) || (common->out_type && common->out_type != common->type)))
    die_of_usage("exact sums, scatters and histograms are timed on plain sums of one built-in type; "
                 "benchmarks/scatter.hip times more");
}

static const struct option_spec no_specs[] = {{NULL}};
static const struct own_options only_sums = {no_specs, parse, .add_rows = add_problem};

static const struct primitive exact_sum = {
    .id = WF_PRIMITIVE_EXACT_SUM,
    .op = WF_SUM,
    .call = sum,
    .outputs = outputs,
    .expected = summed,
    .options = &only_sums,
    .axes = {AXIS(128, 256, 512), AXIS(32, 64, 128), .most_items = 32},
};
REGISTER_PRIMITIVE(exact_sum)

static const struct primitive histogram = {
    .id = WF_PRIMITIVE_HISTOGRAM,
    .op = WF_SUM,
    .call = count,
    .outputs = outputs,
    .expected = counted,
    .options = &only_sums,
    .axes = {AXIS(128, 256, 512), AXIS(32, 64, 128), .most_items = 32},
};
REGISTER_PRIMITIVE(histogram)

static const struct primitive of_array = {
    .id = WF_PRIMITIVE_SCATTER,
    .op = WF_SUM,
    .call = scatter,
    .outputs = outputs,
    .expected = scattered,
    .options = &only_sums,
    .axes = {AXIS(256, 512, 1024), AXIS(16, 32, 64), .most_items = 16},
};
REGISTER_PRIMITIVE(of_array)

static const struct primitive of_body = {
    .id = WF_PRIMITIVE_PARALLEL_SCATTER,
    .op = WF_SUM,
    .call = emit,
    .outputs = outputs,
    .expected = emitted,
    .options = &only_sums,
    .axes = {AXIS(256, 512, 1024), .thread_bytes = AXIS(16, 32, 64, 128)},
};
REGISTER_PRIMITIVE(of_body)
