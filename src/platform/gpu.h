/* HIP and CUDA name most things alike: GPU(Malloc) is hipMalloc or cudaMalloc. gpu*.c have what they
 * share, and amd.c and nvidia.c the rest. */
#pragma once
#include "platform.h"

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#define GPU(name) hip##name
#define GPU_VENDOR "AMD"
#define GPU_HOST_ALLOC(memory, bytes) \
  hipHostMalloc(memory, bytes, hipHostMallocMapped | hipHostMallocPortable)
#define GPU_HOST_FREE hipHostFree
/* Before 5.3, a capturing stream runs a module's kernel at once, and leaves it out of the graph. */
#ifndef GPU_HAS_GRAPHS
#define GPU_HAS_GRAPHS (HIP_VERSION >= 50300000)
#endif
#define GPU_CAPTURE_INFO(stream, state, id, graph) \
  hipStreamGetCaptureInfo_v2(stream, state, id, graph, NULL, NULL)
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#define GPU_VENDOR "NVIDIA"
#define GPU_HOST_ALLOC(memory, bytes) \
  cudaHostAlloc(memory, bytes, cudaHostAllocMapped | cudaHostAllocPortable)
#define GPU_HOST_FREE cudaFreeHost
#define GPU_HAS_GRAPHS 1
#if CUDART_VERSION >= 13000
#define CUDA_CAPTURE_INFO cudaStreamGetCaptureInfo
#else
#define CUDA_CAPTURE_INFO cudaStreamGetCaptureInfo_v3
#endif
#define GPU_CAPTURE_INFO(stream, state, id, graph) \
  CUDA_CAPTURE_INFO(stream, state, id, graph, NULL, NULL, NULL)
#endif

wf_status wfi_gpu_failure(GPU(Error_t) code, const char *action);

static inline wf_status wfi_gpu_check(GPU(Error_t) code, const char *action) {
  return code == GPU(Success) ? WF_OK : wfi_gpu_failure(code, action);
}

/* A kernel of the platform's own loading. */
GPU(Error_t) wfi_gpu_launch(void *stream, const struct wfi_launch *launch);

enum wfi_place { WFI_OUT_OF_REACH, WFI_HOST_VISIBLE, WFI_DEVICE_ONLY };
/* Where memory is, as the current device sees it. */
enum wfi_place wfi_gpu_locate(const void *memory);
/* Whether it is an allocation in a graph that `stream` is capturing, of which the runtime knows nothing yet.
 */
bool wfi_gpu_is_graphs_memory(void *stream, const void *memory);

/* Frees what wfi_stream_allocate gave on a device with memory pools. */
GPU(Error_t) wfi_gpu_free_in_stream(void *stream, void *memory);

/* Whether a graph's instances hold its user objects, so that those outlast the graph itself. */
wf_status wfi_gpu_instances_hold_objects(bool *hold);

wf_status wfi_gpu_refuse_capture(void);
/* Releases what dead graphs kept, if no thread could be started for that. */
void wfi_gpu_release_stranded(void);

/* Calls that are no part of a stream, such as allocating, would spoil any graph that the process is
 * capturing. This evaluates such a call so that it does not. */
#define GPU_BESIDE_CAPTURES(call) \
  __extension__({ \
    enum GPU(StreamCaptureMode) capture_mode = GPU(StreamCaptureModeRelaxed); \
    (void)GPU(ThreadExchangeStreamCaptureMode)(&capture_mode); \
    const __auto_type call_result = (call); \
    (void)GPU(ThreadExchangeStreamCaptureMode)(&capture_mode); \
    call_result; \
  })
