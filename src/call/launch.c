#include "launch.h"

#include "base/error.h"
#include "runtime/turns.h"
#include <string.h>

enum { MAX_LAUNCH_TILES = 1 << 30 }; /* leaves room for the tickets drawn past the last tile */

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static struct wfi_launch launch_of(const struct wfi_call *call) {
  return (struct wfi_launch){
      .function = &call->kernel->function,
      .block_size = call->config.block_size,
      .shared_bytes = call->shared_bytes,
      .starts_early =
          (call->starts_early || call->config.prefetch == WF_ON) && call->queue->device.can_start_early,
  };
}

wf_status wfi_launch_each(struct wfi_call *call, void *arguments, size_t argument_bytes,
                          wfi_next_launch *next, void *state) {
  wf_queue *queue = call->queue;
  struct wfi_launch launch = launch_of(call);
  launch.argument_bytes = argument_bytes;
  /* A kernel with users' code takes its lambdas' values after its own arguments. */
  struct wfi_argument_buffer buffer;
  if (call->kernel->has_user_code) {
    launch.argument_bytes = wfi_pack_values(&buffer, argument_bytes, call->function, call->options.store);
    arguments = memcpy(&buffer, arguments, argument_bytes);
  }
  launch.arguments = arguments;

  struct wfi_turn turn;
  WFI_TRY(wfi_turn_begin(queue, (char *)arguments + argument_bytes, launch.argument_bytes - argument_bytes,
                         &turn));
  wf_status status = WF_OK;
  while (status == WF_OK && (launch.blocks = next(state, arguments)) > 0) {
    status = wfi_launch(&queue->device, queue->stream, &launch);
    ++call->plan->launches;
  }
  if (status != WF_OK)
    wfi_scratch_distrust(&queue->scratch);
  return wfi_turn_end(&turn, status);
}

/* Asking the platform costs more than a launch, so the kernel remembers the last answer. */
wf_status wfi_blocks_at_once(const struct wfi_call *call, uint32_t *blocks) {
  const uint64_t known = atomic_load_explicit(&call->kernel->residency, memory_order_relaxed);
  *blocks = (uint32_t)known;
  if (known >> 32 == call->shared_bytes || call->queue->device.is_pretended)
    return WF_OK;
  const struct wfi_launch launch = launch_of(call);
  WFI_TRY(wfi_resident_blocks(&call->queue->device, &launch, blocks));
  atomic_store_explicit(&call->kernel->residency, (uint64_t)call->shared_bytes << 32 | *blocks,
                        memory_order_relaxed);
  return WF_OK;
}

uint64_t wfi_tiles_per_launch(const struct wfi_call *call) {
  const uint64_t most =
      least(MAX_LAUNCH_TILES, call->queue->device.max_launch_items / call->config.block_size);
  if (call->config.size_limit == 0)
    return most;
  return call->config.size_limit < call->tile_items ? 1
                                                    : least(most, call->config.size_limit / call->tile_items);
}

struct tile_walk {
  const struct wfi_call *call;
  uint64_t first, count, step;
  uint32_t most_blocks;
};

static uint32_t next_span(void *state, void *span) {
  struct tile_walk *walk = state;
  const struct wfi_call *call = walk->call;
  const uint32_t tiles = (uint32_t)least(walk->step, walk->count - walk->first);
  const uint32_t blocks = (uint32_t)least(tiles, walk->most_blocks);
  const struct wfi_launch_span next = {call->in,
                                       call->out,
                                       wfi_device_n(call),
                                       call->n,
                                       call->tiles,
                                       walk->first,
                                       tiles,
                                       blocks,
                                       call->config.prefetch == WF_ON,
                                       call->options.index_base};
  memcpy(span, &next, sizeof next);
  walk->first += tiles;
  return blocks;
}

wf_status wfi_launch_tiles(struct wfi_call *call, uint64_t count, struct wfi_launch_span *span,
                           size_t argument_bytes) {
  struct tile_walk walk = {call, 0, count, wfi_tiles_per_launch(call), MAX_LAUNCH_TILES};
  if (call->config.pipeline_depth > 1 || call->keeps_blocks)
    WFI_TRY(wfi_blocks_at_once(call, &walk.most_blocks));
  return wfi_launch_each(call, span, argument_bytes, next_span, &walk);
}
