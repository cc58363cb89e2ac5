/* A stand-in for HIP's or CUDA's runtime, so that the code above it is tested with no GPU. It has two
 * devices, and the program's current one is not the queues'. It keeps memory and copies it, but runs no
 * kernel. A call that is missing here reaches the real runtime, and fails the scenario. */
#include "config/architectures.h"
#include "platform/gpu.h"
#include "wrap.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/sort.h>
#include <vendor/twin.h>

enum { QUEUES_DEVICE, PROGRAMS_DEVICE, DEVICES };
enum { MOST_ARRAYS = 64, MOST_USER_OBJECTS = 16, VENDOR_SCRATCH_BYTES = 1000 };

static int current_device = PROGRAMS_DEVICE;
static enum GPU(StreamCaptureMode) capture_mode = GPU(StreamCaptureModeGlobal);
static GPU(Error_t) last_error;
static bool used_wrong_device, freed_too_soon;
static void *capturing_stream, *busy_stream; /* a kernel runs until its stream is waited for */
static struct { uintptr_t start, bytes; } arrays[MOST_ARRAYS];

const bool kernels_run = false, has_graphs = GPU_HAS_GRAPHS;

const char *runtime_disturbance(void) {
  return current_device != PROGRAMS_DEVICE              ? "the current device"
         : capture_mode != GPU(StreamCaptureModeGlobal) ? "the thread's capture mode"
         : last_error != GPU(Success)                   ? "the runtime's last error"
         : freed_too_soon                               ? "memory that a running kernel may use"
         : used_wrong_device                            ? "another device than its queue's"
                                                        : NULL;
}

#define RUNTIME(name, parameters) UNCHECKED_STAND_IN(GPU(name), GPU(Error_t), parameters)
#define FAIL_IN_TURN(code) \
  if (fails(__func__)) \
  return last_error = GPU(code)
/* Starts a call that acts on the current device. */
#define ON_DEVICE(code) \
  used_wrong_device |= current_device != QUEUES_DEVICE; \
  FAIL_IN_TURN(code)
/* Ends a call that puts something back. No caller could mend its failure, so it takes effect regardless. */
#define DONE_REGARDLESS() return fails(__func__) ? GPU(ErrorUnknown) : GPU(Success)

/* NOLINTBEGIN(misc-unused-parameters): a stand-in has little use for most */
#pragma GCC diagnostic ignored "-Wunused-parameter"

RUNTIME(GetLastError, (void)) {
  const GPU(Error_t) code = last_error;
  last_error = GPU(Success);
  return code;
}

RUNTIME(GetDeviceCount, (int *count)) {
  FAIL_IN_TURN(ErrorUnknown);
  *count = DEVICES;
  return GPU(Success);
}

RUNTIME(GetDevice, (int *device)) {
  FAIL_IN_TURN(ErrorUnknown);
  *device = current_device;
  return GPU(Success);
}

RUNTIME(SetDevice, (int device)) {
  if (device == PROGRAMS_DEVICE) {
    current_device = device;
    DONE_REGARDLESS();
  }
  FAIL_IN_TURN(ErrorUnknown);
  current_device = device;
  return GPU(Success);
}

RUNTIME(ThreadExchangeStreamCaptureMode, (enum GPU(StreamCaptureMode) * mode)) {
  const enum GPU(StreamCaptureMode) before = capture_mode;
  capture_mode = *mode;
  *mode = before;
  DONE_REGARDLESS();
}

/* ---- Streams and events. */

#define CREATES(handle) \
  ON_DEVICE(ErrorUnknown); \
  *(handle) = hold(1); \
  return GPU(Success)
#define DESTROYS(handle) \
  free(handle); \
  DONE_REGARDLESS()
#define ONLY_FAILS() \
  FAIL_IN_TURN(ErrorUnknown); \
  return GPU(Success)

