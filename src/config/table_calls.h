/* A table's entries for programs' own calls, by the hash of their code. */
#pragma once
#include "table.h"

/* The `up_to` that serves so many items, which are at most 2^63. */
static inline uint64_t wfi_size_class(uint64_t items) {
  return items > 1 ? UINT64_C(2) << (63 - __builtin_clzll(items - 1)) : 1;
}

/* NULL if there is none. */
const struct wfi_call_entry *wfi_table_find_call(const wf_table *table, uint64_t code, uint64_t up_to);
/* Replaces any with that code and `up_to`. `name` may be NULL. */
wf_status wfi_table_add_call(wf_table *table, uint64_t code, struct wfi_entry entry, const char *name);
