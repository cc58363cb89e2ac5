/* The launches of a call's kernel. */
#pragma once
#include "primitive.h"

/* Works through `count` tiles, in as many launches as the limits need. `span` starts the kernel's arguments,
 * and is filled in here. */
wf_status wfi_launch_tiles(struct wfi_call *call, uint64_t count, struct wfi_launch_span *span,
                           size_t argument_bytes);
uint64_t wfi_tiles_per_launch(const struct wfi_call *call);
/* How many blocks of its kernel the device runs at once. */
wf_status wfi_blocks_at_once(const struct wfi_call *call, uint32_t *blocks);

/* For any other way to cut the work. Before each launch, `next` brings the kernel's own arguments up to date,
 * and returns its number of blocks, or 0 to end. */
typedef uint32_t wfi_next_launch(void *state, void *arguments);
wf_status wfi_launch_each(struct wfi_call *call, void *arguments, size_t argument_bytes,
                          wfi_next_launch *next, void *state);
