// The hip-cpu platform: HIP-CPU's streams and launches, behind cpu.h.
#include "grid.hpp"
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
extern "C" {
#include "base/error.h"
#include "platform/cpu.h"
}

namespace {

// Why HIP-CPU's thread is gone, if it is. Waiting for it would then never end.
std::atomic<const char *> stopped_because;

// Queues share it, since HIP-CPU ends the process once a thread has met 255 streams.
hipStream_t own_stream() {
  static hipStream_t stream = [] {
    hipStream_t made = nullptr;
    hipStreamCreate(&made);
    pthread_atfork(nullptr, nullptr,
                   [] { stopped_because = "this process is a fork of the one that started it"; });
    std::atexit([] { stopped_because = "the process is exiting"; });
    return made;
  }();
  return stream;
}

template <class Action> wf_status with_runtime(Action action) try {
  if (const char *why = stopped_because)
    return wfi_fail(WF_ERROR_UNSUPPORTED, "HIP-CPU cannot run, since %s", why);
  own_stream();
  return action();
} catch (const std::bad_alloc &) {
  return wfi_out_of_memory();
} catch (const std::exception &failure) {
  return wfi_fail(WF_ERROR_DEVICE, "HIP-CPU failed: %s", failure.what());
}

} // namespace

wf_status wfi_cpu_configure(wfi_device *device) {
  std::snprintf(device->info.platform, sizeof device->info.platform, "hip-cpu");
  device->info.wave_size = warpSize; // what its shuffles span, although its device reports another
  return WF_OK;
}

wf_status wfi_stream_create(void **stream) {
  return with_runtime([stream] {
    *stream = own_stream();
    return WF_OK;
  });
}

void wfi_stream_destroy(void * /*stream*/) {}

wf_status wfi_stream_wait(void *stream) {
  return with_runtime([stream] {
    const hipError_t code = wf::hip_cpu::wait_for(static_cast<hipStream_t>(stream));
    return code == hipSuccess ? WF_OK
                              : wfi_fail(WF_ERROR_DEVICE, "HIP-CPU failed: %s", hipGetErrorString(code));
  });
}

wf_status wfi_cpu_launch(void *stream, const wfi_cpu_grid *grid) {
  if (!stream) // which keeps no order of its own
    WFI_TRY(wfi_stream_wait(stream));
  return with_runtime([stream, grid] {
    char why[WFI_CPU_FAULT_BYTES];
    const wf_status status = wf::hip_cpu::run_grid(*grid, static_cast<hipStream_t>(stream), why);
    return status == WF_OK ? WF_OK : wfi_fail(status, "%s", why);
  });
}
