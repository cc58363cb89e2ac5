#include "queue.h"

#include "base/error.h"
#include "base/structs.h"
#include "base/text.h"
#include "kernel/bundles.h"
#include "kernel/cache_folder.h"
#include "kernel/compile_setting.h"
#include "kernel/records.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void wfi_log(const wf_queue *queue, const char *format, ...) {
  if (!queue->logs)
    return;
  char line[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "wavefold: %s\n", line);
}

wf_status wf_device_count(int *count) {
  WFI_REQUIRE(count);
  *count = 0;
  return wfi_blame(__func__, wfi_device_count(count));
}

static wf_status open_device(int index, struct wfi_device *device) {
  int count = 0;
  WFI_TRY(wfi_device_count(&count));
  if (index < 0 || index >= count)
    return wfi_fail(WF_ERROR_NO_DEVICE, "there is no device %d; the devices are 0 to %d", index, count - 1);
  *device = (struct wfi_device){.index = index, .info.struct_size = sizeof device->info};
  WFI_TRY(wfi_device_open(index, device));
  const wf_device_info *info = &device->info;
  const struct wfi_limits *known = &wfi_architecture(info->arch)->limits;
  device->limits = (struct wfi_limits){info->wave_size, info->max_block_size, info->shared_memory_bytes,
                                       known->thread_bytes, known->serial_items};
  return WF_OK;
}

wf_status wf_device_describe(int device, wf_device_info *info) {
  WFI_REQUIRE(info);
  struct wfi_device opened;
  WFI_TRY(wfi_blame(__func__, open_device(device, &opened)));
  return wfi_blame(__func__, wfi_struct_out("wf_device_info", info, &opened.info, sizeof opened.info));
}

static void log_cache_problem(const wf_queue *queue) {
  struct wfi_cache_folder folder;
  wfi_find_cache_folder(&folder);
  if (folder.problem[0])
    wfi_log(queue, "the kernel cache is %s (%s)", folder.path[0] ? folder.path : "off", folder.problem);
}

static wf_status set_up(wf_queue *queue, int device) {
  WFI_TRY(open_device(device, &queue->device));
  WFI_TRY(wfi_stack_init(&queue->tables, queue->device.info.arch, &queue->device.limits));
  for (size_t i = 0; i < queue->tables.problem_count; ++i)
    wfi_log(queue, "passed over a table: %s", queue->tables.problems[i]);
  if (queue->logs)
    log_cache_problem(queue);
  WFI_TRY(wfi_load_named_bundles());
  queue->is_recorded = wfi_is_recorded();
  queue->never_compiles = wfi_never_compiles();
  int previous = 0;
  WFI_TRY(wfi_device_enter(&queue->device, &previous));
  const wf_status status = queue->owns_stream ? wfi_stream_create(&queue->stream) : WF_OK;
  wfi_device_leave(&queue->device, previous);
  queue->scratch = (struct wfi_scratch){&queue->device, .stream = queue->stream};
  return status;
}

static wf_status create(int device, void *stream, bool owns_stream, wf_queue **made) {
  *made = NULL;
  wf_queue *queue = malloc(sizeof *queue);
  if (!queue)
    return wfi_out_of_memory();
  *queue = (wf_queue){.stream = stream, .owns_stream = owns_stream, .logs = wfi_env_is_on("WAVEFOLD_LOG")};
  const char *watcher = getenv("WAVEFOLD_WATCHER");
  snprintf(queue->watcher, sizeof queue->watcher, "%s", watcher ? watcher : "");
  const wf_status status = set_up(queue, device);
  if (status != WF_OK) {
    wfi_stack_release(&queue->tables);
    free(queue);
    return status;
  }
  *made = queue;
  return WF_OK;
}

wf_status wf_queue_create(int device, wf_queue **queue) {
  WFI_REQUIRE(queue);
  return wfi_blame(__func__, create(device, NULL, true, queue));
}

wf_status wf_queue_wrap(int device, void *stream, wf_queue **queue) {
  WFI_REQUIRE(queue);
  return wfi_blame(__func__, create(device, stream, false, queue));
}

void *wf_queue_stream(const wf_queue *queue) { return queue ? queue->stream : NULL; }

wf_status wf_queue_set_allocator(wf_queue *queue, const wf_allocator *allocator) {
  WFI_REQUIRE(queue);
  wf_allocator own = {0};
  if (allocator) {
    WFI_TRY(wfi_blame(__func__, wfi_struct_in("wf_allocator", &own, sizeof own, allocator)));
    if (!own.allocate || !own.release)
      return wfi_fail(WF_ERROR_ARGUMENT, "%s: the allocator's `%s` is NULL", __func__,
                      own.allocate ? "release" : "allocate");
  }
  queue->scratch.allocator = own;
  return WF_OK;
}
