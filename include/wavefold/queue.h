/* Devices, queues and memory: enough to need no HIP header. Memory from hipMalloc works too. */
#ifndef WAVEFOLD_QUEUE_H
#define WAVEFOLD_QUEUE_H

#include <stddef.h>
#include <stdint.h>
#include <wavefold/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What wf_device_describe tells of a device. */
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
/* Devices are numbered from 0. Set `struct_size` in `info` first. */
wf_status wf_device_describe(int device, wf_device_info *info);

/* A device, a stream, and the scratch memory of its calls. */
typedef struct wf_queue wf_queue;

/* Creates a queue with a stream of its own. */
wf_status wf_queue_create(int device, wf_queue **queue);
/* Creates a queue on your hipStream_t, which may be NULL. The stream remains yours. */
wf_status wf_queue_wrap(int device, void *stream, wf_queue **queue);
/* The queue's hipStream_t, on which you may launch kernels of your own. */
void *wf_queue_stream(const wf_queue *queue);
/* Waits for all work on the queue, and returns any error that its kernels reported. */
wf_status wf_queue_wait(wf_queue *queue);
/* Later work on `queue` waits for the work that `other` has so far. The host does not wait. */
wf_status wf_queue_after(wf_queue *queue, wf_queue *other);
/* Waits for the queue's work first. Destroying NULL does nothing. */
void wf_queue_destroy(wf_queue *queue);

/* The program's own source of scratch memory. Both functions are called by the thread that uses the queue,
 * with the queue's device current, and may not use the queue. */
typedef struct wf_allocator {
  size_t struct_size;
  void *(*allocate)(void *context, size_t bytes, void *stream); /* NULL: there is no memory */
  void (*release)(void *context, void *memory, void *stream);   /* work on `stream` may still use it */
  void *context;
} wf_allocator;

/* Takes all scratch beyond the queue's small fixed part from `allocator`. Each call releases what it took
 * before it returns. A call that is being captured does not use the allocator. NULL restores the default. */
wf_status wf_queue_set_allocator(wf_queue *queue, const wf_allocator *allocator);
/* Waits, and releases all of the queue's scratch except the fixed part. */
wf_status wf_queue_trim(wf_queue *queue);

/* Allocates device memory. A size of 0 gives NULL. */
wf_status wf_malloc(wf_queue *queue, size_t bytes, void **memory);
/* Allocates pinned host memory, which kernels can use too. */
wf_status wf_malloc_host(wf_queue *queue, size_t bytes, void **memory);
/* Waits for the queue, and frees either kind of memory. Freeing NULL does nothing. */
wf_status wf_free(wf_queue *queue, void *memory);
/* Copies in any direction. Host memory, pinned or not, is ready to read or to reuse on return. */
wf_status wf_copy(wf_queue *queue, void *to, const void *from, size_t bytes);
/* Copies in the queue's order, and does not wait if the host memory is pinned. Do not touch that memory
 * until you have waited for the queue. */
wf_status wf_copy_async(wf_queue *queue, void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
