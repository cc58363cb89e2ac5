#include "compile_ahead.h"

#include "choose.h"
#include "ready.h"
#include <pthread.h>
#include <sched.h>

enum { MOST_THREADS = 16 };

struct work {
  const struct wfi_call *call;
  const wf_config *configs;
  size_t count;
  atomic_size_t next;
};

/* Threads that want one kernel would wait for each other. */
static bool repeats_a_kernel(const struct work *work, size_t index) {
  const wf_config *config = &work->configs[index];
  for (const wf_config *earlier = work->configs; earlier < config; ++earlier)
    if (earlier->block_size == config->block_size && earlier->items_per_thread == config->items_per_thread &&
        earlier->load_method == config->load_method && earlier->store_method == config->store_method &&
        (earlier->pipeline_depth > 1) == (config->pipeline_depth > 1) &&
        wfi_config_suits(work->call, earlier))
      return true;
  return false;
}

static void *compile_some(void *shared) {
  struct work *work = shared;
  const struct wfi_device *device = &work->call->queue->device;
  int previous = 0;
  if (wfi_device_enter(device, &previous) != WF_OK)
    return NULL;
  for (size_t i = 0; (i = work->next++) < work->count;) {
    struct wfi_call each = *work->call;
    struct wfi_user_code code;
    each.config = work->configs[i];
    each.report.table = NULL; /* so that it falls back on no other config */
    each.plan = NULL;         /* which the threads would share */
    if (wfi_config_suits(&each, &each.config) && !repeats_a_kernel(work, i))
      (void)wfi_pick_kernel(&each, &code);
  }
  wfi_device_leave(device, previous);
  return NULL;
}

void wfi_compile_ahead(const struct wfi_call *call, const wf_config *configs, size_t count) {
  cpu_set_t cores;
  if (count == 0 || !call->primitive->form || call->kernel || sched_getaffinity(0, sizeof cores, &cores) != 0)
    return;
  struct work work = {call, configs, count, 0};
  pthread_t threads[MOST_THREADS];
  int started = 0;
  while (started < CPU_COUNT(&cores) && started < MOST_THREADS &&
         pthread_create(&threads[started], NULL, compile_some, &work) == 0)
    ++started;
  while (started > 0)
    pthread_join(threads[--started], NULL);
}
