/* `wavefold bench`: a row for each primitive, type and size, checked and then timed. */
#include "bench/compile_ahead.h"
#include "bench/problems.h"
#include "bench/spread.h"
#include "commands.h"
#include "measure/check.h"
#include "primitives/primitive.h"
#include <stdlib.h>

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

static struct row measure_row(struct rig *rig, const struct request *request, const struct problem *problem,
                              const wf_config *given) {
  struct row row = {.problem = *problem};
  require(rig_load(rig, problem));
  find_config(rig, given, &row);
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

static void print_heading(const struct rig *rig, const struct request *request, const struct problem *first) {
  const struct device *device = rig->device;
  const char *peer = device->is_cpu ? "a plain loop" : device->build.vendor;
  const struct primitive_list *named = &request->primitives;
  if (request->draws == 0 && named->count == 1 && named->primitives[0]->open_peer)
    peer = named->primitives[0]->open_peer(device, first);
  struct text more = {{0}};
  for (size_t i = 0; request->draws == 0 && i < named->count; ++i) {
    const struct own_options *options = named->primitives[i]->options;
    if (options && options->heading)
      more = text_of("%s%s", more.chars, options->heading(rig).chars);
  }
  printf("%s (%s), beside %s; medians of %u%s", device->info.name, device->info.arch, peer ? peer : "a copy",
         request->samples, more.chars);
  printf("\n\n");
  print_columns(device);
}

static void run_rows(struct rig *rig, const struct request *request, json_t *json) {
  const char *arch = rig->device->info.arch;
  const struct problem_list list = list_problems(request, rig->device->is_cpu);
  const struct config_list *configs = &request->configs;
  const size_t count = list.count * configs->count;
  struct row *rows = allocate(count, sizeof *rows);
  if (!request->json)
    print_heading(rig, request, &list.problems[0]);
  compile_ahead(&list, request, rig->device);
  for (size_t i = 0; i < count; ++i) {
    rows[i] =
        measure_row(rig, request, &list.problems[i / configs->count], &configs->configs[i % configs->count]);
    if (request->json)
      json_array_append_new(json, row_json(&rows[i], arch));
    else
      print_row(&rows[i], arch);
  }
  if (request->draws > 0 && !request->json)
    print_spread(rows, count, rig->device);
  free(rows);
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
  if (request.draws > 0)
    json_object_set_new(results, "seed", json_integer((json_int_t)request.seed));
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