RUNTIME(StreamCreate, (GPU(Stream_t) * stream)) { CREATES(stream); }
RUNTIME(StreamCreateWithFlags, (GPU(Stream_t) * stream, unsigned flags)) { CREATES(stream); }
RUNTIME(StreamWaitEvent, (GPU(Stream_t) stream, GPU(Event_t) event, unsigned flags)) { ONLY_FAILS(); }
RUNTIME(StreamDestroy, (GPU(Stream_t) stream)) { DESTROYS(stream); }
RUNTIME(EventCreate, (GPU(Event_t) * event)) { CREATES(event); }
RUNTIME(EventCreateWithFlags, (GPU(Event_t) * event, unsigned flags)) { CREATES(event); }
RUNTIME(EventDestroy, (GPU(Event_t) event)) { DESTROYS(event); }
RUNTIME(EventRecord, (GPU(Event_t) event, GPU(Stream_t) stream)) { ONLY_FAILS(); }
RUNTIME(EventSynchronize, (GPU(Event_t) event)) { ONLY_FAILS(); }

RUNTIME(StreamSynchronize, (GPU(Stream_t) stream)) {
  if (stream == busy_stream)
    busy_stream = NULL;
  ONLY_FAILS();
}

RUNTIME(EventElapsedTime, (float *milliseconds, GPU(Event_t) start, GPU(Event_t) stop)) {
  *milliseconds = 1;
  ONLY_FAILS();
}

/* ---- Memory. */

static size_t array_at(uintptr_t address) {
  size_t i = 0;
  while (i < MOST_ARRAYS && address - arrays[i].start >= arrays[i].bytes)
    ++i;
  return i;
}

RUNTIME(Malloc, (void **memory, size_t bytes)) {
  ON_DEVICE(ErrorMemoryAllocation);
  size_t i = 0;
  while (arrays[i].bytes > 0)
    if (++i == MOST_ARRAYS)
      abort();
  arrays[i].start = (uintptr_t)(*memory = hold(bytes));
  arrays[i].bytes = bytes;
  return GPU(Success);
}

RUNTIME(Free, (void *memory)) {
  const size_t i = array_at((uintptr_t)memory);
  if (i == MOST_ARRAYS)
    abort();
  arrays[i].bytes = 0;
  DESTROYS(memory);
}

RUNTIME(MallocAsync, (void **memory, size_t bytes, GPU(Stream_t) stream)) {
  return JOINED(__wrap_, GPU(Malloc))(memory, bytes);
}

RUNTIME(FreeAsync, (void *memory, GPU(Stream_t) stream)) {
  freed_too_soon |= busy_stream && stream != busy_stream;
  return JOINED(__wrap_, GPU(Free))(memory);
}

UNCHECKED_STAND_IN(GPU_HOST_FREE, GPU(Error_t), (void *memory)) { DESTROYS(memory); }

static GPU(Error_t) pinned_allocation(void **memory, size_t bytes) {
  ON_DEVICE(ErrorMemoryAllocation);
  *memory = hold(bytes);
  return GPU(Success);
}

RUNTIME(MemsetAsync, (void *memory, int value, size_t bytes, GPU(Stream_t) stream)) {
  ON_DEVICE(ErrorUnknown);
  memset(memory, value, bytes);
  return GPU(Success);
}

RUNTIME(MemcpyAsync,
        (void *to, const void *from, size_t bytes, enum GPU(MemcpyKind) kind, GPU(Stream_t) stream)) {
  ON_DEVICE(ErrorUnknown);
  memcpy(to, from, bytes);
  return GPU(Success);
}

/* ---- Graphs. */

static struct user_object {
  void *data;
  void (*destroy)(void *data);
} * graphs_objects[MOST_USER_OBJECTS];
static size_t graphs_object_count;

static void release(struct user_object *object) {
  can_start_threads = false; /* so that the next wait does the releasing, in an order that can be repeated */
  object->destroy(object->data);
  can_start_threads = true;
  free(object);
}

void begin_capture(void *stream) { capturing_stream = stream; }

void end_capture_and_destroy_graph(void) {
  capturing_stream = NULL;
  while (graphs_object_count > 0)
    release(graphs_objects[--graphs_object_count]);
}

RUNTIME(StreamIsCapturing, (GPU(Stream_t) stream, enum GPU(StreamCaptureStatus) * state)) {
  *state = stream == capturing_stream ? GPU(StreamCaptureStatusActive) : GPU(StreamCaptureStatusNone);
  ONLY_FAILS();
}

