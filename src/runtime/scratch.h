/* A queue's scratch memory. A warm queue neither allocates nor clears. */
#pragma once
#include <core/arguments.h>
#include <stdbool.h>
#include <wavefold/queue.h>

enum wfi_arena {
  WFI_COUNTERS, /* kernels leave them at zero */
  WFI_SLOTS,    /* only ever tagged words, so that nothing stale looks like this call's */
  WFI_PLAIN,
  WFI_ARENAS
};

struct wfi_scratch {
  struct {
    void *memory;
    size_t bytes;
    bool needs_clearing;
  } arenas[WFI_ARENAS];
  struct wfi_retired *retired; /* outgrown, but maybe still in use */
  uint32_t tag;
};

struct wfi_lease {
  struct wfi_tagged_slots slots;
  void *plain;
  uint32_t allocations, clears;
};

/* Scratch for one call, all of whose launches share it. */
wf_status wfi_scratch_lease(struct wfi_scratch *scratch, void *stream, const size_t bytes[WFI_ARENAS],
                            bool prepare_only, struct wfi_lease *lease);
/* After a failed launch, which may have left anything behind. */
void wfi_scratch_distrust(struct wfi_scratch *scratch);
size_t wfi_scratch_bytes(const struct wfi_scratch *scratch);
/* These two need the stream idle. */
void wfi_scratch_trim(struct wfi_scratch *scratch);
void wfi_scratch_release(struct wfi_scratch *scratch);
