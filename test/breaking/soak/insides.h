/* What the soak needs and the public interface does not give. */
#pragma once
#include <wavefold/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

uint32_t *call_counter(wf_queue *queue);
uint64_t scratch_bytes(const wf_queue *queue);
/* In use on the current GPU by all processes, as its driver counts. 0 where there is no GPU. */
uint64_t driver_bytes(void);

#ifdef __cplusplus
}
#endif
