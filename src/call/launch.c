/* The last step of a call: scratch, and the launches that cover its tiles. */
#include "base/error.h"
#include "call.h"
#include "config/config.h"
#include "runtime/turns.h"
#include "user/types.h"
#include <string.h>

enum { MAX_LAUNCH_TILES = 1 << 30 }; /* leaves room for the tickets drawn past the last tile */

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

wf_status wfi_lease(struct wfi_call *call, const size_t bytes[WFI_ARENAS], struct wfi_lease *lease) {
  WFI_TRY(wfi_scratch_lease(&call->queue->scratch, bytes, call->options.prepare_only, lease));
  call->report.allocations += lease->allocations;
  call->report.clears += lease->clears;
  return WF_OK;
}

size_t wfi_tree_bytes(const struct wfi_call *call) {
  /* One slot a tile, and two for each group of them. A group has a wave's lanes, and 2 at least. */
  const uint64_t lanes = least(call->config.block_size & -call->config.block_size, 32);
  const uint64_t count = call->tiles + call->tiles / (lanes > 1 ? lanes : 2) * 2;
  return count * wfi_slot_bytes(call);
}

wf_status wfi_lease_slots(struct wfi_call *call, struct wfi_tagged_slots *slots) {
  size_t bytes[WFI_ARENAS] = {0};
  if (call->tiles > 1 || call->config.pipeline_depth > 1) {
    bytes[WFI_COUNTERS] = sizeof(uint32_t);
    bytes[WFI_SLOTS] = wfi_tree_bytes(call);
  }
  struct wfi_lease lease;
  WFI_TRY(wfi_lease(call, bytes, &lease));
  *slots = lease.slots;
  return WF_OK;
}

size_t wfi_slot_bytes(const struct wfi_call *call) {
  const size_t words = (wfi_accumulator_size(call->out_type) + 3) / 4;
  return sizeof(uint64_t) * (words > WFI_MIN_SLOT_WORDS ? words : WFI_MIN_SLOT_WORDS);
}

struct wfi_init wfi_init_of(const struct wfi_call *call) {
  return call->init;
}

/* Asking the platform costs more than a launch, so the kernel remembers the last answer. */
static wf_status resident_blocks(const struct wfi_call *call, const struct wfi_launch *launch,
                                 uint32_t *blocks) {
  const uint64_t known = atomic_load_explicit(&call->kernel->residency, memory_order_relaxed);
  *blocks = (uint32_t)known;
  if (known >> 32 == launch->shared_bytes)
    return WF_OK;
  WFI_TRY(wfi_resident_blocks(&call->queue->device, launch, blocks));
  atomic_store_explicit(&call->kernel->residency, (uint64_t)launch->shared_bytes << 32 | *blocks,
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

wf_status wfi_launch_tiles(struct wfi_call *call, uint64_t count, struct wfi_launch_span *span,
                           size_t argument_bytes) {
  wf_queue *queue = call->queue;
  const bool prefetches = call->config.prefetch == WF_ON;
  struct wfi_launch launch = {
      .function = &call->kernel->function,
      .block_size = call->config.block_size,
      .shared_bytes = (uint32_t)wfi_config_shared_bytes(&call->config, call->primitive,
                                                        wfi_tuning_type(call->type, call->out_type)),
      .arguments = span,
      .argument_bytes = argument_bytes,
      .starts_early = prefetches && queue->device.can_start_early,
  };
  call->report.shared_bytes = launch.shared_bytes + launch.function->static_shared_bytes;
  uint32_t most_blocks = MAX_LAUNCH_TILES;
  if (call->config.pipeline_depth > 1)
    WFI_TRY(resident_blocks(call, &launch, &most_blocks));
  if (call->options.prepare_only)
    return WF_OK;

  /* A kernel with users' code takes the function's values after its own arguments. */
  struct wfi_argument_buffer buffer;
  if (call->kernel->parameters.out_alignment) {
    const wf_function *function = call->function;
    launch.argument_bytes = wfi_pack_values(&buffer, argument_bytes, function ? function->args : NULL,
                                            function ? function->arg_count : 0);
    launch.arguments = span = memcpy(&buffer, span, argument_bytes);
  }

  struct wfi_turn turn;
  WFI_TRY(
      wfi_turn_begin(queue, (char *)span + argument_bytes, launch.argument_bytes - argument_bytes, &turn));
  const uint64_t step = wfi_tiles_per_launch(call);
  for (uint64_t first = 0; first < count; first += step) {
    const uint32_t tiles = (uint32_t)least(step, count - first);
    launch.blocks = (uint32_t)least(tiles, most_blocks);
    *span = (struct wfi_launch_span){call->in, call->out, call->n,       call->tiles,
                                     first,    tiles,     launch.blocks, prefetches};
    const wf_status status = wfi_launch(&queue->device, queue->stream, &launch);
    if (status != WF_OK) {
      wfi_scratch_distrust(&queue->scratch);
      return wfi_turn_end(&turn, status);
    }
    ++call->report.launches;
  }
  return wfi_turn_end(&turn, WF_OK);
}
