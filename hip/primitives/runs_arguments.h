/* What runs.hpp, by_key.hpp and the host all know. */
#pragma once
#include "segments_arguments.h"

/* The operands of wf_runs, and of the calls by key. */
enum { WFI_RUNS_KEYS, WFI_RUNS_KEYS_OUT, WFI_RUNS_COUNT, WFI_RUNS_OFFSETS, WFI_RUNS_LENGTHS };
enum { WFI_BY_KEY_IN = WFI_RUNS_COUNT + 1, WFI_BY_KEY_OUT };

enum { WFI_MARKS_A_WORD = 32 };

/* A work-item's share of a tile, which is one word at least. */
WFI_FOR_BOTH unsigned wfi_mark_words(unsigned items_per_thread) {
  return items_per_thread > WFI_MARKS_A_WORD ? items_per_thread / WFI_MARKS_A_WORD : 1;
}

/* How many first keys a work-item has room for in shared memory: enough for runs of four. */
WFI_FOR_BOTH unsigned wfi_stashed_keys(unsigned items_per_thread, unsigned key_bytes) {
  const unsigned quarter = wfi_mark_words(items_per_thread) * WFI_MARKS_A_WORD / 4;
  return quarter * key_bytes <= 128 ? quarter : 128 / key_bytes;
}

/* `span.in` is the keys, and `span.out` the first keys. Every output may be NULL. */
struct wfi_runs_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  void *offsets, *lengths;
  unsigned long long *count;
  unsigned long long capacity;
  unsigned is_wide; /* the index type */

  /* For a second launch, whose tiles have 2^cut_bits items. */
  unsigned cut_bits;
  struct wfi_cut *cuts;
  unsigned *marks;
  unsigned long long *items; /* n, as options.device_n left it */
};

/* A tile's list of starts has a place before the first, and one for the mark at n. */
WFI_FOR_BOTH unsigned long long wfi_start_list_bytes(unsigned long long tile_items) {
  return wfi_in_bank_rows((tile_items + 2) * (tile_items >> 16 ? 4 : 2));
}

struct wfi_by_key_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  const struct wfi_cut *cuts;
  const unsigned *marks;
  unsigned long long capacity;
  unsigned list_at; /* in dynamic shared memory */
  unsigned exclusive;
  struct wfi_init init;
};
