/* random is timed on floats, Poisson counts and Bernoulli bytes, and tuned on uniform ones from one Philox
 * engine. */
#include "cli/values.h"
#include "primitives/primitive.h"
#include "primitives/random_peer.h"
#include <math.h>
#include <string.h>

enum { SEED = 777, MOST_ENGINES = 1 << 24, STRETCH_VALUES = 1024, SET_UPS = 5 };
enum { MCG_OFFSET = 127 }; /* the most engines fit in MCG31m1's period */

static const wf_distribution_kind distributions[] = {WF_UNIFORM,     WF_GAUSSIAN, WF_LOGNORMAL,
                                                     WF_EXPONENTIAL, WF_POISSON,  WF_BERNOULLI};

static wf_type type_of(struct stream stream) {
  return stream.distribution == WF_POISSON ? WF_U32 : stream.distribution == WF_BERNOULLI ? WF_U8 : WF_F32;
}

static struct stream completed(struct stream given) {
  return (struct stream){given.engine ? given.engine : WF_PHILOX4X32_10,
                         given.distribution ? given.distribution : WF_UNIFORM,
                         given.engines ? given.engines : 1, given.mean > 0 ? given.mean : 10};
}

static struct stream parse_stream(const char *engine, const char *distribution, const char *engines) {
  struct stream stream = {.engines = engines ? parse_count("--engines", engines, 1, MOST_ENGINES) : 0};
  for (wf_engine_kind kind = WF_PHILOX4X32_10; engine && kind <= WF_HIPRAND_MRG32K3A; ++kind)
    if (wf_engine_name(kind) && spells(engine, wf_engine_name(kind)))
      stream.engine = kind;
  if (engine && !stream.engine)
    die_of_usage("--engine is \"%.64s\"; it must be philox4x32_10, mrg32k3a, mcg31m1, mcg59, hiprand_xorwow, "
                 "hiprand_philox4x32_10 or hiprand_mrg32k3a",
                 engine);
  for (size_t i = 0; distribution && i < COUNT(distributions); ++i)
    if (spells(distribution, wf_distribution_name(distributions[i])))
      stream.distribution = distributions[i];
  if (distribution && !stream.distribution)
    die_of_usage("--distribution is \"%.64s\"; it must be uniform, gaussian, lognormal, exponential, "
                 "poisson or bernoulli",
                 distribution);
  return completed(stream);
}

static struct text distribution_text(struct stream stream) {
  const char *name = wf_distribution_name(stream.distribution);
  return stream.distribution == WF_POISSON ? text_of("%s of mean %.0f", name, stream.mean)
                                           : text_of("%s", name);
}

static struct text stream_text(struct stream stream) {
  return text_of("%s %s from %s engine%s", wf_engine_name(stream.engine), distribution_text(stream).chars,
                 count_text(stream.engines).chars, stream.engines == 1 ? "" : "s");
}

static bool is_vendors(struct stream stream) { return stream.engine >= WF_HIPRAND_XORWOW; }
static bool is_mcg(struct stream stream) { return stream.engine == WF_MCG31M1 || stream.engine == WF_MCG59; }

/* As a program would. */
static wf_status set_up(wf_queue *queue, struct stream stream, wf_engines **engines) {
  const uint64_t offset = is_vendors(stream) ? 0 : is_mcg(stream) ? MCG_OFFSET : UINT64_C(1) << 40;
  return wf_engines_create(queue, stream.engine, stream.engines, SEED, offset, engines);
}

/* Timed calls draw more than a program's offset allows, so these are 2^64 apart. The MCGs' periods have no
 * room for that, so theirs come from a function, which may make engines that overlap. */
static wf_status set_up_endless(wf_queue *queue, struct stream stream, wf_engines **engines) {
  if (is_vendors(stream) || stream.engines == 1)
    return set_up(queue, stream, engines);
  if (!is_mcg(stream))
    return wf_engines_create_wide(queue, stream.engine, 0, stream.engines, (uint64_t[]){SEED}, 1,
                                  (uint64_t[]){0, 1}, 2, engines);
  const struct text make = text_of("[](wf::item it) { return wf::%s(%d, %d * it.global_id(0)); }",
                                   wf_engine_name(stream.engine), SEED, MCG_OFFSET);
  return wf_engines_create_with(queue, stream.engine, stream.engines, WF_LAMBDA(make.chars), engines);
}

static double set_up_seconds(const struct rig *rig, struct stream stream) {
  double least = INFINITY;
  for (int i = 0; i < SET_UPS; ++i) {
    wf_engines *engines = NULL;
    double seconds = 0;
    require(wf_timer_start(rig->timer));
    require(set_up(rig->device->queue, stream, &engines));
    require(wf_timer_stop(rig->timer, &seconds));
    wf_engines_destroy(engines);
    least = fmin(least, seconds);
  }
  return least;
}

/* The engines last from call to call, as a program's do, and so does the stretch that was last expected. */
static struct {
  wf_queue *queue;
  wf_engines *engines;
  uint64_t first, count;
  char values[STRETCH_VALUES * sizeof(float)];
} kept;

static void forget(void) {
  wf_engines_destroy(kept.engines);
  memset(&kept, 0, sizeof kept);
}

