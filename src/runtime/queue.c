#include "queue.h"

#include "base/error.h"
#include "base/structs.h"
#include "base/text.h"
#include "kernel/cache_folder.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <wavefold/device/launch_abi.h>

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
  device->limits = (struct wfi_limits){info->wave_size, info->max_block_size, info->shared_memory_bytes,
                                       wfi_architecture(info->arch)->limits.thread_bytes};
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
  int previous = 0;
  WFI_TRY(wfi_device_enter(&queue->device, &previous));
  const wf_status status = queue->owns_stream ? wfi_stream_create(&queue->stream) : WF_OK;
  wfi_device_leave(&queue->device, previous);
  return status;
}

static wf_status create(int device, void *stream, bool owns_stream, wf_queue **made) {
  *made = NULL;
  wf_queue *queue = malloc(sizeof *queue);
  if (!queue)
    return wfi_out_of_memory();
  *queue = (wf_queue){.stream = stream, .owns_stream = owns_stream, .logs = wfi_env_is_on("WAVEFOLD_LOG")};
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

wf_status wfi_take_fault(wf_queue *queue) {
  const unsigned fault = queue->fault ? __atomic_exchange_n(queue->fault, 0, __ATOMIC_RELAXED) : 0;
  if (fault == 0)
    return WF_OK;
  if ((fault & 0xff) == WFI_FAULT_GROUP_SIZE)
    return wfi_fail(WF_ERROR_DEVICE,
                    "a kernel stopped: a logical group's size is %u; it must be a power of two, and at most "
                    "the wave (%u)",
                    fault >> 8, (unsigned)queue->device.limits.wave_size);
  return wfi_fail(
      WF_ERROR_DEVICE,
      "a kernel stopped: barriers, shared memory and logical groups need an nd-range; give `local` sizes");
}

static wf_status wait_and_trim(wf_queue *queue) {
  WFI_TRY(wfi_stream_wait(queue->stream));
  wfi_scratch_trim(&queue->scratch);
  return wfi_take_fault(queue);
}

wf_status wf_queue_wait(wf_queue *queue) {
  WFI_REQUIRE(queue);
  WFI_RETURN_ON_DEVICE(queue, __func__, wait_and_trim(queue));
}

void wf_queue_destroy(wf_queue *queue) {
  if (!queue)
    return;
  int previous = 0;
  /* There is no second chance, and a runtime takes its things back whichever device is current. */
  const bool entered = wfi_device_enter(&queue->device, &previous) == WF_OK;
  (void)wfi_stream_wait(queue->stream);
  wfi_scratch_release(&queue->scratch);
  if (queue->fault)
    wfi_release_fault_word(queue->fault);
  if (queue->owns_stream)
    wfi_stream_destroy(queue->stream);
  if (entered)
    wfi_device_leave(&queue->device, previous);
  wfi_stack_release(&queue->tables);
  free(queue);
}
