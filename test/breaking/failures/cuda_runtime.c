/* CUDA's own part of the stand-in runtime. */
#include "gpu_runtime.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters): a stand-in has little use for most */
#pragma GCC diagnostic ignored "-Wunused-parameter"

RUNTIME(GetDeviceProperties, (struct cudaDeviceProp * facts, int device)) {
  DESCRIBE(facts);
  facts->sharedMemPerBlockOptin = device_limits().shared_bytes;
  const int number = (int)strtol(strchr(stand_in.target, '_') + 1, NULL, 10);
  facts->memoryPoolsSupported = 1;
  facts->major = number / 10;
  facts->minor = number % 10;
  ONLY_FAILS();
}

RUNTIME(PointerGetAttributes, (struct cudaPointerAttributes * facts, const void *memory)) {
  *facts = (struct cudaPointerAttributes){0};
  if (owner_of(memory) >= 0)
    *facts = (struct cudaPointerAttributes){.type = cudaMemoryTypeDevice, .devicePointer = (void *)memory};
  ONLY_FAILS();
}

RUNTIME(HostAlloc, (void **memory, size_t bytes, unsigned flags)) { return allocate_pinned(memory, bytes); }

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
/* NOLINTEND(misc-unused-parameters) */
