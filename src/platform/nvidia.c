#include "base/error.h"
#include "gpu.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wf_status wfi_device_open(int index, struct wfi_device *device) {
  struct cudaDeviceProp facts;
  WFI_TRY(wfi_gpu_check(cudaGetDeviceProperties(&facts, index), "describe the device"));
  device->info = (wf_device_info){
      .struct_size = sizeof device->info,
      .platform = "nvidia",
      .wave_size = (uint32_t)facts.warpSize,
      .max_block_size = (uint32_t)facts.maxThreadsPerBlock,
      .compute_units = (uint32_t)facts.multiProcessorCount,
      .shared_memory_bytes = (uint32_t)facts.sharedMemPerBlockOptin,
      .memory_bytes = facts.totalGlobalMem,
  };
  snprintf(device->info.arch, sizeof device->info.arch, "sm_%d%d", facts.major, facts.minor);
  snprintf(device->info.name, sizeof device->info.name, "%s", facts.name);
  snprintf(device->target, sizeof device->target, "%s", device->info.arch);
  device->max_launch_items = UINT64_MAX; /* CUDA limits blocks, to more than a launch ever has */
  device->can_start_early = facts.major >= 9;
  device->has_memory_pools = facts.memoryPoolsSupported;
  device->reaches_all_memory = facts.pageableMemoryAccess;
  return WF_OK;
}

enum wfi_place wfi_gpu_locate(const void *memory) {
  struct cudaPointerAttributes facts;
  cudaError_t code = cudaPointerGetAttributes(&facts, memory);
  /* A new thread has no context until it selects a device, and without one no memory is within reach. */
  int current = 0;
  if (code == cudaSuccess && facts.type != cudaMemoryTypeUnregistered && !facts.devicePointer &&
      (code = cudaGetDevice(&current)) == cudaSuccess && (code = cudaSetDevice(current)) == cudaSuccess)
    code = cudaPointerGetAttributes(&facts, memory);
  if (code != cudaSuccess) {
    (void)cudaGetLastError();
    return WFI_OUT_OF_REACH;
  }
  if (facts.type == cudaMemoryTypeUnregistered || !facts.devicePointer)
    return WFI_OUT_OF_REACH;
  return facts.type == cudaMemoryTypeDevice ? WFI_DEVICE_ONLY : WFI_HOST_VISIBLE;
}

bool wfi_can_reach(const struct wfi_device *device, void *stream, const void *memory) {
  return device->reaches_all_memory || wfi_gpu_locate(memory) != WFI_OUT_OF_REACH ||
         wfi_gpu_is_graphs_memory(stream, memory);
}

wf_status wfi_gpu_instances_hold_objects(bool *hold) {
  *hold = true;
  return WF_OK;
}

static wf_status load(const struct wfi_device *device, const void *image, const char *name,
                      struct wfi_function *function) {
  cudaLibrary_t library = NULL;
  cudaKernel_t kernel = NULL;
  struct cudaFuncAttributes facts;
  WFI_TRY(
      wfi_gpu_check(cudaLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0), "load the kernel"));
  cudaError_t code = cudaLibraryGetKernel(&kernel, library, name);
  if (code == cudaSuccess)
    code = cudaFuncGetAttributes(&facts, kernel);
  /* Without this, a block gets 48 KiB at most. */
  if (code == cudaSuccess)
    code = cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           (int)(device->info.shared_memory_bytes - facts.sharedSizeBytes),
                                           device->index);
  if (code != cudaSuccess) {
    (void)cudaLibraryUnload(library);
    return wfi_gpu_failure(code, "load the kernel");
  }
  *function = (struct wfi_function){kernel, (uint32_t)facts.numRegs, (uint32_t)facts.localSizeBytes,
                                    (uint32_t)facts.sharedSizeBytes, false};
  return WF_OK;
}

wf_status wfi_function_load(const struct wfi_device *device, const void *image, size_t bytes,
                            const char *name, struct wfi_function *function) {
  /* CUDA does not promise to take an image at any alignment. */
  void *aligned = malloc(bytes);
  if (!aligned)
    return wfi_out_of_memory();
  const wf_status status = GPU_BESIDE_CAPTURES(load(device, memcpy(aligned, image, bytes), name, function));
  free(aligned);
  return status;
}

wf_status wfi_resident_blocks(const struct wfi_device *device, const struct wfi_launch *launch,
                              uint32_t *blocks) {
  int each = 0;
  WFI_TRY(wfi_gpu_check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                            &each, launch->function->handle, (int)launch->block_size, launch->shared_bytes),
                        "size the grid"));
  *blocks = (each > 0 ? (uint32_t)each : 1) * device->info.compute_units;
  return WF_OK;
}

cudaError_t wfi_gpu_launch(void *stream, const struct wfi_launch *launch) {
  void *arguments[] = {(void *)launch->arguments};
  cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                               .val.programmaticStreamSerializationAllowed = 1};
  const cudaLaunchConfig_t config = {
      {launch->blocks, 1, 1}, {launch->block_size, 1, 1}, launch->shared_bytes, stream, &early,
      launch->starts_early};
  return cudaLaunchKernelExC(&config, launch->function->handle, arguments);
}
