/* A stand-in for HIP's or CUDA's runtime, so that the code above it is tested with no GPU. It has two
 * devices, and the program's current one is not the queues'. It keeps memory and copies it, but runs no
 * kernel. A call that is missing here reaches the real runtime, and fails the scenario.
 * hip_runtime.c and cuda_runtime.c have what the two do not share. */
#include "gpu_runtime.h"

#include "config/architectures.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <vendor/twin.h>

enum { MOST_ARRAYS = 64, MOST_USER_OBJECTS = 16, VENDOR_SCRATCH_BYTES = 1000 };

struct stand_in stand_in = {INT_MAX, FIRST_TARGET, .current_device = PROGRAMS_DEVICE};

static enum GPU(StreamCaptureMode) capture_mode = GPU(StreamCaptureModeGlobal);
static bool freed_too_soon;
static void *busy_stream; /* a kernel runs until its stream is waited for */
static struct {
  uintptr_t start, bytes;
  int device;
} arrays[MOST_ARRAYS];

const bool kernels_run = false, has_graphs = GPU_HAS_GRAPHS;

const char *runtime_disturbance(void) {
  return stand_in.current_device != PROGRAMS_DEVICE     ? "the current device"
         : capture_mode != GPU(StreamCaptureModeGlobal) ? "the thread's capture mode"
         : stand_in.last_error != GPU(Success)          ? "the runtime's last error"
         : freed_too_soon                               ? "memory that a running kernel may use"
         : stand_in.used_wrong_device                   ? "another device than its queue's"
                                                        : NULL;
}

struct wfi_limits device_limits(void) {
  return stand_in.limits.wave_size ? stand_in.limits : wfi_architecture(stand_in.target)->limits;
}

GPU(Error_t) launched_on(void *stream) {
  if (stream != stand_in.capturing_stream)
    busy_stream = stream;
  return GPU(Success);
}

/* NOLINTBEGIN(misc-unused-parameters): a stand-in has little use for most */
#pragma GCC diagnostic ignored "-Wunused-parameter"

RUNTIME(GetLastError, (void)) {
  const GPU(Error_t) code = stand_in.last_error;
  stand_in.last_error = GPU(Success);
  return code;
}

RUNTIME(GetDeviceCount, (int *count)) {
  FAIL_IN_TURN(ErrorUnknown);
  *count = DEVICES;
  return GPU(Success);
}

RUNTIME(GetDevice, (int *device)) {
  FAIL_IN_TURN(ErrorUnknown);
  *device = stand_in.current_device;
  return GPU(Success);
}

RUNTIME(SetDevice, (int device)) {
  if (device == PROGRAMS_DEVICE) {
    stand_in.current_device = device;
    DONE_REGARDLESS();
  }
  FAIL_IN_TURN(ErrorUnknown);
  stand_in.current_device = device;
  return GPU(Success);
}

RUNTIME(ThreadExchangeStreamCaptureMode, (enum GPU(StreamCaptureMode) * mode)) {
  const enum GPU(StreamCaptureMode) before = capture_mode;
  capture_mode = *mode;
  *mode = before;
  DONE_REGARDLESS();
}

/* ---- Streams and events. */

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

int owner_of(const void *memory) {
  const size_t i = array_at((uintptr_t)memory);
  return i < MOST_ARRAYS ? arrays[i].device : -1;
}

void *allocate_on(int device, size_t bytes) {
  size_t i = 0;
  while (arrays[i].bytes > 0)
    if (++i == MOST_ARRAYS)
      abort();
  void *memory = hold(bytes);
  arrays[i].start = (uintptr_t)memory;
  arrays[i].bytes = bytes;
  arrays[i].device = device;
  return memory;
}

RUNTIME(Malloc, (void **memory, size_t bytes)) {
  ON_DEVICE(ErrorMemoryAllocation);
  *memory = allocate_on(stand_in.current_device, bytes);
  return GPU(Success);
}

RUNTIME(Free, (void *memory)) {
  const size_t i = array_at((uintptr_t)memory);
  if (i == MOST_ARRAYS)
    abort();
  arrays[i].bytes = 0;
  DESTROYS(memory);
}

/* HIP refuses these two beside a blocking stream's capture, and does not make that the last error. */
static bool pools_are_refused(void) {
#ifdef __HIP_PLATFORM_AMD__
  return stand_in.capturing_stream && stand_in.hip_version >= 60400000;
#else
  return false;
#endif
}

RUNTIME(MallocAsync, (void **memory, size_t bytes, GPU(Stream_t) stream)) {
  if (pools_are_refused())
    return GPU(ErrorStreamCaptureUnsupported);
  return JOINED(__wrap_, GPU(Malloc))(memory, bytes);
}

RUNTIME(FreeAsync, (void *memory, GPU(Stream_t) stream)) {
  if (pools_are_refused())
    return GPU(ErrorStreamCaptureUnsupported);
  freed_too_soon |= busy_stream && stream != busy_stream;
  return JOINED(__wrap_, GPU(Free))(memory);
}

UNCHECKED_STAND_IN(GPU_HOST_FREE, GPU(Error_t), (void *memory)) { DESTROYS(memory); }

GPU(Error_t) allocate_pinned(void **memory, size_t bytes) {
  ON_DEVICE(ErrorMemoryAllocation);
  *memory = hold(bytes);
  return GPU(Success);
}

RUNTIME(MemsetAsync, (void *memory, int value, size_t bytes, GPU(Stream_t) stream)) {
  ON_DEVICE(ErrorUnknown);
  memset(memory, value, bytes);
  stand_in.cleared_by_memset |= stream == stand_in.capturing_stream;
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

void begin_capture(void *stream) { stand_in.capturing_stream = stream; }

void destroy_instance(void) {
  while (graphs_object_count > 0)
    release(graphs_objects[--graphs_object_count]);
}

/* An instance holds its graph's user objects from ROCm 6.2, whose Graph::clone is the first to retain them.
 */
void end_capture_and_keep_instance(void) {
  stand_in.capturing_stream = NULL;
  if (stand_in.hip_version < 60200000)
    destroy_instance();
}

void end_capture_and_destroy_graph(void) {
  end_capture_and_keep_instance();
  destroy_instance();
}

RUNTIME(StreamIsCapturing, (GPU(Stream_t) stream, enum GPU(StreamCaptureStatus) * state)) {
  *state =
      stream == stand_in.capturing_stream ? GPU(StreamCaptureStatusActive) : GPU(StreamCaptureStatusNone);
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

/* The real ones would start the runtime. */
UNCHECKED_STAND_IN(GPU(GetErrorString), const char *, (GPU(Error_t) code)) {
  return "the runtime was made to fail";
}
UNCHECKED_STAND_IN(GPU(GetErrorName), const char *, (GPU(Error_t) code)) { return "an error"; }
/* NOLINTEND(misc-unused-parameters) */
