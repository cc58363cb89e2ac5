/* `wavefold bench`: a row for each primitive, type and size, checked and then timed. */
#include "cli/json.h"
#include "cli/values.h"
#include "commands.h"
#include "measure/check.h"
#include "measure/timing.h"
#include "primitives/primitive.h"
#include "primitives/random.h"
#include "table/entries.h"
#include <string.h>

static const char help[] =
    "Usage: wavefold bench [PRIMITIVE...] [OPTION...]\n\n"
    "Checks Wavefold's own kernel, then times it beside a copy and the vendor's library (on the CPU, a\n"
    "plain C loop). With no primitive named: scan, reduce and adjacent_difference.\n\n"
    "  --type LIST      i8 ... u64, f32, f64, f16, bf16, or all (default i32,f32)\n"
    "  --size LIST      items (1000003, 1e6, 2^20), bytes of input (1GiB), or doubling ranges (2^10..2^20)\n"
    "  --config TEXT    fields that replace the table's, as in block_size=256,items_per_thread=8\n"
    "  --op OP          sum, min, max, product, and, or, xor, subtract\n"
    "  --out-type TYPE  the output's type\n"
    "  --exclusive      the exclusive scan\n"
    "  --right          the adjacent difference to the right\n"
    "  --in-place       the output replaces the input\n"
    "  --offset N       start both arrays N items off alignment\n"
    "  --engine KIND    random: philox4x32_10 (default), mrg32k3a, mcg31m1, mcg59, hiprand_xorwow...\n"
    "  --engines N      random: how many engines share the items (default 1)\n"
    "  --distribution D random: uniform (default), gaussian, lognormal or exponential\n"
    "  --samples N      timings of each rival, up to 255 (default 21; on the CPU 9)\n"
    "  --device N       the device's number (default 0)\n"
    "  --json           print JSON, which `wavefold report` reads\n\n"
    "Example:\n  wavefold bench scan --type f32,i64 --size 2^10..2^24\n";

struct request {
  struct primitive_list primitives;
  struct type_list types;
  struct size_list sizes; /* none: the device's default */
  wf_config config;
  wf_op op;         /* 0: the primitive's */
  wf_type out_type; /* 0: the input's */
  uint64_t offset;
  struct stream stream; /* all zero unless random is named */
  unsigned samples;     /* 0: the device's default */
  int device;
  bool exclusive, right, in_place, json;
};

enum { OURS, COPY, PEER, RIVALS };

struct row {
  struct problem problem;
  wf_config config;
  const wf_table *table; /* NULL: --config stood alone */
  wf_call_report report;
  const char *peer; /* NULL: none serves this call */
  struct timing timings[RIVALS];
};

static void require_variant(const struct request *request, bool given, const char *name) {
  for (size_t i = 0; i < request->primitives.count; ++i) {
    const char *variant = request->primitives.primitives[i]->variant;
    if (variant && strcmp(variant, name) == 0)
      return;
  }
  if (given)
    die_of_usage("--%s applies to none of the primitives named", name);
}

/* One that takes no type runs only where it is named, and then on its own type. */
static void settle_primitives(struct request *request, bool named, bool has_types) {
  struct primitive_list *list = &request->primitives;
  size_t kept = 0;
  for (size_t i = 0; i < list->count; ++i) {
    const struct primitive *primitive = list->primitives[i];
    const bool is_given_its_own = request->types.count == 1 && takes_type(primitive, request->types.types[0]);
    if (named && primitive->only_type &&
        (request->op || request->out_type || (has_types && !is_given_its_own)))
      die_of_usage("%s is timed on %s alone, and takes no --op or --out-type",
                   wf_primitive_name(primitive->id), wf_type_name(primitive->only_type));
    if (named || !primitive->only_type)
      list->primitives[kept++] = primitive;
  }
  list->count = kept;
}

