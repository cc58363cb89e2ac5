/* Fails one chosen operation of those that the library asks of its surroundings, and counts what it holds.
 * Only the thread that is watched takes part. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Operations count from 1, so with 0 none fails. The one that fails leaves its name. */
void fail_operation(unsigned number, const char **name);
/* Returns the setting before. */
bool watch(bool on);
/* Allocated while watched, and not yet freed. */
size_t held_blocks(void);

/* For stand-ins: counts an operation, and says whether it is to fail. */
bool fails(const char *operation);
/* A block that counts as held, and whose allocation is no operation. A stand-in's streams and such are
 * these, so that one count covers every kind of leak. */
void *hold(size_t bytes);

/* ---- From the platform's stand-in. */

extern const bool kernels_run, has_graphs;
/* What the library has left changed in the runtime, or NULL. */
const char *runtime_disturbance(void);
void begin_capture(void *stream);
void end_capture_and_destroy_graph(void);

#ifdef __cplusplus
}
#endif
