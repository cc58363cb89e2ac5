#include "base/error.h"
#include "gpu.h"
#include <fnmatch.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if HIP_VERSION_MAJOR < 6
#define MEMORY_TYPE memoryType
#else
#define MEMORY_TYPE type
#endif

wf_status wfi_device_open(int index, struct wfi_device *device) {
  hipDeviceProp_t facts;
  WFI_TRY(wfi_gpu_check(hipGetDeviceProperties(&facts, index), "describe the device"));
  device->info = (wf_device_info){
      .struct_size = sizeof device->info,
      .platform = "amd",
      .wave_size = (uint32_t)facts.warpSize,
      .max_block_size = (uint32_t)facts.maxThreadsPerBlock,
      .compute_units = (uint32_t)facts.multiProcessorCount,
      .shared_memory_bytes = (uint32_t)facts.sharedMemPerBlock,
      .memory_bytes = facts.totalGlobalMem,
  };
  snprintf(device->info.arch, sizeof device->info.arch, "%.*s", (int)strcspn(facts.gcnArchName, ":"),
           facts.gcnArchName);
  snprintf(device->info.name, sizeof device->info.name, "%s", facts.name);
  snprintf(device->target, sizeof device->target, "%.63s", facts.gcnArchName);
  /* A larger grid may be cut short with no error. Some devices take 2^32 - 1, and all take this. */
  device->max_launch_items = INT32_MAX;
  device->reaches_all_memory = facts.pageableMemoryAccess;
  device->needs_own_code = true;
  device->spoils_captured_memsets = true;
  int has_pools = 0;
  WFI_TRY(wfi_gpu_check(hipDeviceGetAttribute(&has_pools, hipDeviceAttributeMemoryPoolsSupported, index),
                        "describe the device"));
  device->has_memory_pools = has_pools;
  return WF_OK;
}

/* For plain host memory, HIP 5 gives an error, and HIP 6 no device pointer. */
static enum wfi_place locate(const void *memory, int *owner) {
  hipPointerAttribute_t facts;
  if (hipPointerGetAttributes(&facts, memory) != hipSuccess) {
    (void)hipGetLastError();
    return WFI_OUT_OF_REACH;
  }
  /* The device may see registered host memory at another address, and kernels get this one. */
  if (facts.devicePointer != memory)
    return WFI_OUT_OF_REACH;
  *owner = facts.device;
  return facts.MEMORY_TYPE == hipMemoryTypeDevice && !facts.isManaged ? WFI_DEVICE_ONLY : WFI_HOST_VISIBLE;
}

enum wfi_place wfi_gpu_locate(const void *memory) {
  int owner = 0;
  return locate(memory, &owner);
}

/* HIP says whether the program has enabled peer access only by refusing to enable it again. Threads take
 * turns, or one could mistake another's question for the program's wish. */
static bool has_peer_access(int peer) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&turn);
  const hipError_t answer = hipDeviceEnablePeerAccess(peer, 0);
  if (answer != hipSuccess || hipDeviceDisablePeerAccess(peer) != hipSuccess)
    (void)hipGetLastError();
  pthread_mutex_unlock(&turn);
  return answer == hipErrorPeerAccessAlreadyEnabled;
}

/* Unlike CUDA, HIP gives a device pointer for another GPU's memory, even where a kernel would fault on it. */
bool wfi_can_reach(const struct wfi_device *device, void *stream, const void *memory) {
  int owner = 0;
  const enum wfi_place place = locate(memory, &owner);
  if (place == WFI_OUT_OF_REACH)
    return device->reaches_all_memory || wfi_gpu_is_graphs_memory(stream, memory);
  return place == WFI_HOST_VISIBLE || owner == device->index || has_peer_access(owner);
}

/* The runtime that is loaded may be older than the headers. */
wf_status wfi_gpu_instances_hold_objects(bool *hold) {
  int version = 0;
  WFI_TRY(wfi_gpu_check(hipRuntimeGetVersion(&version), "read the runtime's version"));
  *hold = version >= 60200000;
  return WF_OK;
}

static wf_status load(const void *image, const char *name, struct wfi_function *function) {
  hipModule_t module = NULL;
  hipFunction_t kernel = NULL;
  int registers = 0;
  int spill_bytes = 0;
  int shared_bytes = 0;
  WFI_TRY(wfi_gpu_check(hipModuleLoadData(&module, image), "load the kernel"));
  hipError_t code = hipModuleGetFunction(&kernel, module, name);
  if (code == hipSuccess)
    code = hipFuncGetAttribute(&registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, kernel);
  if (code == hipSuccess)
    code = hipFuncGetAttribute(&spill_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel);
  if (code == hipSuccess)
    code = hipFuncGetAttribute(&shared_bytes, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel);
  if (code != hipSuccess) {
    (void)hipModuleUnload(module);
    return wfi_gpu_failure(code, "load the kernel");
  }
  *function = (struct wfi_function){kernel, (uint32_t)registers, (uint32_t)spill_bytes,
                                    (uint32_t)shared_bytes, false};
  return WF_OK;
}

wf_status wfi_function_load(const struct wfi_device *device, const void *image, size_t bytes,
                            const char *name, struct wfi_function *function) {
  (void)device;
  /* HIP does not promise to copy the image, so the module gets one that lasts as it does. */
  void *copy = malloc(bytes);
  if (!copy)
    return wfi_out_of_memory();
  const wf_status status = GPU_BESIDE_CAPTURES(load(memcpy(copy, image, bytes), name, function));
  if (status != WF_OK)
    free(copy);
  return status; // NOLINT(clang-analyzer-unix.Malloc): the module keeps it
}

/* On RDNA, HIP's multiprocessor is a work-group processor of two CUs. HIP counts the registers of both, but
 * the LDS of only one, so it is asked about a block that needs half as much. */
static uint32_t shared_bytes_to_ask_for(const struct wfi_device *device, const struct wfi_launch *launch) {
  if (fnmatch("gfx1@([01]?|20)?", device->info.arch, FNM_EXTMATCH) != 0)
    return launch->shared_bytes;
  const uint32_t fixed = launch->function->static_shared_bytes;
  return launch->shared_bytes > fixed ? (launch->shared_bytes - fixed + 1) / 2 : 0;
}

wf_status wfi_resident_blocks(const struct wfi_device *device, const struct wfi_launch *launch,
                              uint32_t *blocks) {
  int each = 0;
  WFI_TRY(wfi_gpu_check(
      hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
          &each, launch->function->handle, (int)launch->block_size, shared_bytes_to_ask_for(device, launch)),
      "size the grid"));
  *blocks = (each > 0 ? (uint32_t)each : 1) * device->info.compute_units;
  return WF_OK;
}

hipError_t wfi_gpu_launch(void *stream, const struct wfi_launch *launch) {
  /* Older HIPs take a module's arguments only as one buffer. */
  size_t bytes = launch->argument_bytes;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): HIP's markers are small integers
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, (void *)launch->arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                   &bytes, HIP_LAUNCH_PARAM_END};
  return hipModuleLaunchKernel(launch->function->handle, launch->blocks, 1, 1, launch->block_size, 1, 1,
                               launch->shared_bytes, stream, NULL, extra);
}