static struct request parse_request(int argc, char **argv) {
  struct request request = {.config.struct_size = sizeof request.config};
  struct {
    const char *type, *size, *config, *op, *out_type, *offset, *samples, *device, *engine, *engines,
        *distribution;
  } given = {.offset = "0"};
  const struct option_spec specs[] = {{"type", .value = &given.type},
                                      {"size", .value = &given.size},
                                      {"config", .value = &given.config},
                                      {"op", .value = &given.op},
                                      {"out-type", .value = &given.out_type},
                                      {"offset", .value = &given.offset},
                                      {"engine", .value = &given.engine},
                                      {"engines", .value = &given.engines},
                                      {"distribution", .value = &given.distribution},
                                      {"samples", .value = &given.samples},
                                      {"device", .value = &given.device},
                                      {"exclusive", .flag = &request.exclusive},
                                      {"right", .flag = &request.right},
                                      {"in-place", .flag = &request.in_place},
                                      {"json", .flag = &request.json},
                                      {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  request.primitives = parse_primitives(operands);
  request.types = parse_types(given.type ? given.type : "i32,f32");
  if (given.size)
    request.sizes = parse_sizes(given.size);
  if (given.config && wf_config_parse(given.config, &request.config) != WF_OK)
    die_of_usage("--config: %s", wf_last_error());
  if (request.config.use_vendor)
    die_of_usage("--config: use_vendor does not apply, since the vendor's kernel is timed beside every row");
  request.op = given.op ? parse_op(given.op) : 0;
  request.out_type = given.out_type ? parse_type("--out-type", given.out_type) : 0;
  request.offset = parse_count("--offset", given.offset, 0, MIB);
  request.samples = given.samples ? (unsigned)parse_count("--samples", given.samples, 1, MAX_SAMPLES) : 0;
  request.device = parse_device(given.device);
  settle_primitives(&request, operands.count > 0, given.type != NULL);
  for (size_t i = 0; i < request.primitives.count; ++i)
    if (request.primitives.primitives[i]->id == WF_PRIMITIVE_RANDOM)
      request.stream = parse_stream(given.engine, given.distribution, given.engines);
  if (!request.stream.engine && (given.engine || given.engines || given.distribution))
    die_of_usage("--engine, --engines and --distribution apply to random alone");
  require_variant(&request, request.exclusive, "exclusive");
  require_variant(&request, request.right, "right");
  return request;
}

static struct problem problem_for(const struct request *request, const struct primitive *primitive,
                                  wf_type type, struct size size) {
  const char *variant = primitive->variant ? primitive->variant : "";
  const bool is_random = primitive->id == WF_PRIMITIVE_RANDOM;
  const uint64_t shares = is_random ? request->stream.engines : 1;
  const uint64_t share = items_in(size, type) / shares;
  return (struct problem){
      .primitive = primitive->id,
      .type = type,
      .out_type = request->out_type ? request->out_type : type,
      .op = request->op ? request->op : primitive->op,
      .n = (share ? share : 1) * shares,
      .offset = request->offset,
      .variant = (request->exclusive && strcmp(variant, "exclusive") == 0) ||
                 (request->right && strcmp(variant, "right") == 0),
      .in_place = request->in_place,
      .stream = is_random ? request->stream : (struct stream){0},
  };
}

static struct text name_of(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  return text_of("%s%s%s", wf_primitive_name(primitive->id), problem->variant ? " " : "",
                 problem->variant ? primitive->variant : "");
}

static struct text types_of(const struct problem *problem) {
  const bool converts = problem->type != problem->out_type;
  return text_of("%s%s%s", wf_type_name(problem->type), converts ? ">" : "",
                 converts ? wf_type_name(problem->out_type) : "");
}

static void require_right(bool right, const struct problem *problem, const char *who) {
  if (!right)
    die("%s of %s, n = %s: %s gives a wrong result, so nothing was timed", name_of(problem).chars,
        types_of(problem).chars, count_text(problem->n).chars, who);
}

/* One real call says which config the library takes: the table's, with any fields of --config over it. */
static void find_config(struct rig *rig, const wf_config *given, struct row *row) {
  row->report.struct_size = sizeof row->report;
  row->config.struct_size = sizeof row->config;
  require(rig_run(rig, &(struct rival){RIVAL_LIBRARY, *given}, 0));
  require(wf_queue_last_call(rig->device->queue, &row->report, &row->config));
  row->table = row->report.table;
  row->config.use_vendor = 0;
}

static struct row measure_row(struct rig *rig, const struct request *request, const struct problem *problem) {
  struct row row = {.problem = *problem};
  require(rig_load(rig, problem));
  find_config(rig, &request->config, &row);
  struct rival rivals[RIVALS] = {[OURS] = {RIVAL_LIBRARY, row.config}, [COPY] = {.kind = RIVAL_COPY}};
  require(rig_find_peer(rig, &row.config, &rivals[PEER], &row.peer));

  bool right = false;
  require(check_witness(rig, &right));
  require_right(right, problem, "the kernel that others are checked against");
  require(check_rival(rig, &rivals[OURS], &right));
  require_right(right, problem, config_text(&row.config).chars);
  if (row.peer && !depends_on_order(problem) && rivals[PEER].kind != RIVAL_RANDOM_PEER) {
    require(check_rival(rig, &rivals[PEER], &right));
    require_right(right, problem, row.peer);
  }

  require(rig_run(rig, &rivals[OURS], 0));
  require(wf_queue_last_call(rig->device->queue, &row.report, NULL));
  require(time_rivals(rig, rivals, row.peer ? RIVALS : PEER, request->samples, row.timings));
  return row;
}

static double bytes_moved(const struct row *row) { return (double)bytes_read_and_written(&row->problem); }

static double share_of_copy(const struct row *row) {
  return copy_seconds_for(&row->problem, row->timings[COPY]) / row->timings[OURS].seconds;
}

static void print_heading(const struct rig *rig, const struct request *request) {
  const struct device *device = rig->device;
  const char *peer = device->is_cpu ? "a plain loop" : device->build.vendor;
  if (request->stream.engine && request->primitives.count == 1)
    peer = random_peer_open(device, request->stream);
  const double set_up = request->stream.engine ? set_up_seconds(rig, request->stream) : 0;
  printf("%s (%s), beside %s; medians of %u", device->info.name, device->info.arch, peer ? peer : "a copy",
         request->samples);
  if (request->op)
    printf("; %s", wf_op_name(request->op));
  if (request->stream.engine)
    printf("; %s, set up in %s", stream_text(request->stream).chars, seconds_text(set_up).chars);
  if (request->offset)
    printf("; %s items off alignment", count_text(request->offset).chars);
  printf("%s\n\n%-25s %-8s %8s %11s %6s %8s %7s %11s %7s  %s\n", request->in_place ? "; in place" : "",
         "primitive", "type", "items", "time", "spread", "GB/s", "of copy",
         device->is_cpu ? "loop" : "vendor", "ratio", "config");
}

static void print_row(const struct row *row, const char *arch) {
  const struct timing ours = row->timings[OURS];
  const double peer = row->timings[PEER].seconds;
  printf("%-25s %-8s %8s %11s %5.1f%% %8.1f %7.3f %11s %7s  %s%s\n", name_of(&row->problem).chars,
         types_of(&row->problem).chars, count_text(row->problem.n).chars, seconds_text(ours.seconds).chars,
         100 * ours.spread, bytes_moved(row) / ours.seconds / 1e9, share_of_copy(row),
         seconds_text(peer).chars, row->peer ? text_of("%.2fx", peer / ours.seconds).chars : "-",
         config_label(&row->config).chars,
         row->table && !measured_on(row->table, arch) ? " (table not measured)" : "");
  fflush(stdout);
}

static json_t *row_json(const struct row *row, const char *arch) {
  const struct problem *problem = &row->problem;
  const struct timing *timings = row->timings;
  json_t *json = json_pack(
      "{s:s, s:s?, s:s, s:s, s:s, s:I, s:I, s:b}", "primitive", wf_primitive_name(problem->primitive),
      "variant", problem->variant ? primitive_of(problem->primitive)->variant : NULL, "type",
      wf_type_name(problem->type), "out_type", wf_type_name(problem->out_type), "op", wf_op_name(problem->op),
      "n", (json_int_t)problem->n, "offset", (json_int_t)problem->offset, "in_place", problem->in_place);
  json_object_update_new(
      json,
      json_pack("{s:s, s:o, s:b, s:I, s:i, s:i}", "config", config_text(&row->config).chars, "table",
                row->table ? json_text(describe_table(row->table).name) : json_null(), "measured",
                row->table && measured_on(row->table, arch), "launches", (json_int_t)row->report.launches,
                "registers", (int)row->report.registers, "spill_bytes", (int)row->report.spill_bytes));
  json_object_update_new(json,
                         json_pack("{s:I, s:f, s:f, s:f, s:f, s:f}", "bytes", (json_int_t)bytes_moved(row),
                                   "seconds", timings[OURS].seconds, "spread", timings[OURS].spread,
                                   "gb_per_s", bytes_moved(row) / timings[OURS].seconds / 1e9, "copy_seconds",
                                   timings[COPY].seconds, "share_of_copy", share_of_copy(row)));
  if (problem->stream.engine)
    json_object_set_new(json, "variant", json_string(stream_text(problem->stream).chars));
  if (row->peer)
    json_object_update_new(json, json_pack("{s:s, s:f, s:f, s:f}", "peer", row->peer, "peer_seconds",
                                           timings[PEER].seconds, "peer_spread", timings[PEER].spread,
                                           "ratio_to_peer", timings[PEER].seconds / timings[OURS].seconds));
  return json;
}

static void run_rows(struct rig *rig, const struct request *request, json_t *rows) {
  const char *arch = rig->device->info.arch;
  for (size_t p = 0; p < request->primitives.count; ++p)
    for (size_t t = 0; t < request->types.count; ++t)
      for (size_t s = 0; s < request->sizes.count; ++s) {
        if (!takes_type(request->primitives.primitives[p], request->types.types[t]))
          continue;
        const struct problem problem = problem_for(request, request->primitives.primitives[p],
                                                   request->types.types[t], request->sizes.sizes[s]);
        const struct row row = measure_row(rig, request, &problem);
        if (request->json)
          json_array_append_new(rows, row_json(&row, arch));
        else
          print_row(&row, arch);
      }
}

int bench_command(int argc, char **argv) {
  struct request request = parse_request(argc, argv);
  struct device device;
  struct rig rig;
  require(device_open(request.device, &device));
  require(rig_open(&rig, &device));
  if (request.sizes.count == 0)
    request.sizes = parse_sizes(device.is_cpu ? "2^16,64MiB" : "2^16,2^22,1GiB");
  if (request.samples == 0)
    request.samples = device.is_cpu ? 9 : 21;

  json_t *results = results_header("bench", &device);
  json_object_set_new(results, "samples", json_integer(request.samples));
  json_object_set_new(results, "rows", json_array());
  if (!request.json)
    print_heading(&rig, &request);
  run_rows(&rig, &request, json_object_get(results, "rows"));
  if (request.json) {
    json_dumpf(results, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    putchar('\n');
  }
  json_decref(results);
  rig_close(&rig);
  device_close(&device);
  return 0;
}
