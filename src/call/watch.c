#include "watch.h"

#include "base/clock.h"
#include "base/error.h"
#include "compile_ahead.h"
#include "notice.h"
#include "ready.h"
#include <errno.h>
#include <unistd.h>

/* A connection a call leaves nothing to keep for threads and forks, and no descriptor open between calls. */
static int connect_to(const char *watcher) {
  struct sockaddr_un address;
  const socklen_t length = wfi_watcher_address(watcher, &address);
  const int link = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (link < 0 || TEMP_FAILURE_RETRY(connect(link, (struct sockaddr *)&address, length)) == 0)
    return link;
  close(link);
  return -1;
}

static bool tell(int link, const void *packet, size_t bytes) {
  return TEMP_FAILURE_RETRY(send(link, packet, bytes, MSG_NOSIGNAL)) == (ssize_t)bytes;
}

static bool ask(int link, const struct wfi_notice *notice, struct wfi_trial *trial) {
  return link >= 0 && tell(link, notice, sizeof *notice) &&
         TEMP_FAILURE_RETRY(recv(link, trial, sizeof *trial, 0)) == sizeof *trial &&
         trial->ahead_count <= WFI_MOST_AHEAD;
}

static wf_status launch_between(struct wfi_call *call, void *start, void *stop, double *seconds) {
  WFI_TRY(wfi_event_record(start, call->queue->stream));
  WFI_TRY(wfi_launch_ready(call));
  WFI_TRY(wfi_event_record(stop, call->queue->stream));
  return wfi_event_seconds(start, stop, seconds);
}

static wf_status launch_timed(struct wfi_call *call, double *seconds) {
  void *start = NULL;
  void *stop = NULL;
  WFI_TRY(wfi_event_create(&start));
  wf_status status = wfi_event_create(&stop);
  if (status == WF_OK) {
    status = launch_between(call, start, stop, seconds);
    wfi_event_destroy(stop);
  }
  wfi_event_destroy(start);
  return status;
}

/* As a built-in table, it falls back on no other behind the tuner's back. */
static bool takes_trial(struct wfi_call *call, const struct wfi_trial *trial) {
  static const wf_table trials = {"wavefold tune", "generic", "a trial", .built_in = true};
  wfi_compile_ahead(call, trial->ahead, trial->ahead_count);
  return wfi_is_ready_under(call, &trial->config, &trials);
}

static wf_status run_linked(struct wfi_call *call, int link) {
  bool is_captured = false;
  WFI_TRY(wfi_stream_is_capturing(call->queue->stream, &is_captured));
  struct wfi_notice notice;
  struct wfi_trial trial;
  wfi_describe_call(call, &notice);
  notice.is_captured = is_captured;
  if (wfi_is_tunable(call) && !is_captured && !call->options.prepare_only)
    wfi_describe_tuning(call, &notice);
  const bool is_heard = ask(link, &notice, &trial);
  const bool has_trial = is_heard && notice.primitive && trial.has_config;

  struct wfi_result result = {.compiling_seconds = -wfi_compiling_seconds};
  result.refused_trial = has_trial && !takes_trial(call, &trial);
  result.does_not_fit = result.refused_trial && !wfi_config_suits(call, &trial.config);
  if (!has_trial || result.refused_trial)
    WFI_TRY(wfi_make_ready(call));
  result.compiling_seconds += wfi_compiling_seconds;
  if (!call->options.prepare_only)
    WFI_TRY(is_heard && !is_captured ? launch_timed(call, &result.seconds) : wfi_launch_ready(call));
  result.refused_trial |=
      has_trial && trial.config.use_vendor && call->report.kernel_origin != WF_KERNEL_VENDOR;
  if (is_heard)
    (void)tell(link, &result, sizeof result);
  return WF_OK;
}

wf_status wfi_run_watched(struct wfi_call *call) {
  const int link = connect_to(call->queue->watcher);
  const wf_status status = run_linked(call, link);
  if (link >= 0)
    close(link);
  return status;
}

struct wfi_stopwatch wfi_start_stopwatch(void) {
  return (struct wfi_stopwatch){wfi_now(), wfi_compiling_seconds};
}

void wfi_tell_of_waited_call(const struct wfi_call *call, struct wfi_stopwatch stopwatch) {
  if (!call->queue->watcher[0])
    return;
  struct wfi_result result = {.compiling_seconds = wfi_compiling_seconds - stopwatch.compiled_before};
  result.seconds = call->options.prepare_only ? 0 : wfi_now() - stopwatch.started - result.compiling_seconds;
  struct wfi_notice notice;
  struct wfi_trial unused;
  wfi_describe_call(call, &notice);
  const int link = connect_to(call->queue->watcher);
  if (ask(link, &notice, &unused))
    (void)tell(link, &result, sizeof result);
  if (link >= 0)
    close(link);
}
