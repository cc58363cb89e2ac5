/* `wavefold tune -- PROGRAM`: a contest for each call that the program repeats. */
#include "cli/files.h"
#include "cli/json.h"
#include "cli/program.h"
#include "commands.h"
#include "table/entries.h"
#include "tune/save.h"
#include "watch/tried.h"
#include "watch/watcher.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: wavefold tune [OPTION...] -- PROGRAM [ARGUMENT...]\n\n"
    "Runs the program once, and tries another config at each repeat of a call. The fastest are saved as a\n"
    "table, which the program uses from its next run. Run again, it goes on where it stopped.\n\n"
    "  --out PLACE     a table's file, or a folder for ARCH-calls.json (default: this user's tables)\n"
    "  --budget TIME   after which no more rounds of candidates start (default 10m)\n"
    "  --no-vendor     leave out the vendor's kernel, which is a candidate for integers\n"
    "  --fresh         try again what earlier runs tried\n"
    "  --device N      a device of the architecture to tune for (default 0)\n\n"
    "Example:\n  wavefold tune -- ./app --steps 500\n";

enum { SECONDS_BETWEEN_NOTES = 5 };

struct run {
  wf_device_info device;
  char *path, *tried_path;
  wf_table *earlier; /* what the file held at the start */
  json_t *tried;
  bool no_vendor, fresh;
  double deadline, last_note;
  struct contest *contests;
  size_t count;
  uint64_t captured, elsewhere, fixed; /* calls that cannot be tuned */
};

static wf_table *read_or_create(const struct run *run) {
  wf_table *table = NULL;
  if (access(run->path, F_OK) == 0)
    return read_table_for(run->path, run->device.arch);
  require(wf_table_create(run->device.arch, true,
                          text_of(TUNED_BASIS " %.80s, in programs' own calls", run->device.name).chars,
                          &table));
  return table;
}

static struct contest *find_contest(const struct run *run, const struct wfi_notice *call) {
  for (struct contest *contest = run->contests; contest < run->contests + run->count; ++contest)
    if (contest->call.code == call->code && contest->call.size_class == call->size_class)
      return contest;
  return NULL;
}

static struct contest *add_contest(struct run *run, struct wfi_notice call) {
  wf_config present = call.config;
  find_call(run->earlier, call.code, call.size_class, &present);
  call.allows_vendor &= !run->no_vendor;
  run->contests = resize(run->contests, run->count + 1, sizeof *run->contests);
  struct contest *contest = &run->contests[run->count++];
  *contest = contest_open(&call, &present);
  contest->recall = run->fresh ? NULL : tried_recall;
  contest->context = run->tried;
  return contest;
}

static bool can_tune(const struct run *run, const struct wfi_notice *call) {
  return call->primitive && strcmp(call->arch, run->device.arch) == 0;
}

static size_t begin_call(void *context, const struct wfi_notice *call, struct wfi_trial *trial) {
  struct run *run = context;
  if (!can_tune(run, call)) {
    *(call->is_captured ? &run->captured
      : call->primitive ? &run->elsewhere
                        : &run->fixed) += !call->only_prepares;
    return 0;
  }
  struct contest *contest = find_contest(run, call);
  return contest_next(contest ? contest : add_contest(run, *call), trial);
}

static struct text name_of(const struct contest *contest) {
  return text_of("%.200s, n = %s", call_name(&contest->call).chars, count_text(contest->call.n).chars);
}

static void end_call(void *context, const struct wfi_notice *call, size_t mark,
                     const struct wfi_result *result) {
  struct run *run = context;
  if (!can_tune(run, call))
    return;
  struct contest *contest = find_contest(run, call);
  const enum stage before = contest->stage;
  contest->is_out_of_time = now() > run->deadline;
  contest_record(contest, mark, call->n, result);
  const bool is_news =
      contest->stage != before && (contest->stage == STARTING_ROUND || contest->stage == SETTLED);
  if (!is_news && (contest->stage == SETTLED || now() - run->last_note < SECONDS_BETWEEN_NOTES))
    return;
  run->last_note = now();
  fprintf(stderr, "wavefold: %s: %" PRIu64 " tried, %.2fx; %s\n", name_of(contest).chars, contest->tried,
          1 / contest->score,
          contest->stage == SETTLED
              ? "done"
              : text_of("%zu more in this round", contest->round_count - contest->round_at).chars);
}

static bool is_finished(const struct contest *contest) {
  return contest->stage == SETTLED && !contest->is_cut_short;
}

static double seconds_in(const struct contest *contest) {
  return contest->present_seconds * (double)contest->calls;
}

static int longest_first(const void *a, const void *b) {
  return (seconds_in(a) < seconds_in(b)) - (seconds_in(a) > seconds_in(b));
}

static void print_contest(const struct contest *contest) {
  fprintf(stderr, "%8" PRIu64 " %5" PRIu64 " %10s %10s %5.2fx  %s\n%44s%s%s%s\n", contest->calls,
          contest->tried, seconds_text(contest->present_seconds).chars,
          seconds_text(contest->present_seconds * contest->score).chars, 1 / contest->score,
          name_of(contest).chars, "", config_label(&contest->champion).chars,
          contest_has_winner(contest) ? "" : " (kept)", is_finished(contest) ? "" : " (unfinished)");
}

