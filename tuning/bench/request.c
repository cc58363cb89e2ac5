#include "bench/request.h"

#include "bench/own_options.h"
#include "measure/timing.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 100000 };

static const char help_on_types[] =
    "Usage: wavefold bench [PRIMITIVE...] [OPTION...]\n\n"
    "Checks Wavefold's own kernel, then times it beside a copy and the vendor's library (on the CPU, a\n"
    "plain C loop). With no primitive named: scan, reduce and adjacent_difference, and with no\n"
    "option that picks a call either, a standard comparison of their types, forms and sizes.\n\n"
    "  --type LIST      i8 ... u64, f32, f64, f16, bf16, or all; a struct, or structs (default i32,f32)\n"
    "  --size LIST      items (1000003, 1e6, 2^20), bytes of input (1GiB), or doubling ranges (2^10..2^20)\n"
    "  --config TEXT    fields that replace the table's, as in block_size=256,items_per_thread=8;\n"
    "                   several, parted by semicolons, give a row each\n"
    "  --op OP          sum, min, max, product, and, or, xor, subtract\n"
    "  --out-type TYPE  the output's type\n"
    "  --map NAME       a map such as argmax or dot, which has its own types and operator\n";
static const char help_on_arrays[] = "  --in-place       the output replaces the input\n"
                                     "  --offset N       start both arrays N items off alignment\n";
static const char help_on_timing[] =
    "  --draw N         N calls of every kind, drawn at random, and then the worst of them\n"
    "  --seed S         which calls --draw draws (default 1)\n"
    "  --samples N      timings of each rival, up to 255 (default 21; on the CPU 9)\n"
    "  --device N       the device's number (default 0)\n"
    "  --json           print JSON, which `wavefold report` reads\n\n"
    "Example:\n  wavefold bench scan --type f32,i64 --size 2^10..2^24\n";

static bool is_standard(const struct primitive *primitive) { return primitive->is_standard; }
static bool has_one_type(const struct primitive *primitive) { return only_type_of(primitive->id); }
static bool is_other(const struct primitive *primitive) {
  return !is_standard(primitive) && !has_one_type(primitive);
}

static void append_help(char **help, bool (*belongs)(const struct primitive *)) {
  for (const struct primitive *each = NULL; (each = next_primitive(each));)
    if (each->help && belongs(each))
      append_text(help, each->help);
}

static const char *whole_help(void) {
  static char *help;
  append_text(&help, help_on_types);
  append_help(&help, is_standard);
  append_text(&help, help_on_arrays);
  append_help(&help, is_other);
  append_help(&help, has_one_type);
  append_text(&help, help_on_timing);
  return help;
}

struct problem common_problem(const struct request *request, const struct primitive *primitive) {
  return (struct problem){primitive->id,
                          .out_type = request->out_type,
                          .op = request->op,
                          .offset = request->offset,
                          .variant = is_variant_given(primitive),
                          .in_place = request->in_place,
                          .map = request->map};
}

/* Own options learn of the first named primitive that takes them. */
static void parse_own_options(const struct request *request, const struct own_options *options) {
  for (size_t i = 0; i < request->primitives.count; ++i)
    if (request->primitives.primitives[i]->options == options) {
      const struct problem common = common_problem(request, request->primitives.primitives[i]);
      options->parse(&common);
      return;
    }
  options->parse(NULL);
}

/* One that takes no type runs on its own. */
static void settle_primitives(struct request *request, bool named, bool has_types) {
  struct primitive_list *list = &request->primitives;
  size_t kept = 0;
  for (size_t i = 0; i < list->count; ++i) {
    const struct primitive *primitive = list->primitives[i];
    const wf_type only_type = only_type_of(primitive->id);
    const bool is_given_its_own = request->types.count == 1 && request->types.types[0] == only_type;
    if (named && only_type && (request->op || request->out_type || (has_types && !is_given_its_own)))
      die_of_usage("%s is timed on types of its own; leave out --type, --op and --out-type",
                   wf_primitive_name(primitive->id));
    if (named || primitive->is_standard || request->draws > 0)
      list->primitives[kept++] = primitive;
  }
  list->count = kept;
}

static void parse_configs(const char *given, struct config_list *list) {
  for (const char *text = given; list->count == 0 || *text; text += *text == ';') {
    if (list->count == MAX_CONFIGS)
      die_of_usage("--config gives more than the limit of %d configs", MAX_CONFIGS);
    const size_t length = strcspn(text, ";");
    char *one = memcpy(allocate(length + 1, 1), text, length);
    wf_config *config = &list->configs[list->count++];
    config->struct_size = sizeof *config;
    const wf_status status = wf_config_parse(one, config);
    free(one);
    if (status != WF_OK)
      die_of_usage("--config: %s", wf_last_error());
    if (config->use_vendor)
      die_of_usage(
          "--config: use_vendor does not apply, since the vendor's kernel is timed beside every row");
    text += length;
  }
}

