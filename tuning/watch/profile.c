/* `wavefold profile`: where a program's time on the device goes. */
#include "cli/files.h"
#include "cli/json.h"
#include "cli/options.h"
#include "cli/program.h"
#include "commands.h"
#include "watch/watcher.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: wavefold profile [OPTION...] -- PROGRAM [ARGUMENT...]\n\n"
    "Runs the program, and then lists its calls on standard error: how often each was made, its time on the\n"
    "device, its share of the memory's speed, and the time spent compiling it.\n\n"
    "  --out FILE   also write the list as JSON, if the program succeeds\n"
    "  --device N   the device on which the memory's speed is measured (default 0)\n\n"
    "Example:\n  wavefold profile -- ./app --steps 100\n";

struct row {
  struct wfi_notice first;
  uint64_t calls, captured, fewest, most;
  double seconds, compiling_seconds;
  double bytes, seconds_for_bytes; /* of the calls whose bytes are known */
  bool moves_more;
};

struct profile {
  struct row *rows;
  size_t count;
  double copy_speed; /* bytes read and written a second; 0 if unknown */
  struct text arch;  /* that has this speed */
};

static struct row *row_of(struct profile *profile, const struct wfi_notice *notice) {
  for (struct row *row = profile->rows; row < profile->rows + profile->count; ++row)
    if (row->first.code == notice->code && strcmp(row->first.function, notice->function) == 0 &&
        strcmp(row->first.label, notice->label) == 0 && strcmp(row->first.arch, notice->arch) == 0)
      return row;
  profile->rows = resize(profile->rows, profile->count + 1, sizeof *profile->rows);
  profile->rows[profile->count] = (struct row){*notice, .fewest = notice->n};
  return &profile->rows[profile->count++];
}

static void count_call(void *profile, const struct wfi_notice *notice, size_t mark,
                       const struct wfi_result *result) {
  (void)mark;
  struct row *row = row_of(profile, notice);
  row->compiling_seconds += result->compiling_seconds;
  row->fewest = notice->n < row->fewest ? notice->n : row->fewest;
  row->most = notice->n > row->most ? notice->n : row->most;
  if (notice->only_prepares)
    return;
  ++*(notice->is_captured ? &row->captured : &row->calls);
  row->seconds += result->seconds;
  if (!notice->is_captured && notice->bytes > 0) {
    row->bytes += (double)notice->bytes;
    row->seconds_for_bytes += result->seconds;
    row->moves_more |= notice->moves_more;
  }
}

static wf_status time_copies(wf_queue *queue, wf_timer *timer, char *memory, size_t bytes, double *speed) {
  enum { COPIES = 4 };
  TRY(wf_copy(queue, memory, memory + bytes, bytes)); /* the first touch of a page is slow */
  for (int i = 0; i < COPIES; ++i) {
    double seconds = 0;
    TRY(wf_timer_start(timer));
    TRY(wf_copy_async(queue, memory + i % 2 * bytes, memory + (i + 1) % 2 * bytes, bytes));
    TRY(wf_timer_stop(timer, &seconds));
    *speed = i > 0 ? fmax(*speed, 2 * (double)bytes / seconds) : 0;
  }
  return WF_OK;
}

/* Of more than a cache holds. A list without the speed is still of use, so a failure only leaves it out. */
static double copy_speed_of(const struct device *device) {
  const size_t bytes = device->is_cpu ? 64 * MIB : 512 * MIB;
  wf_timer *timer = NULL;
  void *memory = NULL;
  double speed = 0;
  if (wf_timer_create(device->queue, &timer) != WF_OK ||
      wf_malloc(device->queue, 2 * bytes, &memory) != WF_OK ||
      time_copies(device->queue, timer, memory, bytes, &speed) != WF_OK)
    fprintf(stderr, "wavefold: cannot measure the memory's speed: %s\n", wf_last_error());
  (void)wf_free(device->queue, memory);
  wf_timer_destroy(timer);
  return speed;
}

/* 0 if it is unknown. */
static double share_of_copy(const struct profile *profile, const struct row *row) {
  const bool is_known = profile->copy_speed > 0 && row->seconds_for_bytes > 0 &&
                        strcmp(row->first.arch, profile->arch.chars) == 0;
  return is_known ? row->bytes / row->seconds_for_bytes / profile->copy_speed : 0;
}

static int longest_first(const void *a, const void *b) {
  const double first = ((const struct row *)a)->seconds;
  const double second = ((const struct row *)b)->seconds;
  return (first < second) - (first > second);
}

