#include "scratch.h"

#include "base/error.h"
#include "clear.h"

enum { FIXED_BYTES = 128 << 10, ALIGNMENT = 256 };

static size_t aligned(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static void release_own(struct wfi_scratch *scratch, struct wfi_arena *arena) {
  if (arena->memory)
    wfi_stream_release(scratch->device, scratch->stream, arena->memory);
  *arena = (struct wfi_arena){0};
}

static void release_borrowed(struct wfi_scratch *scratch, struct wfi_arena *arena) {
  if (arena->memory)
    scratch->allocator.release(scratch->allocator.context, arena->memory, scratch->stream);
  *arena = (struct wfi_arena){0};
}

static wf_status allocate(struct wfi_scratch *scratch, struct wfi_arena *arena, size_t bytes) {
  void *memory = NULL;
  WFI_TRY(wfi_stream_allocate(scratch->device, scratch->stream, bytes, &memory));
  *arena = (struct wfi_arena){memory, bytes, true};
  return WF_OK;
}

/* By half at least, so that calls of rising sizes seldom allocate. Where memory is short, by just enough,
 * after a wait that lets the old piece be used again. */
static wf_status grow(struct wfi_scratch *scratch, struct wfi_arena *arena, size_t bytes) {
  const size_t roomy = bytes > FIXED_BYTES ? arena->bytes + arena->bytes / 2 : FIXED_BYTES;
  release_own(scratch, arena);
  const wf_status status = allocate(scratch, arena, bytes > roomy ? bytes : roomy);
  if (status != WF_ERROR_MEMORY)
    return status;
  WFI_TRY(wfi_stream_wait(scratch->stream));
  return allocate(scratch, arena, bytes);
}

/* An allocator promises no alignment, so it is asked for a little more. */
static wf_status borrow(struct wfi_scratch *scratch, struct wfi_arena *arena, size_t bytes) {
  release_borrowed(scratch, arena);
  void *memory = scratch->allocator.allocate(scratch->allocator.context, bytes + ALIGNMENT, scratch->stream);
  if (!memory)
    return wfi_fail(WF_ERROR_MEMORY, "out of memory: the queue's allocator has no %zu bytes",
                    bytes + ALIGNMENT);
  *arena = (struct wfi_arena){memory, bytes, true};
  if (wfi_can_reach(scratch->device, scratch->stream, memory))
    return WF_OK;
  release_borrowed(scratch, arena);
  return wfi_fail(WF_ERROR_ARGUMENT, "the queue's allocator gave %p, which device %d cannot reach", memory,
                  scratch->device->index);
}

static wf_status lease_arena(struct wfi_scratch *scratch, int kind, size_t bytes, struct wfi_lease *lease,
                             void **start) {
  const bool borrows = scratch->allocator.allocate && bytes > FIXED_BYTES;
  struct wfi_arena *arena = borrows ? &scratch->borrowed[kind] : &scratch->own[kind];
  if (bytes > arena->bytes) {
    WFI_TRY(wfi_blame("scratch", (borrows ? borrow : grow)(scratch, arena, bytes)));
    ++lease->allocations;
  }
  *start = (char *)arena->memory + -(uintptr_t)arena->memory % ALIGNMENT;
  if (kind != WFI_PLAIN && arena->needs_clearing) {
    WFI_TRY(wfi_clear(scratch->stream, *start, arena->bytes));
    arena->needs_clearing = false;
    ++lease->clears;
  }
  return WF_OK;
}

/* A replay has the same tag every time and may run beside anything, so it needs memory of its own. That is
 * never the allocator's, which may be gone long before the graph. */
static wf_status lease_for_graph(const struct wfi_scratch *scratch, const size_t bytes[WFI_ARENAS],
                                 struct wfi_lease *lease) {
  const size_t slots_at = aligned(bytes[WFI_COUNTERS]);
  const size_t plain_at = slots_at + aligned(bytes[WFI_SLOTS]);
  void *memory = NULL;
  WFI_TRY(wfi_blame("scratch", wfi_allocate_for_graph(scratch->device, scratch->stream,
                                                      plain_at + bytes[WFI_PLAIN], &memory)));
  *lease = (struct wfi_lease){
      .slots = {.words = (void *)((char *)memory + slots_at), .counters = memory, .tag = 1},
      .plain = (char *)memory + plain_at,
      .allocations = 1,
      .clears = plain_at > 0,
  };
  if (plain_at == 0)
    return WF_OK;
  return scratch->device->spoils_captured_memsets
             ? wfi_clear_by_kernel(scratch->device, scratch->stream, memory, plain_at)
             : wfi_clear(scratch->stream, memory, plain_at);
}

wf_status wfi_scratch_lease(struct wfi_scratch *scratch, const size_t bytes[WFI_ARENAS], bool prepare_only,
                            struct wfi_lease *lease) {
  *lease = (struct wfi_lease){0};
  if (bytes[WFI_COUNTERS] + bytes[WFI_SLOTS] + bytes[WFI_PLAIN] == 0)
    return WF_OK;
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(scratch->stream, &capturing));
  if (capturing)
    return prepare_only ? WF_OK : lease_for_graph(scratch, bytes, lease);

  if (scratch->allocator.allocate)
    wfi_scratch_trim(scratch);
  if (++scratch->tag == 0) {
    scratch->tag = 1;
    scratch->own[WFI_SLOTS].needs_clearing = true;
  }
  void *starts[WFI_ARENAS] = {0};
  for (int kind = 0; kind < WFI_ARENAS; ++kind)
    if (bytes[kind] > 0)
      WFI_TRY(lease_arena(scratch, kind, bytes[kind], lease, &starts[kind]));
  lease->slots = (struct wfi_tagged_slots){starts[WFI_SLOTS], starts[WFI_COUNTERS], scratch->tag};
  lease->plain = starts[WFI_PLAIN];
  return WF_OK;
}

void wfi_scratch_return(struct wfi_scratch *scratch) {
  for (int kind = 0; scratch->allocator.allocate && kind < WFI_ARENAS; ++kind)
    release_borrowed(scratch, &scratch->borrowed[kind]);
}

void wfi_scratch_distrust(struct wfi_scratch *scratch) {
  scratch->own[WFI_COUNTERS].needs_clearing = true;
  scratch->own[WFI_SLOTS].needs_clearing = true;
}

size_t wfi_scratch_bytes(const struct wfi_scratch *scratch) {
  return scratch->own[WFI_COUNTERS].bytes + scratch->own[WFI_SLOTS].bytes + scratch->own[WFI_PLAIN].bytes;
}

void wfi_scratch_trim(struct wfi_scratch *scratch) {
  for (int kind = 0; kind < WFI_ARENAS; ++kind)
    if (scratch->own[kind].bytes > FIXED_BYTES)
      release_own(scratch, &scratch->own[kind]);
}

void wfi_scratch_release(struct wfi_scratch *scratch) {
  for (int kind = 0; kind < WFI_ARENAS; ++kind)
    release_own(scratch, &scratch->own[kind]);
}
