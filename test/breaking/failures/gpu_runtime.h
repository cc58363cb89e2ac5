/* What the parts of the stand-in runtime share, and what a test may set and see of it. */
#pragma once
#include "platform/gpu.h"
#include "wrap.h"

enum { QUEUES_DEVICE, PROGRAMS_DEVICE, DEVICES };

extern struct stand_in {
  int hip_version; /* as HIP_VERSION. By default the newest, whose rules are CUDA's too */
  const char *target;
  struct wfi_limits limits; /* all zero: the target's */
  bool reaches_host_memory, can_have_peers;

  int current_device;
  GPU(Error_t) last_error;
  bool used_wrong_device, has_peer_access;
  void *capturing_stream;
  /* What the last capture has cleared, and how. */
  void *cleared;
  size_t cleared_bytes;
  bool cleared_by_memset;
} stand_in;

/* The device that allocated it, or -1. */
int owner_of(const void *memory);
void *allocate_on(int device, size_t bytes);
GPU(Error_t) allocate_pinned(void **memory, size_t bytes);
GPU(Error_t) launched_on(void *stream);

/* In place of end_capture_and_destroy_graph, for a program that keeps an instance. */
void end_capture_and_keep_instance(void);
void destroy_instance(void);

/* Before ROCm 7, the last error is the last call's status. */
static inline bool call_fails(const char *name) {
  if (stand_in.hip_version < 70000000)
    stand_in.last_error = GPU(Success);
  return fails(name);
}

#define RUNTIME(name, parameters) UNCHECKED_STAND_IN(GPU(name), GPU(Error_t), parameters)
#define FAIL_IN_TURN(code) \
  if (call_fails(__func__)) \
  return stand_in.last_error = GPU(code)
/* Starts a call that acts on the current device. */
#define ON_DEVICE(code) \
  stand_in.used_wrong_device |= stand_in.current_device != QUEUES_DEVICE; \
  FAIL_IN_TURN(code)
/* Ends a call that puts something back. No caller could mend its failure, so it takes effect regardless. */
#define DONE_REGARDLESS() return call_fails(__func__) ? GPU(ErrorUnknown) : GPU(Success)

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

struct wfi_limits device_limits(void);

enum { MULTIPROCESSORS = 4 };
#define DESCRIBE(facts) \
  memset(facts, 0, sizeof *(facts)); \
  snprintf((facts)->name, sizeof(facts)->name, "a stand-in"); \
  (facts)->warpSize = (int)device_limits().wave_size; \
  (facts)->maxThreadsPerBlock = (int)device_limits().max_block_size; \
  (facts)->multiProcessorCount = MULTIPROCESSORS; \
  (facts)->pageableMemoryAccess = stand_in.reaches_host_memory; \
  (facts)->totalGlobalMem = (size_t)1 << 34