static void print_left_out(uint64_t calls, const char *why) {
  if (calls > 0)
    fprintf(stderr, "Not tuned: %" PRIu64 " call%s %s.\n", calls, calls == 1 ? "" : "s", why);
}

static void print_summary(struct run *run) {
  uint64_t rare = 0;
  size_t listed = 0;
  size_t unfinished = 0;
  if (run->count > 0)
    qsort(run->contests, run->count, sizeof *run->contests, longest_first);
  for (const struct contest *contest = run->contests; contest < run->contests + run->count; ++contest) {
    if (contest->stage == TIMING_DEFAULT) {
      rare += contest->calls;
      continue;
    }
    if (listed++ == 0)
      fprintf(stderr, "\n%8s %5s %10s %10s %6s  %s\n", "calls", "tried", "before", "after", "gain",
              "call, and its config");
    print_contest(contest);
    unfinished += !is_finished(contest);
  }
  print_left_out(rare, "with too few repeats");
  print_left_out(run->captured, "captured in graphs");
  print_left_out(run->elsewhere, "on another architecture, which needs its own --device");
  print_left_out(run->fixed, "whose config is fixed, or that MPI spreads");
  if (listed == 0)
    fputs("The program repeated no call that can be tuned.\n", stderr);
  if (unfinished > 0)
    fprintf(stderr, "%zu of %zu searches need more repeats or a larger --budget; run again to go on.\n",
            unfinished, listed);
}

static void add_winner(wf_table *table, const struct contest *contest) {
  const struct wfi_notice *call = &contest->call;
  json_t *name = json_text(call_name(call).chars);
  require(wf_table_add_call(table,
                            &(wf_table_call){sizeof(wf_table_call), call->code, call->size_class,
                                             call->primitive, call->entry_type, json_string_value(name)},
                            &contest->champion));
  json_decref(name);
}

/* Both files are read again, since another run may have added to them meanwhile. */
static void save(const struct run *run) {
  wf_table *table = read_or_create(run);
  json_t *tried = tried_read(run->tried_path, &run->device);
  size_t winners = 0;
  uint64_t candidates = 0;
  for (const struct contest *contest = run->contests; contest < run->contests + run->count; ++contest) {
    if (contest_has_winner(contest))
      add_winner(table, contest);
    tried_add(tried, contest, run->fresh);
    winners += contest_has_winner(contest);
    candidates += contest->tried;
  }
  /* An empty table is written too, so that WAVEFOLD_TABLES can name it whatever the outcome. */
  if (winners > 0 || (candidates > 0 && access(run->path, F_OK) != 0))
    require(wf_table_write(table, run->path));
  if (candidates > 0) {
    tried_write(tried, run->tried_path, &run->device);
    fprintf(stderr, "Table: %s (%zu new config%s)\n", run->path, winners, winners == 1 ? "" : "s");
  }
  json_decref(tried);
  wf_table_destroy(table);
}

static void refuse_other_forms_options(int argc, char **argv) {
  static const char *const names[] = {"--type",    "--size",    "--quick", "--exhaustive",
                                      "--journal", "--timeout", "--jobs"};
  for (int i = 1; i < argc; ++i)
    for (size_t j = 0; j < COUNT(names); ++j)
      if (strcspn(argv[i], "=") == strlen(names[j]) && strncmp(argv[i], names[j], strlen(names[j])) == 0)
        die_of_usage("%s is for tuning primitives, and does not apply to a program; see `wavefold tune "
                     "--help -- PROGRAM`",
                     names[j]);
}

int tune_program_command(int argc, char **argv, char *const *program) {
  struct run run = {.device.struct_size = sizeof run.device};
  const char *out = NULL;
  const char *budget = "10m";
  const char *device = NULL;
  refuse_other_forms_options(argc, argv);
  const struct option_spec specs[] = {
      {"out", .value = &out, .letter = 'o'}, {"budget", .value = &budget},  {"device", .value = &device},
      {"no-vendor", .flag = &run.no_vendor}, {"fresh", .flag = &run.fresh}, {NULL}};
  if (parse_options(argc, argv, specs, help).count > 0)
    die_of_usage("with a program, tune takes no primitives: it tunes the calls that the program makes");
  run.last_note = now();
  run.deadline = now() + parse_duration("--budget", budget);
  require(
      wf_device_describe(parse_device(device), &run.device)); /* a queue would take memory from the program */
  run.path = table_path(out, text_of("%s-calls", run.device.arch).chars);
  append_text(&run.tried_path, run.path);
  append_text(&run.tried_path, ".tried");
  require_writable(run.tried_path);
  run.earlier = read_or_create(&run);
  run.tried = tried_read(run.tried_path, &run.device);

  const int status = watch_program(program, (struct watcher){begin_call, end_call, &run});
  if (status == 0) {
    print_summary(&run);
    save(&run);
    if (!out && getenv("WAVEFOLD_TABLES"))
      fputs("WAVEFOLD_TABLES is set, so programs use this table only if that names it.\n", stderr);
  } else {
    fputs("wavefold: the program failed, so nothing is saved\n", stderr);
  }
  for (size_t i = 0; i < run.count; ++i)
    contest_close(&run.contests[i]);
  free(run.contests);
  json_decref(run.tried);
  wf_table_destroy(run.earlier);
  free(run.tried_path);
  free(run.path);
  end_like_program(status);
}
