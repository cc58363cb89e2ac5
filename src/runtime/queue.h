#pragma once
#include "config/table_stack.h"
#include "faults.h"
#include "kernel/cache.h"
#include "platform/platform.h"
#include "scratch.h"

struct wfi_twin_size {
  uint64_t kind[6];
  size_t bytes;
};

struct wf_queue {
  struct wfi_device device;
  void *stream;
  void *marker; /* an event for wf_queue_after; NULL until then */
  bool owns_stream, logs, is_recorded, never_compiles;
  uint64_t pretended_outputs; /* unless 0, a rehearsal plans for this many, where they are not tied to n */
  char watcher[64];           /* the address of the command that profiles or tunes this program, or "" */
  struct wfi_table_stack tables;
  struct wfi_scratch scratch;
  struct wfi_twin_size twin_size; /* the scratch of the last call that ran the vendor's kernel */
  struct wfi_faults *faults;      /* NULL until a kernel needs it */
  wf_call_report last_report;
  wf_config last_config;
  char compiler[WFI_COMPILER_TEXT_BYTES], kernel_source[WFI_HASH_TEXT_BYTES]; /* for wf_build_describe */
};

/* For public functions: evaluates `work` with the queue's device current, and returns its status. */
#define WFI_RETURN_ON_DEVICE(queue, name, work) \
  do { \
    int previous_device = 0; \
    WFI_TRY(wfi_blame(name, wfi_device_enter(&(queue)->device, &previous_device))); \
    const wf_status outcome = (work); \
    wfi_device_leave(&(queue)->device, previous_device); \
    return wfi_blame(name, outcome); \
  } while (0)

/* Writes a line to standard error under WAVEFOLD_LOG. */
void wfi_log(const wf_queue *queue, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline wf_status wfi_queue_fault(wf_queue *queue) {
  return wfi_take_fault(queue->faults, queue->device.limits.wave_size);
}