#if GPU_HAS_GRAPHS
RUNTIME(UserObjectCreate,
        (GPU(UserObject_t) * made, void *data, GPU(HostFn_t) destroy, unsigned references, unsigned flags)) {
  FAIL_IN_TURN(ErrorUnknown);
  struct user_object *object = hold(sizeof *object);
  *object = (struct user_object){data, destroy};
  *made = (void *)object;
  return GPU(Success);
}

RUNTIME(GraphRetainUserObject,
        (GPU(Graph_t) graph, GPU(UserObject_t) object, unsigned count, unsigned flags)) {
  FAIL_IN_TURN(ErrorUnknown);
  if (graphs_object_count == MOST_USER_OBJECTS)
    abort();
  graphs_objects[graphs_object_count++] = (void *)object;
  return GPU(Success);
}

RUNTIME(UserObjectRelease, (GPU(UserObject_t) object, unsigned count)) {
  release((void *)object);
  DONE_REGARDLESS();
}
#endif

/* ---- The vendor's library. */

STAND_IN(wfi_vendor_run, int,
         (wfi_twin * twin, const struct wfi_twin_call *call, void *scratch, size_t *bytes)) {
  ON_DEVICE(ErrorUnknown);
  *bytes = VENDOR_SCRATCH_BYTES;
  return GPU(Success);
}

STAND_IN(wfi_vendor_sort, int, (const struct wfi_sort *sort, void *scratch, size_t *bytes)) {
  ON_DEVICE(ErrorUnknown);
  *bytes = VENDOR_SCRATCH_BYTES;
  return GPU(Success);
}

/* ---- What HIP and CUDA do not share. */

static GPU(Error_t) launched_on(void *stream) {
  if (stream != capturing_stream)
    busy_stream = stream;
  return GPU(Success);
}

#define DESCRIBE(facts) \
  memset(facts, 0, sizeof *(facts)); \
  snprintf((facts)->name, sizeof(facts)->name, "a stand-in"); \
  (facts)->warpSize = (int)wfi_architecture(FIRST_TARGET)->limits.wave_size; \
  (facts)->maxThreadsPerBlock = (int)wfi_architecture(FIRST_TARGET)->limits.max_block_size; \
  (facts)->multiProcessorCount = 4; \
  (facts)->totalGlobalMem = (size_t)1 << 34

#ifdef __HIP_PLATFORM_AMD__
RUNTIME(GetDeviceProperties, (hipDeviceProp_t * facts, int device)) {
  DESCRIBE(facts);
  facts->sharedMemPerBlock = wfi_architecture(FIRST_TARGET)->limits.shared_bytes;
  snprintf(facts->gcnArchName, sizeof facts->gcnArchName, FIRST_TARGET);
  ONLY_FAILS();
}

RUNTIME(DeviceGetAttribute, (int *value, hipDeviceAttribute_t attribute, int device)) {
  *value = 0;
  ONLY_FAILS();
}

RUNTIME(PointerGetAttributes, (hipPointerAttribute_t * facts, const void *memory)) {
  if (array_at((uintptr_t)memory) == MOST_ARRAYS)
    return last_error = hipErrorInvalidValue;
  *facts = (hipPointerAttribute_t){hipMemoryTypeDevice, .devicePointer = (void *)memory};
  ONLY_FAILS();
}

RUNTIME(HostMalloc, (void **memory, size_t bytes, unsigned flags)) {
  return pinned_allocation(memory, bytes);
}
RUNTIME(ModuleLoadData, (hipModule_t * module, const void *image)) { CREATES(module); }
RUNTIME(ModuleUnload, (hipModule_t module)) { DESTROYS(module); }

RUNTIME(ModuleGetFunction, (hipFunction_t * function, hipModule_t module, const char *name)) {
  *function = (void *)module;
  ONLY_FAILS();
}

RUNTIME(FuncGetAttribute, (int *value, hipFunction_attribute attribute, hipFunction_t function)) {
  *value = 0;
  ONLY_FAILS();
}

