/* Keeps engines that share a stream from reaching each other's part of it. */
#pragma once
#include <stdbool.h>
#include <wavefold/random.h>

/* A number of outputs, least significant word first. It holds any period times any index. */
struct wfi_outputs {
  uint64_t word[4];
};

/* All zero for engines that have no neighbours, and so no limit. */
struct wfi_spacing {
  wf_engine_kind kind;
  uint64_t last;                            /* the highest engine's index */
  struct wfi_outputs period, offset, drawn; /* `drawn` by the host's calls, since creation or import */
};

/* One that passes every period if the list has more than three words that count. */
struct wfi_outputs wfi_outputs_of(const uint64_t *words, size_t count);

/* For the engines from `first` on, `offset` apart. `seed` is the seed's first word. */
wf_status wfi_space_engines(wf_engine_kind kind, uint64_t first, size_t count, uint64_t seed,
                            struct wfi_outputs offset, struct wfi_spacing *spacing);

/* What `drawn` would be after `more` outputs. It is refused if that passes the offset. */
wf_status wfi_drawn_after(const struct wfi_spacing *spacing, struct wfi_outputs more,
                          struct wfi_outputs *drawn);
