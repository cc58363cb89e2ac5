/* HIP's own part of the stand-in runtime. It follows ROCm/clr's hipamd/src, at the release that a test sets.
 */
#include "gpu_runtime.h"
#include <core/arguments.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters): a stand-in has little use for most */
#pragma GCC diagnostic ignored "-Wunused-parameter"

RUNTIME(RuntimeGetVersion, (int *version)) {
  *version = stand_in.hip_version;
  ONLY_FAILS();
}

RUNTIME(GetDeviceProperties, (hipDeviceProp_t * facts, int device)) {
  DESCRIBE(facts);
  facts->sharedMemPerBlock = device_limits().shared_bytes;
  snprintf(facts->gcnArchName, sizeof facts->gcnArchName, "%s", stand_in.target);
  ONLY_FAILS();
}

RUNTIME(DeviceGetAttribute, (int *value, hipDeviceAttribute_t attribute, int device)) {
  *value = 0;
  ONLY_FAILS();
}

/* The pointer is the one that its owner sees, whichever device is current. */
RUNTIME(PointerGetAttributes, (hipPointerAttribute_t * facts, const void *memory)) {
  FAIL_IN_TURN(ErrorUnknown);
  *facts = (hipPointerAttribute_t){.device = hipInvalidDeviceId};
  if (owner_of(memory) >= 0)
    *facts = (hipPointerAttribute_t){hipMemoryTypeDevice, owner_of(memory), .devicePointer = (void *)memory};
  else if (stand_in.hip_version < 60000000)
    return stand_in.last_error = hipErrorInvalidValue;
  return hipSuccess;
}

static hipError_t set_peer_access(int peer, bool enabled, hipError_t if_it_is_so) {
  ON_DEVICE(ErrorUnknown);
  if (peer != PROGRAMS_DEVICE || !stand_in.can_have_peers)
    return stand_in.last_error = hipErrorInvalidDevice;
  if (stand_in.has_peer_access == enabled)
    return stand_in.last_error = if_it_is_so;
  stand_in.has_peer_access = enabled;
  return hipSuccess;
}

RUNTIME(DeviceEnablePeerAccess, (int peer, unsigned flags)) {
  return set_peer_access(peer, true, hipErrorPeerAccessAlreadyEnabled);
}
RUNTIME(DeviceDisablePeerAccess, (int peer)) {
  return set_peer_access(peer, false, hipErrorPeerAccessNotEnabled);
}

RUNTIME(HostMalloc, (void **memory, size_t bytes, unsigned flags)) { return allocate_pinned(memory, bytes); }
RUNTIME(ModuleLoadData, (hipModule_t * module, const void *image)) { CREATES(module); }
RUNTIME(ModuleUnload, (hipModule_t module)) { DESTROYS(module); }

static char clearing_kernel;

RUNTIME(ModuleGetFunction, (hipFunction_t * function, hipModule_t module, const char *name)) {
  *function = strstr(name, "clear_words") ? (void *)&clearing_kernel : (void *)module;
  ONLY_FAILS();
}

RUNTIME(FuncGetAttribute, (int *value, hipFunction_attribute attribute, hipFunction_t function)) {
  *value = 0;
  ONLY_FAILS();
}

/* The waves are those of 4 SIMDs, which on RDNA are two CUs. The LDS is that of one CU even there. */
RUNTIME(ModuleOccupancyMaxActiveBlocksPerMultiprocessor,
        (int *blocks, hipFunction_t function, int block_size, size_t shared_bytes)) {
  const struct wfi_limits limits = device_limits();
  *blocks = 4 * (limits.wave_size == 64 ? 8 : 16) * (int)limits.wave_size / block_size;
  if (shared_bytes > 0 && limits.shared_bytes / shared_bytes < (size_t)*blocks)
    *blocks = (int)(limits.shared_bytes / shared_bytes);
  ONLY_FAILS();
}

RUNTIME(ModuleLaunchKernel, (hipFunction_t function, unsigned blocks, unsigned blocks_y, unsigned blocks_z,
                             unsigned size, unsigned size_y, unsigned size_z, unsigned shared_bytes,
                             hipStream_t stream, void **values, void **extra)) {
  ON_DEVICE(ErrorLaunchFailure);
  if ((void *)function == &clearing_kernel && stream == stand_in.capturing_stream) {
    const struct wfi_launch_span *span = extra[1];
    stand_in.cleared = span->out;
    stand_in.cleared_bytes = span->n * sizeof(uint64_t);
  }
  return launched_on(stream);
}

#if GPU_HAS_GRAPHS
RUNTIME(StreamGetCaptureInfo_v2, (hipStream_t stream, hipStreamCaptureStatus *state, unsigned long long *id,
                                  hipGraph_t *graph, const hipGraphNode_t **last, size_t *count)) {
  ONLY_FAILS();
}
#endif
/* NOLINTEND(misc-unused-parameters) */
