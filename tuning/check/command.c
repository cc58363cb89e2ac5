/* `wavefold check`: every primitive against the host's bits, in a worker process under a deadline. */
#include "bench/row.h"
#include "check/trials.h"
#include "cli/files.h"
#include "commands.h"
#include "measure/check.h"
#include "table/entries.h"
#include "tune/process.h"
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: wavefold check [PRIMITIVE...] [OPTION...]\n\n"
    "Checks that each primitive gives the host's bits on this device, also in tiny tiles that stress the\n"
    "hand-over between blocks, and times it once. It writes one file, which has all that a report needs.\n\n"
    "  --out FILE       default wavefold-check.json\n"
    "  --timeout TIME   after which a kernel counts as hung (default 10s)\n"
    "  --device N       the device's number (default 0)\n\n"
    "Example:\n  wavefold check\n";

enum { COMPILE_SECONDS = 120, GPU_REPEATS = 16, CPU_REPEATS = 2, SAMPLES = 7 };
enum { MOST_HANGS = 3 }; /* by when the device itself is likely stuck */

struct run {
  struct device device;
  struct process worker;
  double timeout;
  json_t *checks, *rows;
  size_t failures, hangs;
};

static struct reply ask(struct run *run, struct request *request, int task, double patience) {
  struct reply reply;
  request->task = task;
  process_ask(&run->worker, request, patience);
  process_await(&run->worker, 1, &reply);
  return reply;
}

static void record(struct run *run, const char *call, const char *config, const struct reply *reply) {
  const bool passes = reply->outcome == SOUND;
  run->failures += !passes;
  run->hangs += reply->outcome == HANGS;
  json_array_append_new(run->checks,
                        json_pack("{s:s, s:s, s:s, s:o}", "call", call, "config", config, "outcome",
                                  outcome_names[reply->outcome], "message", json_text(reply->message.chars)));
  printf("%-7s %-64s %s%s%.*s\n", outcome_names[reply->outcome], call, config,
         reply->message.chars[0] ? ": " : "", (int)strcspn(reply->message.chars, "\n"), reply->message.chars);
  fflush(stdout);
}

static void time_trial(struct run *run, struct request *request, struct reply *reply) {
  request->count = 1;
  request->samples = SAMPLES;
  request->with_peers = true;
  *reply = ask(run, request, TIME, run->timeout);
  if (reply->outcome != SOUND)
    return;
  struct row row = {request->problem, request->configs[0], .report = reply->report,
                    .peer = reply->peer_name.chars[0] ? reply->peer_name.chars : NULL,
                    .timings = {reply->timings[0], reply->copy, reply->peer}};
  require(wf_config_origin(run->device.queue, row.problem.primitive, row.problem.type, row.problem.n,
                           &row.table));
  json_array_append_new(run->rows, row_json(&row, run->device.info.arch));
  reply->message = text_of("%.2f of a copy", share_of_copy(&row));
}

/* Compiling comes first, so that the deadline is for kernels alone. */
static void run_trial(struct run *run, const struct trial *trial) {
  struct request request = {
      .device = run->device.index, trial->problem, .count = run->device.is_cpu ? CPU_REPEATS : GPU_REPEATS};
  request.configs[0] = witness_config(&run->device, &trial->problem);
  struct reply reply = ask(run, &request, PREPARE, COMPILE_SECONDS);
  if (reply.outcome == SOUND || reply.outcome == SPILLS)
    reply = ask(run, &request, LOAD, run->timeout);
  if (reply.outcome == SOUND) {
    for (size_t i = 0; i < request.count; ++i)
      request.configs[i] = trial->config;
    reply = ask(run, &request, PREPARE, COMPILE_SECONDS);
  }
  if (reply.outcome == SOUND || reply.outcome == SPILLS)
    reply = ask(run, &request, CHECK, run->timeout);
  if (reply.outcome == SOUND && trial->is_timed)
    time_trial(run, &request, &reply);
  const struct problem *problem = &trial->problem;
  record(run,
         text_of("%s on %s %s", name_of(problem).chars, count_text(problem->n).chars, types_of(problem).chars)
             .chars,
         config_label(&request.configs[0]).chars, &reply);
}

static void run_all(struct run *run, struct primitive_list primitives) {
  for (size_t p = 0; p < primitives.count; ++p) {
    struct trial trials[MAX_TRIALS];
    const size_t count = list_trials(primitives.primitives[p], &run->device, trials);
    for (size_t i = 0; i < count && run->hangs < MOST_HANGS; ++i)
      run_trial(run, &trials[i]);
  }
  process_stop(&run->worker);
}

static json_t *table_json(const wf_table *table) {
  const wf_table_info info = describe_table(table);
  json_t *entries = json_array();
  for (size_t i = 0; i < info.entry_count; ++i) {
    const struct entry entry = entry_at(table, i);
    json_array_append_new(entries,
                          json_sprintf("%s %s up to %s: %s", wf_primitive_name(entry.primitive),
                                       wf_type_name(entry.type),
                                       entry.up_to == ANY_SIZE ? "any" : count_text(entry.up_to).chars,
                                       config_text(&entry.config).chars));
  }
  return json_pack("{s:o, s:b, s:o, s:o}", "name", json_text(info.name), "measured", info.measured != 0,
                   "basis", json_text(info.basis), "entries", entries);
}

/* A benchmark's results with two more fields, so that `wavefold report` plots it. */
static void save(const struct run *run, const char *path) {
  json_t *results = results_header("bench", &run->device);
  json_t *tables = json_array();
  for (size_t i = 0; wf_queue_table(run->device.queue, i); ++i)
    json_array_append_new(tables, table_json(wf_queue_table(run->device.queue, i)));
  json_object_update_new(results, json_pack("{s:o, s:i, s:o, s:o}", "checks", run->checks, "samples", SAMPLES,
                                            "rows", run->rows, "tables", tables));
  char *text = json_dumps(results, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
  if (!text)
    die("out of memory");
  save_file(path, text, strlen(text));
  free(text);
  json_decref(results);
}

int check_command(int argc, char **argv) {
  const char *out = "wavefold-check.json";
  const char *timeout = "10s";
  const char *device = NULL;
  const struct option_spec specs[] = {{"out", .value = &out, .letter = 'o'},
                                      {"timeout", .value = &timeout},
                                      {"device", .value = &device},
                                      {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  const struct primitive_list primitives = parse_primitives(operands);
  prepare_for_results(out, "bench");
  struct run run = {.timeout = parse_duration("--timeout", timeout)};
  require(device_open(parse_device(device), &run.device));
  run.checks = json_array();
  run.rows = json_array();
  printf("%s (%s), Wavefold %s, %s\n\n", run.device.info.name, run.device.info.arch, wf_version(),
         run.device.build.compiler);

  const double started = now();
  run_all(&run, primitives);
  printf("\n%zu of %zu checks failed, in %.0f s%s\n", run.failures, json_array_size(run.checks),
         now() - started, run.hangs == MOST_HANGS ? "; the rest were left out after so many hangs" : "");
  save(&run, out);
  printf("%s has the versions, the tables, these checks and their times.\n", out);
  device_close(&run.device);
  return run.failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
