/* `wavefold tune`: a study for each primitive and type, within one budget. */
#include "cli/program.h"
#include "commands.h"
#include "table/entries.h"
#include "tune/save.h"
#include "tune/search.h"
#include "tune/space.h"
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: wavefold tune [PRIMITIVE...] [OPTION...]\n"
    "       wavefold tune [OPTION...] -- PROGRAM [ARGUMENT...]\n\n"
    "Finds the fastest configs for this device and saves them as a table, which programs use from their\n"
    "next run. With no primitive named, all are tuned. Run again, it resumes.\n"
    "With a program, its own calls are tuned as it runs; see `wavefold tune --help -- PROGRAM`.\n\n"
    "  --type LIST      i8 ... u64, f32, f64, f16, bf16, or all (the default)\n"
    "  --size LIST      sizes as for `wavefold bench` (default: 32KiB to 1GiB; on the CPU, to 16MiB)\n"
    "  --budget TIME    such as 10s or 5m (default 10m; none with --exhaustive)\n"
    "  --out PLACE      a table's file, or a folder for ARCH.json (default: this user's tables)\n"
    "  --quick          one round of each search, at four sizes, within two minutes\n"
    "  --exhaustive     try every candidate\n"
    "  --no-vendor      leave out the vendor's kernel, which is a candidate for integers and sorts\n"
    "  --journal FILE   where measurements are kept (default: beside this user's tables)\n"
    "  --fresh          forget the journal's measurements\n"
    "  --timeout TIME   after which a candidate counts as hung (default 10s)\n"
    "  --jobs N         compilers at once (default: one a core, up to 16)\n"
    "  --device N       the device's number (default 0)\n\n"
    "Example:\n  wavefold tune scan --type f32 --budget 30s\n";

enum { QUICK_SECONDS = 110, USUAL_SECONDS = 600 };
enum { MAX_DEFAULT_JOBS = 16 }; /* each holds a context on the GPU */

struct settings {
  struct primitive_list primitives;
  struct type_list types;
  struct size_list sizes; /* none: the device's default */
  const char *out, *journal;
  double budget, timeout;
  size_t jobs;
  int device;
  bool quick, exhaustive, no_vendor, fresh;
};

struct run {
  struct settings settings;
  struct device device;
  struct output output;
  struct journal journal;
  struct progress progress;
  struct runner runner;
  struct result *results;
  size_t result_count;
  size_t cut_short, unsound, skipped; /* studies */
  double choosing_seconds;            /* that the last study took after its search */
};

static size_t default_jobs(void) {
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_DEFAULT_JOBS;
  return count < MAX_DEFAULT_JOBS ? (size_t)count : MAX_DEFAULT_JOBS;
}

/* One of each pair of twins, in an order that gives each type a like one to take its seeds from. */
static struct type_list types_to_study(struct type_list named) {
  static const wf_type order[] = {WF_F32, WF_I32, WF_I64, WF_F64, WF_F16, WF_BF16, WF_I16, WF_I8};
  struct type_list list = {.count = 0};
  for (size_t i = 0; i < COUNT(order); ++i)
    for (size_t j = 0; j < named.count; ++j)
      if (named.types[j] == order[i] || named.types[j] == twin_of(order[i])) {
        list.types[list.count++] = order[i];
        break;
      }
  return list;
}

static size_t count_studies(const struct settings *settings) {
  size_t count = 0;
  for (size_t p = 0; p < settings->primitives.count; ++p)
    for (size_t t = 0; t < settings->types.count; ++t)
      count += takes_type(settings->primitives.primitives[p]->id, settings->types.types[t]);
  return count;
}

static void refuse_a_program(const char *word) {
  if (strpbrk(word, "./"))
    die_of_usage("a program must follow `--`, as in `wavefold tune -- %.200s`", word);
}

static struct settings parse_settings(int argc, char **argv) {
  struct settings settings = {.out = NULL};
  struct {
    const char *type, *size, *budget, *timeout, *jobs, *device;
  } given = {.type = "all", .timeout = "10s"};
  const struct option_spec specs[] = {{"type", .value = &given.type},
                                      {"size", .value = &given.size},
                                      {"budget", .value = &given.budget},
                                      {"timeout", .value = &given.timeout},
                                      {"jobs", .value = &given.jobs},
                                      {"device", .value = &given.device},
                                      {"out", .value = &settings.out, .letter = 'o'},
                                      {"journal", .value = &settings.journal},
                                      {"quick", .flag = &settings.quick},
                                      {"exhaustive", .flag = &settings.exhaustive},
                                      {"no-vendor", .flag = &settings.no_vendor},
                                      {"fresh", .flag = &settings.fresh},
                                      {NULL}};
  if (argc > 1 && argv[1][0] != '-') /* before the program's own options are taken for ours */
    refuse_a_program(argv[1]);
  const struct operands operands = parse_options(argc, argv, specs, help);
  if (operands.count > 0)
    refuse_a_program(operands.words[0]);
  settings.primitives = parse_primitives(operands);
  if (settings.quick && settings.exhaustive)
    die_of_usage("--quick and --exhaustive are two searches; give one");
  settings.types = types_to_study(parse_types(given.type, add_built_in_types));
  if (given.size)
    settings.sizes = parse_sizes(given.size);
  settings.budget = given.budget          ? parse_duration("--budget", given.budget)
                    : settings.exhaustive ? INFINITY
                    : settings.quick      ? QUICK_SECONDS
                                          : USUAL_SECONDS;
  settings.timeout = parse_duration("--timeout", given.timeout);
  settings.jobs = given.jobs ? parse_count("--jobs", given.jobs, 1, MAX_PROCESSES) : default_jobs();
  settings.device = parse_device(given.device);
  if (count_studies(&settings) == 0)
    die_of_usage("%s is tuned on %s alone; leave --type out",
                 wf_primitive_name(settings.primitives.primitives[0]->id),
                 wf_type_name(only_type_of(settings.primitives.primitives[0]->id)));
  return settings;
}

