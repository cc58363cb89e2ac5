/* Tables' entries as plain values. */
#ifndef WAVEFOLD_COMMAND_ENTRIES_H
#define WAVEFOLD_COMMAND_ENTRIES_H

#include "cli/support.h"

#define TUNED_BASIS "wavefold tune on" /* starts the basis of a table that the tuner wrote */
#define ANY_SIZE UINT64_MAX

struct entry {
  wf_primitive primitive;
  wf_type type;
  uint64_t up_to; /* ANY_SIZE for the last */
  wf_config config;
};

wf_table_info describe_table(const wf_table *table);
bool measured_on(const wf_table *table, const char *arch);
struct entry entry_at(const wf_table *table, size_t index);
/* False if `table`, which may be NULL, has no entry for n items. */
bool find_entry(const wf_table *table, wf_primitive primitive, wf_type type, uint64_t n, struct entry *entry);
wf_status add_entry(wf_table *table, const struct entry *entry);

struct call_entry {
  wf_table_call call;
  wf_config config;
};

struct call_entry call_at(const wf_table *table, size_t index);
/* Leaves `config` alone if the table has none for this call. */
bool find_call(const wf_table *table, uint64_t code, uint64_t up_to, wf_config *config);

/* What serves where no table has an entry. */
wf_config default_config(const char *arch, wf_primitive primitive, wf_type type);
/* The built-in tables' entry or else that default, whatever tables the user has. It needs no compiler. */
wf_config built_in_config(const char *arch, wf_primitive primitive, wf_type type, uint64_t n);
bool config_fits(const char *arch, wf_primitive primitive, wf_type type, const wf_config *config);
bool same_config(const wf_config *a, const wf_config *b);

#endif
