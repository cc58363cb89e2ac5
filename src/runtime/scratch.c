#include "scratch.h"

#include "base/error.h"
#include "platform/platform.h"
#include <stdlib.h>

struct wfi_retired {
  struct wfi_retired *next;
  void *memory;
  size_t bytes;
};

enum { SMALLEST_ARENA = 128 << 10, ALIGNMENT = 256 };

/* Freeing would wait for the device, so the old memory is kept until the caller waits. Growing by at
 * least half keeps all of it under three times the last arena. */
static wf_status grow(struct wfi_scratch *scratch, int arena, size_t bytes) {
  const size_t old_bytes = scratch->arenas[arena].bytes;
  const size_t least = old_bytes > 0 ? old_bytes + old_bytes / 2 : SMALLEST_ARENA;
  if (bytes < least)
    bytes = least;
  struct wfi_retired *retired = malloc(sizeof *retired);
  if (!retired)
    return wfi_out_of_memory();
  void *memory = NULL;
  const wf_status status = wfi_blame("scratch", wfi_allocate(bytes, &memory));
  if (status != WF_OK) {
    free(retired);
    return status;
  }
  *retired = (struct wfi_retired){scratch->retired, scratch->arenas[arena].memory, old_bytes};
  scratch->retired = retired;
  scratch->arenas[arena].memory = memory;
  scratch->arenas[arena].bytes = bytes;
  scratch->arenas[arena].needs_clearing = arena != WFI_PLAIN;
  return WF_OK;
}

/* A replay has the same tag every time and may run beside anything, so it needs memory of its own. */
static wf_status lease_for_graph(void *stream, const size_t bytes[WFI_ARENAS], struct wfi_lease *lease) {
  const size_t slots_at = (bytes[WFI_COUNTERS] + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  const size_t plain_at = slots_at + (bytes[WFI_SLOTS] + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  void *memory = NULL;
  WFI_TRY(wfi_blame("scratch", wfi_allocate_for_graph(stream, plain_at + bytes[WFI_PLAIN], &memory)));
  *lease = (struct wfi_lease){
      .slots = {.words = (void *)((char *)memory + slots_at), .counters = memory, .tag = 1},
      .plain = (char *)memory + plain_at,
      .allocations = 1,
      .clears = plain_at > 0,
  };
  return plain_at > 0 ? wfi_clear(stream, memory, plain_at) : WF_OK;
}

wf_status wfi_scratch_lease(struct wfi_scratch *scratch, void *stream, const size_t bytes[WFI_ARENAS],
                            bool prepare_only, struct wfi_lease *lease) {
  *lease = (struct wfi_lease){0};
  if (bytes[WFI_COUNTERS] + bytes[WFI_SLOTS] + bytes[WFI_PLAIN] == 0)
    return WF_OK;
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (capturing)
    return prepare_only ? WF_OK : lease_for_graph(stream, bytes, lease);

  if (++scratch->tag == 0) {
    scratch->tag = 1;
    scratch->arenas[WFI_SLOTS].needs_clearing = true;
  }
  for (int arena = 0; arena < WFI_ARENAS; ++arena) {
    if (bytes[arena] > scratch->arenas[arena].bytes) {
      WFI_TRY(grow(scratch, arena, bytes[arena]));
      ++lease->allocations;
    }
    if (bytes[arena] > 0 && scratch->arenas[arena].needs_clearing) {
      WFI_TRY(wfi_clear(stream, scratch->arenas[arena].memory, scratch->arenas[arena].bytes));
      scratch->arenas[arena].needs_clearing = false;
      ++lease->clears;
    }
  }
  lease->slots = (struct wfi_tagged_slots){scratch->arenas[WFI_SLOTS].memory,
                                           scratch->arenas[WFI_COUNTERS].memory, scratch->tag};
  lease->plain = scratch->arenas[WFI_PLAIN].memory;
  return WF_OK;
}

void wfi_scratch_distrust(struct wfi_scratch *scratch) {
  scratch->arenas[WFI_COUNTERS].needs_clearing = true;
  scratch->arenas[WFI_SLOTS].needs_clearing = true;
}

size_t wfi_scratch_bytes(const struct wfi_scratch *scratch) {
  size_t bytes = 0;
  for (int arena = 0; arena < WFI_ARENAS; ++arena)
    bytes += scratch->arenas[arena].bytes;
  for (const struct wfi_retired *retired = scratch->retired; retired; retired = retired->next)
    bytes += retired->bytes;
  return bytes;
}

void wfi_scratch_trim(struct wfi_scratch *scratch) {
  while (scratch->retired) {
    struct wfi_retired *retired = scratch->retired;
    scratch->retired = retired->next;
    if (retired->memory)
      (void)wfi_release(retired->memory);
    free(retired);
  }
}

void wfi_scratch_release(struct wfi_scratch *scratch) {
  wfi_scratch_trim(scratch);
  for (int arena = 0; arena < WFI_ARENAS; ++arena)
    if (scratch->arenas[arena].memory)
      (void)wfi_release(scratch->arenas[arena].memory);
}