static const struct map *parse_map(const char *given) {
  struct text known = {{0}};
  for (size_t i = 0; map_at(i); ++i) {
    if (spells(given, map_at(i)->name))
      return map_at(i);
    list_name(&known, map_at(i)->name);
  }
  die_of_usage("--map is \"%.64s\"; it must be one of %s", given, known.chars);
}

static void add_bench_type(struct type_list *list, const char *word) {
  if (strcmp(word, "structs") == 0) {
    for (size_t i = 0; record_at(i); ++i)
      add_type(list, record_at(i)->type);
  } else if (find_record(word)) {
    add_type(list, find_record(word));
  } else if (strcmp(word, "all") != 0 && !find_type(word)) {
    struct text known = {{0}};
    for (size_t i = 0; record_at(i); ++i)
      list_name(&known, wf_type_name(record_at(i)->type));
    die_of_usage("--type is \"%.64s\"; it must be one of i8 to u64, f32, f64, f16, bf16, all, %s, or structs",
                 word, known.chars);
  } else {
    add_built_in_types(list, word);
  }
}

static void check_user_code(const struct request *request, bool has_types) {
  if (request->map && (has_types || request->op || request->out_type))
    die_of_usage("--map has its own types and operator, and takes no --type, --op or --out-type");
  for (size_t i = 0; request->map && i < request->primitives.count; ++i)
    if (!request->primitives.primitives[i]->combines)
      die_of_usage(
          "--map applies to scans and reductions; name some, as in `wavefold bench reduce --map dot`");
  for (size_t i = 0; i < request->types.count; ++i)
    if (record_of(request->types.types[i]) && (request->op || request->out_type))
      die_of_usage("%s has its own operator, and takes no --op or --out-type",
                   wf_type_name(request->types.types[i]));
}

struct request parse_request(int argc, char **argv) {
  struct request request = {.seed = 1};
  struct {
    const char *type, *size, *config, *op, *out_type, *map, *offset, *draw, *seed, *samples, *device;
  } given = {NULL};
  const struct option_spec specs[] = {
      {"type", .value = &given.type},         {"size", .value = &given.size},
      {"config", .value = &given.config},     {"op", .value = &given.op},
      {"out-type", .value = &given.out_type}, {"map", .value = &given.map},
      {"offset", .value = &given.offset},     {"draw", .value = &given.draw},
      {"seed", .value = &given.seed},         {"samples", .value = &given.samples},
      {"device", .value = &given.device},     {"in-place", .flag = &request.in_place},
      {"json", .flag = &request.json},        {NULL}};
  const struct operands operands = parse_options(argc, argv, with_own_options(specs), whole_help());
  request.primitives = parse_primitives(operands);
  request.types = parse_types(given.type ? given.type : "i32,f32", add_bench_type);
  if (given.size)
    request.sizes = parse_sizes(given.size);
  parse_configs(given.config ? given.config : "", &request.configs);
  request.op = given.op ? parse_op(given.op) : 0;
  request.out_type = given.out_type ? parse_type("--out-type", given.out_type) : 0;
  request.offset = given.offset ? parse_count("--offset", given.offset, 0, MIB) : 0;
  request.samples = given.samples ? (unsigned)parse_count("--samples", given.samples, 1, MAX_SAMPLES) : 0;
  request.map = given.map ? parse_map(given.map) : NULL;
  request.draws = given.draw ? parse_count("--draw", given.draw, 1, MOST_DRAWS) : 0;
  request.seed = given.seed ? parse_count("--seed", given.seed, 0, UINT32_MAX) : request.seed;
  request.device = parse_device(given.device);
  settle_primitives(&request, operands.count > 0, given.type != NULL);
  check_user_code(&request, given.type != NULL);
  const bool has_variant = check_variants(request.primitives);
  for (const struct primitive *each = NULL; (each = next_primitive(each));)
    if (each->options)
      parse_own_options(&request, each->options);
  const bool picks_calls = given.type || given.size || given.config || given.op || given.out_type ||
                           given.map || given.offset || has_variant || request.in_place;
  if (given.draw && (picks_calls || is_any_own_option_given()))
    die_of_usage(
        "--draw picks the calls itself; it takes primitives, --seed, --samples, --device and --json");
  if (given.seed && !given.draw)
    die_of_usage("--seed applies to --draw alone");
  request.is_bare = operands.count == 0 && !picks_calls;
  return request;
}