static void print_row(const struct profile *profile, const struct row *row, double all_seconds) {
  const double share = share_of_copy(profile, row);
  const struct text items = row->fewest == row->most ? count_text(row->most)
                                                     : text_of("%s..%s", count_text(row->fewest).chars,
                                                               count_text(row->most).chars);
  fprintf(stderr, "%8" PRIu64 " %10s %4.0f%% %10s %7s %10s %12s  %s%s\n", row->calls,
          seconds_text(row->seconds).chars, all_seconds > 0 ? 100 * row->seconds / all_seconds : 0,
          seconds_text(row->seconds / fmax((double)row->calls, 1)).chars,
          share > 0 ? text_of("%s%.2f", row->moves_more ? ">" : "", share).chars : "-",
          seconds_text(row->compiling_seconds).chars, items.chars, call_name(&row->first).chars,
          row->captured ? text_of(" (and %" PRIu64 " captured, not timed)", row->captured).chars : "");
}

static void print_profile(const struct profile *profile) {
  struct row all = {.calls = 0};
  for (const struct row *row = profile->rows; row < profile->rows + profile->count; ++row) {
    all.calls += row->calls;
    all.seconds += row->seconds;
    all.compiling_seconds += row->compiling_seconds;
  }
  fprintf(stderr, "\n%8s %10s %5s %10s %7s %10s %12s  %s\n", "calls", "device", "", "each", "of copy",
          "compiling", "items", "call");
  for (size_t i = 0; i < profile->count; ++i)
    print_row(profile, &profile->rows[i], all.seconds);
  fprintf(stderr, "%8" PRIu64 " %10s %5s %10s %7s %10s %12s  in all\n", all.calls,
          seconds_text(all.seconds).chars, "", "", "", seconds_text(all.compiling_seconds).chars, "");
  if (profile->copy_speed > 0)
    fprintf(stderr, "A copy reads and writes %.0f GB/s on %s.\n", profile->copy_speed * 1e-9,
            profile->arch.chars);
}

static json_t *row_json(const struct profile *profile, const struct row *row) {
  const struct wfi_notice *call = &row->first;
  return json_pack("{s:o, s:o, s:o, s:s, s:I, s:I, s:I, s:I, s:f, s:f, s:f, s:b, s:o}", "function",
                   json_text(call->function), "items", json_text(call->items), "label",
                   json_text(call->label), "code", text_of("%016" PRIx64, call->code).chars, "calls",
                   (json_int_t)row->calls, "captured", (json_int_t)row->captured, "least_n",
                   (json_int_t)row->fewest, "most_n", (json_int_t)row->most, "seconds", row->seconds,
                   "compiling_seconds", row->compiling_seconds, "bytes", row->bytes, "moves_more",
                   row->moves_more, "share_of_copy", json_time(share_of_copy(profile, row)));
}

static void save_profile(const struct profile *profile, const struct device *device, const char *path) {
  json_t *document = results_header("profile", device);
  json_t *rows = json_array();
  for (size_t i = 0; i < profile->count; ++i)
    json_array_append_new(rows, row_json(profile, &profile->rows[i]));
  json_object_set_new(document, "calls", rows);
  char *text = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
  json_decref(document);
  if (!text)
    die("out of memory");
  append_text(&text, "\n");
  save_file(path, text, strlen(text));
  free(text);
}

/* The device is opened only now, since the program may need all of it. */
static void report(struct profile *profile, int device_index, const char *path) {
  struct device device;
  const bool has_device = device_open(device_index, &device) == WF_OK;
  if (has_device && profile->count > 0)
    profile->copy_speed = copy_speed_of(&device);
  profile->arch = text_of("%s", device.info.arch);
  if (profile->count > 0) {
    qsort(profile->rows, profile->count, sizeof *profile->rows, longest_first);
    print_profile(profile);
  } else {
    fputs("wavefold: the program made no calls of Wavefold's on this machine\n", stderr);
  }
  if (path && !has_device)
    die("cannot write %s: %s", path, wf_last_error());
  if (path)
    save_profile(profile, &device, path);
  device_close(&device);
}

int profile_command(int argc, char **argv) {
  char **program = take_program(&argc, argv);
  const char *out = NULL;
  const char *device = NULL;
  const struct option_spec specs[] = {
      {"out", .value = &out, .letter = 'o'}, {"device", .value = &device}, {NULL}};
  if (parse_options(argc, argv, specs, help).count > 0 || !program)
    die_of_usage("profile takes a program after `--`, as in `wavefold profile -- ./app`");
  const int device_index = parse_device(device);
  require(wf_device_describe(device_index, &(wf_device_info){.struct_size = sizeof(wf_device_info)}));
  if (out)
    prepare_for_results(out, "profile");

  struct profile profile = {.rows = NULL};
  const int status = watch_program(program, (struct watcher){.ends = count_call, .context = &profile});
  if (status == 0 || profile.count > 0)
    report(&profile, device_index, status == 0 ? out : NULL);
  free(profile.rows);
  end_like_program(status);
}
