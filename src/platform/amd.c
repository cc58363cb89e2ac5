#include "base/error.h"
#include "gpu.h"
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
  int has_pools = 0;
  WFI_TRY(wfi_gpu_check(hipDeviceGetAttribute(&has_pools, hipDeviceAttributeMemoryPoolsSupported, index),
                        "describe the device"));
  device->has_memory_pools = has_pools;
  return WF_OK;
}

/* For plain host memory, HIP 5 gives an error, and HIP 6 no device pointer. */
enum wfi_place wfi_gpu_locate(const void *memory) {
  hipPointerAttribute_t facts;
  if (hipPointerGetAttributes(&facts, memory) != hipSuccess) {
    (void)hipGetLastError();
    return WFI_OUT_OF_REACH;
  }
  /* The device may see registered host memory at another address, and kernels get this one. */
  if (facts.devicePointer != memory)
    return WFI_OUT_OF_REACH;
  return facts.MEMORY_TYPE == hipMemoryTypeDevice && !facts.isManaged ? WFI_DEVICE_ONLY : WFI_HOST_VISIBLE;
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

wf_status wfi_resident_blocks(const struct wfi_device *device, const struct wfi_launch *launch,
                              uint32_t *blocks) {
  int each = 0;
  WFI_TRY(wfi_gpu_check(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                            &each, launch->function->handle, (int)launch->block_size, launch->shared_bytes),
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