static struct size_list default_sizes(const struct device *device) {
  if (device->is_cpu)
    return parse_sizes("32KiB,1MiB,16MiB");
  return parse_sizes(device->info.memory_bytes / GIB >= 4 ? "32KiB,1MiB,8MiB,32MiB,128MiB,1GiB"
                                                          : "32KiB,1MiB,8MiB,32MiB,128MiB");
}

/* The ends, and the two sizes between which a GPU's launches give way to its memory. */
static struct size_list quick_sizes(const struct device *device) {
  const struct size_list usual = default_sizes(device);
  if (device->is_cpu)
    return usual;
  return (struct size_list){{usual.sizes[0], {4 * MIB, true}, {32 * MIB, true}, usual.sizes[usual.count - 1]},
                            4};
}

static int compare_sizes(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static struct study begin_study(struct run *run, const struct primitive *primitive, wf_type type) {
  struct study study = {.primitive = primitive, .type = type};
  const struct size_list *list = &run->settings.sizes;
  uint64_t sizes[MAX_SIZES];
  for (size_t i = 0; i < list->count; ++i)
    sizes[i] = items_in(list->sizes[i], type);
  qsort(sizes, list->count, sizeof *sizes, compare_sizes);
  for (size_t i = 0; i < list->count; ++i)
    if (i == 0 || sizes[i] != sizes[i - 1])
      study.sizes[study.size_count++] = sizes[i];
  space_fill(&study, run->device.info.arch);
  run->progress.resumed += journal_replay(&run->journal, &study);
  return study;
}

/* A study speaks for half its least size to twice its largest, and for all beyond the default ones. */
static struct result begin_result(const struct run *run, const struct study *study) {
  struct result result = {study->primitive->id, study->type, .size_count = study->size_count};
  for (size_t size = 0; size < study->size_count; ++size)
    result.sizes[size] = study->sizes[size];
  const struct size_list usual = default_sizes(&run->device);
  const uint64_t least = study->sizes[0];
  const uint64_t largest = study->sizes[study->size_count - 1];
  result.above = least <= items_in(usual.sizes[0], study->type) ? 0 : least / 2;
  result.up_to = largest >= items_in(usual.sizes[usual.count - 1], study->type) ? ANY_SIZE : 2 * largest;
  return result;
}

static void record_result(struct run *run, const struct study *study, const struct result *result) {
  for (size_t size = 0; size < study->size_count; ++size) {
    const struct problem problem = study_problem(study, size);
    const struct choice *choice = &result->choices[size];
    const uint64_t bytes = bytes_read_and_written(&problem);
    journal_write(
        &run->journal, study, size, &choice->config,
        json_pack("{s:s, s:I, s:o, s:o, s:o, s:f}", "outcome", choice->replaces ? "replaces" : "kept",
                  "bytes", (json_int_t)bytes, "seconds", json_time(choice->after.seconds), "before_seconds",
                  json_time(choice->before.seconds), "peer_seconds", json_time(choice->peer.seconds),
                  "share_of_copy", copy_seconds_for(&problem, choice->copy) / choice->after.seconds));
  }
  run->results[run->result_count++] = *result;
  output_save(&run->output, run->results, run->result_count);
}

static void run_study(struct run *run, struct study *study, const struct study *previous) {
  struct progress *progress = &run->progress;
  const double share = (progress->deadline - now()) / (double)(progress->studies - progress->studies_done);
  run->runner.deadline = now() + fmax(share - run->choosing_seconds, share / 4);
  const struct seeds seeds = seeds_for(study, previous, run->device.info.arch);
  strategy *search = run->settings.exhaustive ? search_exhaustively
                     : run->settings.quick    ? search_near_seeds
                                              : search_locally;
  const bool finished = search(study, &seeds, (struct evaluator){runner_evaluate, &run->runner});
  run->cut_short += !finished;

  const double searched = now();
  wf_config present[MAX_SIZES];
  for (size_t size = 0; size < study->size_count; ++size)
    present[size] = present_config(&run->output, study->primitive->id, study->type, study->sizes[size]);
  struct result result = begin_result(run, study);
  const bool sound = choose(&run->runner, study, present, !run->settings.no_vendor, result.choices);
  if (sound)
    record_result(run, study, &result);
  run->unsound += !sound;
  run->choosing_seconds = now() - searched;

  size_t visited = 0;
  for (size_t i = 0; i < study->space_count; ++i)
    visited += study->candidates[i].visited;
  ++progress->studies_done;
  progress->last_shown = now();
  progress_note("[%zu/%zu] %s: %s%zu of %zu candidates%s; %s", progress->studies_done, progress->studies,
                study_name(study).chars, finished ? "" : "up to ", visited, study->space_count,
                sound ? "" : ", and none is sound", progress_clock(progress).chars);
}

static void tune_primitive(struct run *run, const struct primitive *primitive) {
  struct study previous = {.candidates = NULL};
  for (size_t i = 0; i < run->settings.types.count; ++i) {
    if (!takes_type(primitive->id, run->settings.types.types[i]))
      continue;
    if (run->progress.studies_done > 0 && now() + run->choosing_seconds > run->progress.deadline) {
      ++run->skipped;
      continue;
    }
    struct study study = begin_study(run, primitive, run->settings.types.types[i]);
    run_study(run, &study, previous.candidates ? &previous : NULL);
    free(previous.candidates);
    previous = study;
  }
  free(previous.candidates);
}

static void print_result(const struct result *result) {
  const wf_type twin = twin_of(result->type);
  const struct text types = text_of("%s%s%s", wf_type_name(result->type), twin != result->type ? "," : "",
                                    twin != result->type ? wf_type_name(twin) : "");
  for (size_t size = 0; size < result->size_count; ++size) {
    const struct choice *choice = &result->choices[size];
    const struct problem problem =
        completed_problem((struct problem){result->primitive, result->type, .n = result->sizes[size]});
    const double gain = choice->before.seconds / choice->after.seconds;
    printf("%-19s %-7s %8s %10s %10s %6s %10s %7.3f  %s%s\n", wf_primitive_name(result->primitive),
           types.chars, count_text(problem.n).chars,
           isfinite(gain) ? seconds_text(choice->before.seconds).chars : "fails",
           seconds_text(choice->after.seconds).chars, isfinite(gain) ? text_of("%.2fx", gain).chars : "-",
           seconds_text(choice->peer.seconds).chars,
           copy_seconds_for(&problem, choice->copy) / choice->after.seconds,
           config_label(&choice->config).chars, choice->replaces ? "" : " (kept)");
  }
}

static void print_summary(const struct run *run) {
  const struct progress *progress = &run->progress;
  printf("%-19s %-7s %8s %10s %10s %6s %10s %7s  %s\n", "primitive", "type", "items", "before", "after",
         "gain", run->device.is_cpu ? "loop" : "vendor", "of copy", "config");
  for (size_t i = 0; i < run->result_count; ++i)
    print_result(&run->results[i]);
  printf("\n%.1f s: %zu kernels, %zu measurements and %zu from the journal; %zu candidates dropped, %zu "
         "failed\n",
         now() - progress->started, progress->compiled, progress->timed, progress->resumed, progress->dropped,
         progress->failed);
  if (run->cut_short || run->skipped)
    printf("The budget cut %zu of %zu searches short, and %zu did not start; run again to resume.\n",
           run->cut_short, progress->studies, run->skipped);
  if (run->result_count > 0)
    printf("Table:   %s\n", run->output.path);
  printf("Journal: %s\n", run->journal.path);
  if (!run->settings.out && getenv("WAVEFOLD_TABLES"))
    puts("WAVEFOLD_TABLES is set, so programs use this table only if that names it.");
}

int tune_command(int argc, char **argv) {
  char *const *program = take_program(&argc, argv);
  if (program)
    return tune_program_command(argc, argv, program);
  struct run run = {.settings = parse_settings(argc, argv)};
  const struct settings *settings = &run.settings;
  const double started = now();
  require(device_open(settings->device, &run.device));
  if (settings->sizes.count == 0)
    run.settings.sizes = settings->quick ? quick_sizes(&run.device) : default_sizes(&run.device);
  run.output = output_open(settings->out, &run.device, !settings->no_vendor);
  run.journal = journal_open(settings->journal, &run.device, settings->fresh);
  run.progress =
      (struct progress){started, started + settings->budget, started, .studies = count_studies(settings)};
  run.runner =
      (struct runner){&run.device, &run.journal, &run.progress, settings->jobs, .timeout = settings->timeout};
  run.results = allocate(run.progress.studies, sizeof *run.results);

  progress_note("Tuning %s (%s)", run.device.info.name, run.device.info.arch);
  for (size_t i = 0; i < settings->primitives.count; ++i)
    tune_primitive(&run, settings->primitives.primitives[i]);
  runner_close(&run.runner);
  print_summary(&run);

  free(run.results);
  journal_close(&run.journal);
  output_close(&run.output);
  device_close(&run.device);
  if (run.unsound)
    die("in %zu of the searches no config was sound, or memory was short, so their entries are as they were",
        run.unsound);
  return 0;
}
