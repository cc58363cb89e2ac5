#include "insides.h"

#include "runtime/queue.h"

uint32_t *call_counter(wf_queue *queue) { return &queue->scratch.tag; }

uint64_t scratch_bytes(const wf_queue *queue) { return wfi_scratch_bytes(&queue->scratch); }

#if SOAK_ON_GPU
#include "platform/gpu.h"

uint64_t driver_bytes(void) {
  size_t unused = 0;
  size_t all = 0;
  return GPU(MemGetInfo)(&unused, &all) == GPU(Success) ? all - unused : 0;
}
#else
uint64_t driver_bytes(void) { return 0; }
#endif
