/* A table in memory: the configs of one architecture, by primitive, type and size. */
#pragma once
#include "architectures.h"
#include "tunable.h"

struct wfi_entry {
  wf_primitive primitive;
  wf_type type;
  uint64_t up_to; /* UINT64_MAX where the file has none */
  wf_config config;
};

/* The config of one call's code, at one class of sizes. */
struct wfi_call_entry {
  uint64_t code;
  struct wfi_entry entry;
  char *name;
};

struct wf_table {
  char *name, *arch, *basis;
  bool measured, built_in;
  size_t count, capacity;
  struct wfi_entry *entries; /* sorted */
  size_t call_count;
  struct wfi_call_entry *calls; /* sorted */
};

enum { WFI_FORMAT_WITHOUT_CALLS = 1, WFI_TABLE_FORMAT = 2 };
enum { WFI_MAX_TABLE_ENTRIES = 16384, WFI_MAX_BASIS_BYTES = 4096 };

wf_status wfi_table_create(const char *name, const char *arch, bool measured, const char *basis,
                           wf_table **table);
/* Gives its config's zero fields their defaults, and refuses an entry that the table may not hold. */
wf_status wfi_entry_complete(const wf_table *table, struct wfi_entry *entry);
wf_status wfi_table_add(wf_table *table, struct wfi_entry entry);
/* The built-in type whose entries serve this one. */
wf_type wfi_entry_type(const struct wfi_tunable *tunable, wf_type type);
/* The entry with the smallest `up_to` that holds n, or NULL. */
const struct wfi_entry *wfi_table_find(const wf_table *table, wf_primitive primitive, wf_type type,
                                       uint64_t n);
wf_status wfi_table_check_fit(const wf_table *table, const struct wfi_limits *limits);

wf_status wfi_table_read(const char *path, wf_table **table);

/* Of `count` tables, those that serve an architecture: its own or its family's, then the generic one. */
const wf_table *wfi_table_serving(const wf_table *const *tables, size_t count, const char *target,
                                  size_t index);
