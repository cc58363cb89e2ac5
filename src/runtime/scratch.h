/* A queue's scratch memory. A warm queue neither allocates nor clears, unless it borrows from an allocator.
 */
#pragma once
#include "platform/platform.h"
#include <core/arguments.h>

enum wfi_arena_kind {
  WFI_COUNTERS, /* kernels leave them at zero */
  WFI_SLOTS,    /* only ever tagged words, so that nothing stale looks like this call's */
  WFI_PLAIN,
  WFI_ARENAS
};

struct wfi_arena {
  void *memory;
  size_t bytes;
  bool needs_clearing;
};

struct wfi_scratch {
  const struct wfi_device *device;
  void *stream;
  struct wfi_arena own[WFI_ARENAS], borrowed[WFI_ARENAS];
  wf_allocator allocator; /* all zero: none */
  uint32_t tag;
};

struct wfi_lease {
  struct wfi_tagged_slots slots;
  void *plain;
  uint32_t allocations, clears;
};

/* Scratch for one call, all of whose launches share it. */
wf_status wfi_scratch_lease(struct wfi_scratch *scratch, const size_t bytes[WFI_ARENAS], bool prepare_only,
                            struct wfi_lease *lease);
/* After the call's last launch: gives the allocator back what came from it. */
void wfi_scratch_return(struct wfi_scratch *scratch);
/* After a failed launch, which may have left anything behind. */
void wfi_scratch_distrust(struct wfi_scratch *scratch);
size_t wfi_scratch_bytes(const struct wfi_scratch *scratch);
/* Frees, in the stream's order, all but the fixed part, or all. */
void wfi_scratch_trim(struct wfi_scratch *scratch);
void wfi_scratch_release(struct wfi_scratch *scratch);