RUNTIME(ModuleOccupancyMaxActiveBlocksPerMultiprocessor,
        (int *blocks, hipFunction_t function, int block_size, size_t shared_bytes)) {
  *blocks = 1;
  ONLY_FAILS();
}

RUNTIME(ModuleLaunchKernel, (hipFunction_t function, unsigned blocks, unsigned blocks_y, unsigned blocks_z,
                             unsigned size, unsigned size_y, unsigned size_z, unsigned shared_bytes,
                             hipStream_t stream, void **values, void **extra)) {
  ON_DEVICE(ErrorLaunchFailure);
  return launched_on(stream);
}

#if GPU_HAS_GRAPHS
RUNTIME(StreamGetCaptureInfo_v2, (hipStream_t stream, hipStreamCaptureStatus *state, unsigned long long *id,
                                  hipGraph_t *graph, const hipGraphNode_t **last, size_t *count)) {
  ONLY_FAILS();
}
#endif
#else
RUNTIME(GetDeviceProperties, (struct cudaDeviceProp * facts, int device)) {
  DESCRIBE(facts);
  facts->sharedMemPerBlockOptin = wfi_architecture(FIRST_TARGET)->limits.shared_bytes;
  const int number = (int)strtol(strchr(FIRST_TARGET, '_') + 1, NULL, 10);
  facts->memoryPoolsSupported = 1;
  facts->major = number / 10;
  facts->minor = number % 10;
  ONLY_FAILS();
}

RUNTIME(PointerGetAttributes, (struct cudaPointerAttributes * facts, const void *memory)) {
  *facts = (struct cudaPointerAttributes){0};
  if (array_at((uintptr_t)memory) < MOST_ARRAYS)
    *facts = (struct cudaPointerAttributes){.type = cudaMemoryTypeDevice, .devicePointer = (void *)memory};
  ONLY_FAILS();
}

RUNTIME(HostAlloc, (void **memory, size_t bytes, unsigned flags)) { return pinned_allocation(memory, bytes); }

RUNTIME(LibraryLoadData,
        (cudaLibrary_t * library, const void *image, enum cudaJitOption *jit, void **jit_values,
         unsigned jit_count, enum cudaLibraryOption *options, void **values, unsigned count)) {
  CREATES(library);
}

RUNTIME(LibraryUnload, (cudaLibrary_t library)) { DESTROYS(library); }

RUNTIME(LibraryGetKernel, (cudaKernel_t * kernel, cudaLibrary_t library, const char *name)) {
  *kernel = (void *)library;
  ONLY_FAILS();
}

RUNTIME(FuncGetAttributes, (struct cudaFuncAttributes * facts, const void *kernel)) {
  memset(facts, 0, sizeof *facts);
  ONLY_FAILS();
}

RUNTIME(KernelSetAttributeForDevice,
        (cudaKernel_t kernel, enum cudaFuncAttribute which, int value, int device)) {
  ONLY_FAILS();
}

RUNTIME(OccupancyMaxActiveBlocksPerMultiprocessor,
        (int *blocks, const void *kernel, int block_size, size_t shared_bytes)) {
  *blocks = 1;
  ONLY_FAILS();
}

RUNTIME(LaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel, void **values)) {
  ON_DEVICE(ErrorLaunchFailure);
  return launched_on(config->stream);
}

UNCHECKED_STAND_IN(CUDA_CAPTURE_INFO, cudaError_t,
                   (cudaStream_t stream, enum cudaStreamCaptureStatus *state, unsigned long long *id,
                    cudaGraph_t *graph, const cudaGraphNode_t **last, const cudaGraphEdgeData **edges,
                    size_t *count)) {
  ONLY_FAILS();
}
#endif

/* The real ones would start the runtime. */
UNCHECKED_STAND_IN(GPU(GetErrorString), const char *, (GPU(Error_t) code)) {
  return "the runtime was made to fail";
}
UNCHECKED_STAND_IN(GPU(GetErrorName), const char *, (GPU(Error_t) code)) { return "an error"; }
/* NOLINTEND(misc-unused-parameters) */
