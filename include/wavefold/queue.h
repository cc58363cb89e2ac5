/* Devices, queues and memory: enough to need no HIP header. Memory from hipMalloc works too. */
#ifndef WAVEFOLD_QUEUE_H
#define WAVEFOLD_QUEUE_H

#include <stddef.h>
#include <stdint.h>
#include <wavefold/error.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wf_device_info {
  size_t struct_size;
  char platform[16]; /* "amd", "nvidia", "hip-cpu" or "cpu" */
  char arch[32];     /* "gfx942", "sm_90", "cpu" */
  char name[256];
  uint32_t wave_size, max_block_size, compute_units, shared_memory_bytes;
  uint64_t memory_bytes;
} wf_device_info;

/* With no device, *count is 0 and the status is WF_ERROR_NO_DEVICE, so that the message can say why. */
wf_status wf_device_count(int *count);
wf_status wf_device_describe(int device, wf_device_info *info);

typedef struct wf_queue wf_queue; /* a device, a stream, and the scratch memory of its calls */

wf_status wf_queue_create(int device, wf_queue **queue);
wf_status wf_queue_wrap(int device, void *stream, wf_queue **queue); /* borrows a hipStream_t, NULL too */
void *wf_queue_stream(const wf_queue *queue);
wf_status wf_queue_wait(wf_queue *queue);
/* Later work on `queue` waits for the work that `other` has so far. The host does not wait. */
wf_status wf_queue_after(wf_queue *queue, wf_queue *other);
void wf_queue_destroy(wf_queue *queue); /* waits first; destroying or freeing NULL does nothing */

/* The program's own source of scratch memory. Both functions are called by the thread that uses the queue,
 * with the queue's device current, and may not use the queue. */
typedef struct wf_allocator {
  size_t struct_size;
  void *(*allocate)(void *context, size_t bytes, void *stream); /* NULL: there is no memory */
  void (*release)(void *context, void *memory, void *stream);   /* work on `stream` may still use it */
  void *context;
} wf_allocator;

/* Scratch beyond the queue's small fixed part comes from it, and is released before the call that took it
 * returns. A call that is being captured does not use it. NULL: the library's own again. */
wf_status wf_queue_set_allocator(wf_queue *queue, const wf_allocator *allocator);
wf_status wf_queue_trim(wf_queue *queue); /* waits, and gives back all scratch but the fixed part */

wf_status wf_malloc(wf_queue *queue, size_t bytes, void **memory);      /* 0 bytes give NULL */
wf_status wf_malloc_host(wf_queue *queue, size_t bytes, void **memory); /* pinned; kernels can use it too */
wf_status wf_free(wf_queue *queue, void *memory);                       /* of either kind; waits first */
/* Any direction. Host memory, pinned or not, is ready to read or to reuse on return. */
wf_status wf_copy(wf_queue *queue, void *to, const void *from, size_t bytes);
/* In the queue's order, with no wait if any host memory is pinned. Leave that memory alone until the queue
 * has been waited for. */
wf_status wf_copy_async(wf_queue *queue, void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