static wf_status generate(wf_engines *engines, const struct problem *problem, void *out, size_t n,
                          const wf_options *options) {
  const struct stream stream = completed(problem->stream);
  const double a = stream.distribution == WF_POISSON     ? stream.mean
                   : stream.distribution == WF_BERNOULLI ? 0.25
                                                         : 0;
  return wf_generate(kept.queue, engines, WF_DISTRIBUTION(.kind = stream.distribution, .a = a, .b = a == 0),
                     problem->type, out, n, options);
}

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  (void)in;
  const struct stream stream = completed(problem->stream);
  kept.queue = queue;
  if (!kept.engines)
    TRY(set_up_endless(queue, stream, &kept.engines));
  return generate(kept.engines, problem, out, problem->n / stream.engines, options);
}

static wf_engines *engine_at(struct stream stream, uint64_t engine, uint64_t place) {
  wf_engines *one = NULL;
  if (is_vendors(stream)) {
    require(
        wf_engines_create_wide(kept.queue, stream.engine, engine, 1, (uint64_t[]){SEED}, 1, &place, 1, &one));
    return one;
  }
  require(wf_engines_create(kept.queue, stream.engine, 1, SEED, 0, &one));
  const uint64_t skipped[] = {is_mcg(stream) ? engine * MCG_OFFSET + place : place,
                              is_mcg(stream) ? 0 : engine};
  require(wf_engines_skip(kept.queue, one, skipped, COUNT(skipped)));
  return one;
}

/* From an engine that is set up at that very place, which is another way there than a work-item's jump. */
static void make_stretch(const struct problem *problem, uint64_t index) {
  const struct stream stream = completed(problem->stream);
  const uint64_t n = problem->n / stream.engines;
  const uint64_t engine = index / n;
  const uint64_t place = index % n / 2 * 2; /* the start of a pair */
  kept.first = engine * n + place;
  kept.count = n - place < STRETCH_VALUES ? n - place : STRETCH_VALUES;
  wf_engines *one = engine_at(stream, engine, place);
  void *values = NULL;
  require(wf_malloc(kept.queue, sizeof kept.values, &values));
  require(generate(one, problem, values, kept.count, NULL));
  require(wf_copy(kept.queue, kept.values, values, kept.count * wf_type_size(problem->type)));
  require(wf_free(kept.queue, values));
  wf_engines_destroy(one);
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)reference;
  if (index - kept.first >= kept.count)
    make_stretch(problem, index);
  return item_load(problem->type, kept.values + (index - kept.first) * wf_type_size(problem->type));
}

static const char help[] =
    "  --engine KIND    random: philox4x32_10 (default), mrg32k3a, mcg31m1, mcg59, hiprand_xorwow...\n"
    "  --engines N      random: how many engines share the items (default 1)\n"
    "  --distribution D random: uniform (default), gaussian, lognormal, exponential, poisson or bernoulli\n"
    "  --mean N         random: of Poisson values (default 10)\n";

static struct {
  const char *engine, *engines, *distribution, *mean;
  struct stream stream;
} given;

static void parse(const struct problem *common) {
  if (common)
    given.stream = parse_stream(given.engine, given.distribution, given.engines);
  else if (given.engine || given.engines || given.distribution || given.mean)
    die_of_usage("--engine, --engines, --distribution and --mean apply to random alone");
  if (given.mean && given.stream.distribution != WF_POISSON)
    die_of_usage("--mean applies to --distribution poisson alone");
  if (given.mean)
    given.stream.mean = (double)parse_count("--mean", given.mean, 1, GIB);
}

static void add_rows(struct problem_list *list, struct problem common) {
  common.stream = given.stream;
  common.type = type_of(given.stream);
  common.n = whole_multiple(common.n, given.stream.engines);
  add_problem(list, common);
}

static void draw(struct dice *dice, struct problem *problem) {
  problem->stream = completed((struct stream){one_in(dice, 4) ? WF_MRG32K3A : WF_PHILOX4X32_10, 0, 0, 0});
  problem->stream.distribution = ROLL_AMONG(dice, distributions);
  problem->stream.mean = (double)roll_size(dice, 0, 14);
  problem->type = problem->out_type = type_of(problem->stream);
}

/* A heading names the stream of rows that share one. */
static struct text detail(const struct problem *problem) {
  const struct stream stream = problem->stream;
  return problem->is_drawn ? text_of("%s %s", wf_engine_name(stream.engine), distribution_text(stream).chars)
                           : text_of("%s", "");
}

static struct text heading(const struct rig *rig) {
  return text_of("; %s, set up in %s", stream_text(given.stream).chars,
                 seconds_text(set_up_seconds(rig, given.stream)).chars);
}

static struct text json_detail(const struct problem *problem) { return stream_text(problem->stream); }

static const struct option_spec specs[] = {{"engine", .value = &given.engine},
                                           {"engines", .value = &given.engines},
                                           {"distribution", .value = &given.distribution},
                                           {"mean", .value = &given.mean},
                                           {NULL}};

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_RANDOM,
    .op = WF_SUM,
    .has_no_input = true,
    .call = call,
    .forget = forget,
    .expected = expected,
    .open_peer = random_peer_open,
    .run_peer = random_peer_run,
    .help = help,
    .options = &(const struct own_options){specs, parse, add_rows, heading},
    .detail = detail,
    .json_detail = json_detail,
    .draws = 7,
    .draw = draw,
    .axes = {.thread_bytes = AXIS(64, 128, 256, 512), .most_items = 128},
    .seeds = {{256, .thread_bytes = 128}, {128, .thread_bytes = 256}},
    .rule = {{128, .thread_bytes = 128}},
};
REGISTER_PRIMITIVE(primitive)
