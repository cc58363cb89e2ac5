/* `wavefold bench`: a row for each primitive, type and size, checked and then timed. */
#include "bench/problems.h"
#include "cli/json.h"
#include "commands.h"
#include "measure/check.h"
#include "measure/timing.h"
#include "primitives/primitive.h"
#include "table/entries.h"
#include <stdlib.h>

enum { OURS, COPY, PEER, RIVALS };

struct row {
  struct problem problem;
  wf_config config;
  const wf_table *table; /* NULL: --config stood alone */
  wf_call_report report;
  const char *peer; /* NULL: none serves this call */
  struct timing timings[RIVALS];
};

static struct text joined(struct text first, const char *second) {
  return text_of("%s%s%s", first.chars, first.chars[0] && second[0] ? " " : "", second);
}

static struct text variant_of(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  const struct text form = text_of("%s", problem->variant ? primitive->variant : "");
  return primitive->detail ? joined(form, primitive->detail(problem).chars) : form;
}

static struct text name_of(const struct problem *problem) {
  struct text name = joined(text_of("%s", wf_primitive_name(problem->primitive)), variant_of(problem).chars);
  if (problem->op != primitive_of(problem->primitive)->op)
    name = joined(name, wf_op_name(problem->op));
  if (problem->in_place)
    name = joined(name, "in place");
  return problem->offset ? joined(name, text_of("offset %s", count_text(problem->offset).chars).chars) : name;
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
  if (row.peer && !depends_on_order(problem) && rivals[PEER].kind != RIVAL_OWN_PEER) {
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

static void print_heading(const struct rig *rig, const struct request *request, const struct problem *first) {
  const struct device *device = rig->device;
  const char *peer = device->is_cpu ? "a plain loop" : device->build.vendor;
  const struct primitive_list *named = &request->primitives;
  if (named->count == 1 && named->primitives[0]->open_peer)
    peer = named->primitives[0]->open_peer(device, first);
  struct text more = {{0}};
  for (size_t i = 0; i < named->count; ++i) {
    const struct own_options *options = named->primitives[i]->options;
    if (options && options->heading)
      more = text_of("%s%s", more.chars, options->heading(rig).chars);
  }
  printf("%s (%s), beside %s; medians of %u%s", device->info.name, device->info.arch, peer ? peer : "a copy",
         request->samples, more.chars);
  printf("\n\n%-30s %-8s %9s %11s %6s %8s %7s %11s %7s  %s\n", "primitive", "type", "items", "time", "spread",
         "GB/s", "of copy", device->is_cpu ? "loop" : "vendor", "ratio", "config");
}

static void print_row(const struct row *row, const char *arch) {
  const struct timing ours = row->timings[OURS];
  const double peer = row->timings[PEER].seconds;
  printf("%-30s %-8s %9s %11s %5.1f%% %8.1f %7.3f %11s %7s  %s%s\n", name_of(&row->problem).chars,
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
  const struct primitive *primitive = primitive_of(problem->primitive);
  const struct text variant = (primitive->json_detail ? primitive->json_detail : variant_of)(problem);
  json_t *json = json_pack(
      "{s:s, s:s?, s:s, s:s, s:s, s:I, s:I, s:b}", "primitive", wf_primitive_name(problem->primitive),
      "variant", variant.chars[0] ? variant.chars : NULL, "type", wf_type_name(problem->type), "out_type",
      wf_type_name(problem->out_type), "op", wf_op_name(problem->op), "n", (json_int_t)problem->n, "offset",
      (json_int_t)problem->offset, "in_place", problem->in_place);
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
  if (row->peer)
    json_object_update_new(json, json_pack("{s:s, s:f, s:f, s:f}", "peer", row->peer, "peer_seconds",
                                           timings[PEER].seconds, "peer_spread", timings[PEER].spread,
                                           "ratio_to_peer", timings[PEER].seconds / timings[OURS].seconds));
  return json;
}

static void run_rows(struct rig *rig, const struct request *request, json_t *rows) {
  const char *arch = rig->device->info.arch;
  const struct problem_list list = list_problems(request, rig->device->is_cpu);
  if (!request->json)
    print_heading(rig, request, &list.problems[0]);
  for (size_t i = 0; i < list.count; ++i) {
    const struct row row = measure_row(rig, request, &list.problems[i]);
    if (request->json)
      json_array_append_new(rows, row_json(&row, arch));
    else
      print_row(&row, arch);
  }
  free(list.problems);
}

int bench_command(int argc, char **argv) {
  struct request request = parse_request(argc, argv);
  struct device device;
  struct rig rig;
  require(device_open(request.device, &device));
  require(rig_open(&rig, &device));
  if (request.samples == 0)
    request.samples = device.is_cpu ? 9 : 21;

  json_t *results = results_header("bench", &device);
  json_object_set_new(results, "samples", json_integer(request.samples));
  json_object_set_new(results, "rows", json_array());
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
