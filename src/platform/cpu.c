/* The CPU as a device: its memory is the host's, and a launch has finished when it returns. Only a caller's
 * own work can still be in a stream. */
#include "cpu.h"

#include "base/error.h"
#include "base/text.h"
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ALIGNMENT = 256 };

wf_status wfi_device_count(int *count) {
  *count = 1;
  return WF_OK;
}

static void read_model_name(char *name, size_t capacity) {
  snprintf(name, capacity, "CPU");
  FILE *facts = fopen("/proc/cpuinfo", "re");
  char line[256];
  while (facts && fgets(line, sizeof line, facts)) {
    if (strncmp(line, "model name", strlen("model name")) == 0 && strchr(line, ':')) {
      const struct wfi_span model = wfi_trimmed(strchr(line, ':') + 1);
      snprintf(name, capacity, "%.*s", (int)model.length, model.start);
      break;
    }
  }
  if (facts)
    fclose(facts);
}

wf_status wfi_device_open(int index, struct wfi_device *device) {
  (void)index;
  const struct wfi_limits *limits = &(struct wfi_limits)WFI_CPU_LIMITS;
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  device->info = (wf_device_info){
      .struct_size = sizeof device->info,
      .arch = "cpu",
      .wave_size = limits->wave_size,
      .max_block_size = limits->max_block_size,
      .compute_units = (uint32_t)cores,
      .shared_memory_bytes = limits->shared_bytes,
      .memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
  };
  read_model_name(device->info.name, sizeof device->info.name);
  snprintf(device->target, sizeof device->target, "cpu");
  device->max_launch_items = UINT32_MAX; /* AMD's limit, so that tests here meet it */
  device->reaches_all_memory = true;
  return wfi_cpu_configure(device);
}

wf_status wfi_device_enter(const struct wfi_device *device, int *previous) {
  *previous = device->index;
  return WF_OK;
}

void wfi_device_leave(const struct wfi_device *device, int previous) { (void)device, (void)previous; }

wf_status wfi_stream_is_capturing(void *stream, bool *capturing) {
  (void)stream;
  *capturing = false;
  return WF_OK;
}

wf_status wfi_capture_id(void *stream, uint64_t *id) {
  (void)stream;
  *id = 0;
  return wfi_fail(WF_ERROR_UNSUPPORTED, "the CPU has no graphs");
}

wf_status wfi_event_create(void **event) {
  *event = calloc(1, sizeof(struct timespec));
  return *event ? WF_OK : wfi_out_of_memory();
}

wf_status wfi_marker_create(void **event) { return wfi_event_create(event); }

void wfi_event_destroy(void *event) { free(event); }

wf_status wfi_event_record(void *event, void *stream) {
  WFI_TRY(wfi_stream_wait(stream));
  clock_gettime(CLOCK_MONOTONIC, event);
  return WF_OK;
}

/* Recording has waited already. */
wf_status wfi_event_wait(void *event) {
  (void)event;
  return WF_OK;
}

wf_status wfi_stream_wait_event(void *stream, void *event) {
  (void)stream;
  return wfi_event_wait(event);
}

wf_status wfi_event_seconds(void *start, void *stop, double *seconds) {
  const struct timespec *from = start;
  const struct timespec *to = stop;
  *seconds = (double)(to->tv_sec - from->tv_sec) + 1e-9 * (double)(to->tv_nsec - from->tv_nsec);
  return WF_OK;
}

wf_status wfi_allocate(size_t bytes, void **memory) {
  if (posix_memalign(memory, ALIGNMENT, bytes) != 0)
    return wfi_fail(WF_ERROR_MEMORY, "out of memory: %zu bytes were asked for", bytes);
  return WF_OK;
}

wf_status wfi_release(void *memory) {
  free(memory);
  return WF_OK;
}

wf_status wfi_stream_allocate(const struct wfi_device *device, void *stream, size_t bytes, void **memory) {
  (void)device, (void)stream;
  return wfi_allocate(bytes, memory);
}

void wfi_stream_release(const struct wfi_device *device, void *stream, void *memory) {
  (void)device, (void)stream;
  free(memory);
}

wf_status wfi_allocate_pinned(size_t bytes, void **memory) { return wfi_allocate(bytes, memory); }

void wfi_release_pinned(void *memory) { free(memory); }

wf_status wfi_graph_keep(void *stream, void (*release)(void *owned), void *owned) {
  (void)stream;
  release(owned);
  return wfi_fail(WF_ERROR_UNSUPPORTED, "the CPU has no graphs");
}

wf_status wfi_allocate_for_graph(const struct wfi_device *device, void *stream, size_t bytes, void **memory) {
  (void)device, (void)bytes, (void)memory;
  return wfi_graph_keep(stream, free, NULL);
}

wf_status wfi_clear(void *stream, void *memory, size_t bytes) {
  WFI_TRY(wfi_stream_wait(stream));
  memset(memory, 0, bytes);
  return WF_OK;
}

wf_status wfi_copy(void *stream, void *to, const void *from, size_t bytes) {
  WFI_TRY(wfi_stream_wait(stream));
  memcpy(to, from, bytes);
  return WF_OK;
}

wf_status wfi_copy_async(void *stream, void *to, const void *from, size_t bytes) {
  return wfi_copy(stream, to, from, bytes);
}

bool wfi_can_reach(const struct wfi_device *device, void *stream, const void *memory) {
  (void)stream, (void)memory;
  return device->reaches_all_memory;
}

wf_status wfi_resident_blocks(const struct wfi_device *device, const struct wfi_launch *launch,
                              uint32_t *blocks) {
  (void)launch;
  *blocks = device->info.compute_units;
  return WF_OK;
}

wf_status wfi_launch(const struct wfi_device *device, void *stream, const struct wfi_launch *launch) {
  const struct wfi_cpu_grid grid = {
      .entry = launch->function->handle,
      .arguments = launch->arguments,
      .blocks = launch->blocks,
      .block_size = launch->block_size,
      .shared_bytes = launch->shared_bytes,
      .wave_size = device->info.wave_size,
      .threads = device->info.compute_units,
      .schedule = device->schedule,
  };
  return wfi_cpu_launch(stream, &grid);
}

wf_status wfi_vendor_status(int code) {
  return code == 0 ? WF_OK : wfi_fail(WF_ERROR_UNSUPPORTED, "the CPU has no vendor's library");
}
