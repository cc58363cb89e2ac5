/* All that the library asks of HIP, CUDA or the CPU. A build has one implementation. */
#pragma once
#include "base/files.h"
#include <stdbool.h>
#include <wavefold/queue.h>

struct wfi_limits {
  uint32_t wave_size, max_block_size, shared_bytes;
  uint32_t thread_bytes; /* of items that one work-item may hold */
  uint32_t serial_items; /* a good tile where blocks should have one work-item, as on the CPU; else 0 */
};

/* A work-item there has a stack. */
#define WFI_CPU_LIMITS \
  { 32, 1024, 16 << 20, 32 << 10, 2048 }

struct wfi_device {
  int index;
  wf_device_info info;
  struct wfi_limits limits;
  char target[64];           /* the architecture with its features: "gfx90a:sramecc+:xnack-" */
  uint64_t max_launch_items; /* work-items in one grid */
  bool reaches_all_memory, can_start_early, has_memory_pools;
  bool needs_own_code;          /* the vendor's kernels run only if the build listed this target */
  bool spoils_captured_memsets; /* or may, in some release of its runtime */
  bool is_pretended;            /* its kernels are only recorded, for a bundle */
  uint64_t schedule;            /* the CPU's: 0, or 1 + the seed of a hostile order */
};

wf_status wfi_device_count(int *count);
wf_status wfi_device_open(int index, struct wfi_device *device);

/* Everything below, up to compiling, runs between these two. */
wf_status wfi_device_enter(const struct wfi_device *device, int *previous);
void wfi_device_leave(const struct wfi_device *device, int previous);

wf_status wfi_stream_create(void **stream);
void wfi_stream_destroy(void *stream);
wf_status wfi_stream_wait(void *stream);
wf_status wfi_stream_is_capturing(void *stream, bool *capturing);
/* For a stream that is being captured: above 0, and the same for all streams of that capture alone. */
wf_status wfi_capture_id(void *stream, uint64_t *id);
wf_status wfi_stream_wait_event(void *stream, void *event);

wf_status wfi_event_create(void **event);
wf_status wfi_marker_create(void **event); /* an event that keeps no time, and so costs less */
void wfi_event_destroy(void *event);
wf_status wfi_event_record(void *event, void *stream);
wf_status wfi_event_wait(void *event);
wf_status wfi_event_seconds(void *start, void *stop, double *seconds); /* waits for `stop` */

wf_status wfi_allocate(size_t bytes, void **memory);
wf_status wfi_release(void *memory); /* pinned memory too; waits for the whole device */
/* The same in a stream's order, which waits for nothing on a device that has memory pools. */
wf_status wfi_stream_allocate(const struct wfi_device *device, void *stream, size_t bytes, void **memory);
void wfi_stream_release(const struct wfi_device *device, void *stream, void *memory);
/* Host memory that kernels can write. */
wf_status wfi_allocate_pinned(size_t bytes, void **memory);
void wfi_release_pinned(void *memory);
wf_status wfi_clear(void *stream, void *memory, size_t bytes);
wf_status wfi_copy(void *stream, void *to, const void *from, size_t bytes);
/* It need not wait, so host memory must last until the stream has been waited for. */
wf_status wfi_copy_async(void *stream, void *to, const void *from, size_t bytes);
bool wfi_can_reach(const struct wfi_device *device, void *stream, const void *memory);

/* Once the graph that `stream` is capturing and all its instances are gone, a thread of the library calls
 * release(owned), with this device current. If this fails, it is called all the same. Where the runtime
 * cannot tell when that is, it is never called. */
wf_status wfi_graph_keep(void *stream, void (*release)(void *owned), void *owned);
/* Memory that lasts as long as that graph. */
wf_status wfi_allocate_for_graph(const struct wfi_device *device, void *stream, size_t bytes, void **memory);

/* Kernels stay loaded as long as the process, so graphs and other queues may hold them. */
struct wfi_function {
  void *handle;
  uint32_t registers, spill_bytes, static_shared_bytes;
  bool is_native; /* `handle` is a native_entry in the caller's program */
};

/* `image` is a code object, or with no bytes a function that was linked in. */
wf_status wfi_function_load(const struct wfi_device *device, const void *image, size_t bytes,
                            const char *name, struct wfi_function *function);

struct wfi_launch {
  const struct wfi_function *function;
  uint32_t blocks, block_size, shared_bytes;
  const void *arguments;
  size_t argument_bytes;
  bool starts_early; /* it may start before the kernel ahead of it ends, and waits for that itself */
};

/* How many such blocks the device runs at once. */
wf_status wfi_resident_blocks(const struct wfi_device *device, const struct wfi_launch *launch,
                              uint32_t *blocks);
wf_status wfi_launch(const struct wfi_device *device, void *stream, const struct wfi_launch *launch);
/* For the code that the vendor's library returned. */
wf_status wfi_vendor_status(int code);

/* ---- Compiling needs no device. */

enum { WFI_COMPILER_TEXT_BYTES = 256, WFI_MAX_USER_FLAGS = 256 };
void wfi_compiler_name(char name[WFI_COMPILER_TEXT_BYTES]); /* with its version */
extern const char *const wfi_compiler_flags[];              /* ends in NULL */
/* The environment's variables that the compiler reads: lists of include folders, and others. Both end in
 * NULL. */
extern const char *const wfi_include_variables[], *const wfi_compiler_variables[];

/* Tells compilers apart, by hashes. */
struct wfi_compiler {
  uint64_t name, default_name; /* as it is configured, now and by the build */
  uint64_t program;            /* of its file, which may be a wrapper; WFI_NO_FILE if there is none */
  uint64_t answer;             /* of what it says of its version, and of the flags that it would really use */
  bool answers;
};

/* Here and below, `flags` are a user's, and end in NULL. */
wf_status wfi_compiler_identify(const char *const *flags, struct wfi_compiler *identity);

/* What a compiler says that it read. Each is from malloc, or NULL where it cannot say. */
struct wfi_compiler_reading {
  char *rule;    /* for make, as from -MD */
  char *folders; /* that it searches, in order, one on each line */
};

/* A source that starts with this line may have its multiplications and additions fused. As part of the
 * source, the wish goes wherever that is stored or hashed. */
#define WFI_ALLOW_FMA "#define WF_ALLOW_FMA_\n"
static inline bool wfi_allows_fma(const char *source) {
  return __builtin_strncmp(source, WFI_ALLOW_FMA, sizeof WFI_ALLOW_FMA - 1) == 0;
}

/* The caller zeroes `reading`, and frees its parts even after a failure. With -iquoteFOLDER as the first
 * flag, the source is as if in that folder. */
wf_status wfi_compile(const char *target, const char *source, const char *const *flags,
                      struct wfi_bytes *image, struct wfi_compiler_reading *reading);
