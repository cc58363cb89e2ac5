/* What a captured graph keeps alive. The runtime tells us when the graph is gone, in a callback that may not
 * call the runtime, so a short-lived thread of ours does the releasing. */
#include "base/error.h"
#include "gpu.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct kept {
  struct kept *next;
  void (*release)(void *owned);
  void *owned;
  int device;
};

static _Atomic(struct kept *) orphans;
static atomic_bool stranded;

wf_status wfi_gpu_refuse_capture(void) {
  return wfi_fail(WF_ERROR_UNSUPPORTED, "capturing this call in a graph needs ROCm 5.3 or later");
}

/* No caller can be told of a failure here, and the program must not find it as its own last error. */
static bool succeeds(GPU(Error_t) code) {
  if (code != GPU(Success))
    (void)GPU(GetLastError)();
  return code == GPU(Success);
}

static void release_orphans(void) {
  for (struct kept *kept = atomic_exchange(&orphans, NULL), *next = NULL; kept; kept = next) {
    next = kept->next;
    succeeds(GPU(SetDevice)(kept->device));
    kept->release(kept->owned);
    free(kept);
  }
}

void wfi_gpu_release_stranded(void) {
  int current = 0;
  if (!stranded || !succeeds(GPU(GetDevice)(&current)))
    return;
  stranded = false;
  release_orphans();
  succeeds(GPU(SetDevice)(current));
}

#if GPU_HAS_GRAPHS
static pthread_mutex_t releasing = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_thread;
static pid_t owner;

/* The runtime is about to be torn down, so the thread must be out of it, and stay out. */
static void stop_releasing(void) {
  if (getpid() == owner)
    pthread_mutex_lock(&releasing);
}

static void watch_for_exit(void) {
  owner = getpid();
  (void)atexit(stop_releasing);
}

static void *release_in_thread(void *unused) {
  pthread_mutex_lock(&releasing);
  has_thread = false;
  release_orphans();
  pthread_mutex_unlock(&releasing);
  return unused;
}

static void graph_is_gone(void *data) {
  struct kept *kept = data;
  kept->next = orphans;
  while (!atomic_compare_exchange_weak(&orphans, &kept->next, kept)) {
  }
  pthread_t thread;
  if (atomic_exchange(&has_thread, true))
    return;
  if (pthread_create(&thread, NULL, release_in_thread, NULL) == 0) {
    pthread_detach(thread);
  } else {
    has_thread = false;
    stranded = true;
  }
}

static wf_status tie_to_graph(void *stream, void (*release)(void *owned), void *owned) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_for_exit);
  struct kept *kept = malloc(sizeof *kept);
  if (!kept) {
    release(owned);
    return wfi_out_of_memory();
  }
  *kept = (struct kept){.release = release, .owned = owned};
  enum GPU(StreamCaptureStatus) state = GPU(StreamCaptureStatusNone);
  GPU(Graph_t) graph = NULL;
  GPU(UserObject_t) object = NULL;
  GPU(Error_t) code = GPU(GetDevice)(&kept->device);
  if (code == GPU(Success))
    code = GPU_CAPTURE_INFO(stream, &state, NULL, &graph);
  if (code == GPU(Success))
    code = GPU(UserObjectCreate)(&object, kept, graph_is_gone, 1, GPU(UserObjectNoDestructorSync));
  if (code != GPU(Success)) {
    release(owned);
    free(kept);
  } else if ((code = GPU(GraphRetainUserObject)(graph, object, 1, GPU(GraphUserObjectMove))) !=
             GPU(Success)) {
    (void)GPU(UserObjectRelease)(object, 1);
  }
  return wfi_gpu_check(code, "tie the memory to the graph");
}

/* Programs destroy a graph once they have its instance. If that holds nothing, no time is safe to release. */
wf_status wfi_graph_keep(void *stream, void (*release)(void *owned), void *owned) {
  bool instances_hold = false;
  const wf_status status = wfi_gpu_instances_hold_objects(&instances_hold);
  if (status != WF_OK)
    release(owned);
  return instances_hold ? tie_to_graph(stream, release, owned) : status;
}

wf_status wfi_capture_id(void *stream, uint64_t *id) {
  enum GPU(StreamCaptureStatus) state = GPU(StreamCaptureStatusNone);
  unsigned long long number = 0;
  GPU(Graph_t) graph = NULL;
  WFI_TRY(wfi_gpu_check(GPU_CAPTURE_INFO(stream, &state, &number, &graph), "use the stream"));
  *id = number + 1;
  return WF_OK;
}
#else
wf_status wfi_capture_id(void *stream, uint64_t *id) {
  (void)stream;
  *id = 0;
  return wfi_gpu_refuse_capture();
}

wf_status wfi_graph_keep(void *stream, void (*release)(void *owned), void *owned) {
  (void)stream;
  release(owned);
  return wfi_gpu_refuse_capture();
}
#endif

/* A stream of its own orders a graph's memory, so that taking and giving it back wait for no other work. */
static void release_pooled(void *memory) {
  GPU(Stream_t) own = NULL;
  if (GPU(StreamCreateWithFlags)(&own, GPU(StreamNonBlocking)) != GPU(Success)) {
    (void)GPU(GetLastError)();
    (void)wfi_release(memory);
    return;
  }
  (void)wfi_gpu_free_in_stream(own, memory);
  /* A pool hands its free memory back at a wait. */
  if (GPU_BESIDE_CAPTURES(GPU(StreamSynchronize)(own)) != GPU(Success))
    (void)GPU(GetLastError)();
  (void)GPU(StreamDestroy)(own);
}

static void release_plain(void *memory) { (void)wfi_release(memory); }

wf_status wfi_allocate_for_graph(const struct wfi_device *device, void *stream, size_t bytes, void **memory) {
  GPU(Stream_t) own = NULL;
  WFI_TRY(wfi_gpu_check(GPU(StreamCreateWithFlags)(&own, GPU(StreamNonBlocking)), "create a stream"));
  wf_status status = wfi_stream_allocate(device, own, bytes, memory);
  if (status == WF_OK) {
    status = wfi_gpu_check(GPU_BESIDE_CAPTURES(GPU(StreamSynchronize)(own)), "allocate");
    if (status != WF_OK)
      wfi_stream_release(device, own, *memory);
  }
  (void)GPU(StreamDestroy)(own);
  WFI_TRY(status);
  return wfi_graph_keep(stream, device->has_memory_pools ? release_pooled : release_plain, *memory);
}
