#include "table.h"

#include "base/error.h"
#include "base/structs.h"
#include "config.h"
#include "user/types.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wf_status wfi_table_create(const char *name, const char *arch, bool measured, const char *basis,
                           wf_table **table) {
  const size_t length = strspn(arch, "abcdefghijklmnopqrstuvwxyz0123456789_");
  if (length == 0 || length > 31 || arch[length] != '\0')
    return wfi_fail(WF_ERROR_CONFIG,
                    "arch is \"%.64s\"; it must be a name such as gfx942, sm_90, cpu or generic", arch);
  if (strlen(basis) > WFI_MAX_BASIS_BYTES)
    return wfi_fail(WF_ERROR_CONFIG, "basis has %zu bytes, and the limit is %d", strlen(basis),
                    WFI_MAX_BASIS_BYTES);
  wf_table *made = malloc(sizeof *made);
  if (!made)
    return wfi_out_of_memory();
  *made =
      (wf_table){.name = strdup(name), .arch = strdup(arch), .basis = strdup(basis), .measured = measured};
  if (!made->name || !made->arch || !made->basis) {
    wf_table_destroy(made);
    return wfi_out_of_memory();
  }
  *table = made;
  return WF_OK;
}

void wf_table_destroy(wf_table *table) {
  if (!table || table->built_in)
    return;
  free(table->name);
  free(table->arch);
  free(table->basis);
  free(table->entries);
  for (size_t i = 0; i < table->call_count; ++i)
    free(table->calls[i].name);
  free(table->calls);
  free(table);
}

/* The first entry that does not sort before this key. */
static size_t lower_bound(const wf_table *table, wf_primitive primitive, wf_type type, uint64_t up_to) {
  size_t low = 0;
  for (size_t high = table->count; low < high;) {
    const size_t middle = (low + high) / 2;
    const struct wfi_entry *entry = &table->entries[middle];
    const bool before = entry->primitive != primitive ? entry->primitive < primitive
                        : entry->type != type         ? entry->type < type
                                                      : entry->up_to < up_to;
    if (before)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

wf_type wfi_entry_type(const struct wfi_tunable *tunable, wf_type type) {
  if (tunable->only_type)
    return tunable->only_type;
  /* Users' operators keep the pairwise order, as float sums do. */
  return !wfi_is_created(type) ? type : wf_type_size(type) <= 4 ? WF_F32 : WF_F64;
}

const struct wfi_entry *wfi_table_find(const wf_table *table, wf_primitive primitive, wf_type type,
                                       uint64_t n) {
  const size_t at = lower_bound(table, primitive, type, n);
  const bool found =
      at < table->count && table->entries[at].primitive == primitive && table->entries[at].type == type;
  return found ? &table->entries[at] : NULL;
}

wf_status wfi_entry_complete(const wf_table *table, struct wfi_entry *entry) {
  if (!wfi_tunable(entry->primitive))
    return wfi_fail(WF_ERROR_CONFIG, "primitive %d is unknown", (int)entry->primitive);
  if (entry->type < 1 || entry->type > WFI_LAST_TYPE)
    return wfi_fail(WF_ERROR_CONFIG, "type %" PRId32 " is unknown, or no built-in one", entry->type);
  const wf_type only_type = wfi_tunable(entry->primitive)->only_type;
  if (only_type && entry->type != only_type)
    return wfi_fail(WF_ERROR_CONFIG, "type is %s; %s has its entries under %s", wf_type_name(entry->type),
                    wf_primitive_name(entry->primitive), wf_type_name(only_type));
  /* A file holds numbers up to INT64_MAX, and no array is longer. */
  if (entry->up_to > INT64_MAX)
    entry->up_to = UINT64_MAX;
  if (entry->config.size_limit > INT64_MAX)
    entry->config.size_limit = INT64_MAX;
  wfi_config_complete(&entry->config, wfi_tunable(entry->primitive));
  struct wfi_limits limits = wfi_architecture(table->arch)->limits;
  if (!wfi_is_known(table->arch)) /* a queue checks the table against its device */
    limits.shared_bytes = UINT32_MAX;
  WFI_TRY(wfi_config_check(&entry->config, wfi_tunable(entry->primitive), entry->type, &limits));
  if (entry->config.use_vendor && !wfi_is_integer(entry->type) &&
      !wfi_tunable(entry->primitive)->has_exact_twin)
    return wfi_fail(WF_ERROR_CONFIG,
                    "use_vendor would change the bits of %s results; a table sets it for integers only",
                    wf_type_name(entry->type));
  return WF_OK;
}

wf_status wfi_table_add(wf_table *table, struct wfi_entry entry) {
  WFI_TRY(wfi_entry_complete(table, &entry));
  const struct wfi_entry *same = wfi_table_find(table, entry.primitive, entry.type, entry.up_to);
  if (same && same->up_to == entry.up_to)
    return wfi_fail(WF_ERROR_CONFIG, "%s of %s is given twice with the same up_to",
                    wf_primitive_name(entry.primitive), wf_type_name(entry.type));
  if (table->count == WFI_MAX_TABLE_ENTRIES)
    return wfi_fail(WF_ERROR_CONFIG, "a table's limit is %d entries", WFI_MAX_TABLE_ENTRIES);

  if (table->count == table->capacity) {
    const size_t capacity = table->capacity * 2 + 64;
    struct wfi_entry *grown = realloc(table->entries, capacity * sizeof *grown);
    if (!grown)
      return wfi_out_of_memory();
    table->entries = grown;
    table->capacity = capacity;
  }
  const size_t at = lower_bound(table, entry.primitive, entry.type, entry.up_to);
  memmove(table->entries + at + 1, table->entries + at, (table->count++ - at) * sizeof entry);
  table->entries[at] = entry;
  return WF_OK;
}

wf_status wfi_table_check_fit(const wf_table *table, const struct wfi_limits *limits) {
  for (size_t i = 0; i < table->count + table->call_count; ++i) {
    const struct wfi_entry *entry =
        i < table->count ? &table->entries[i] : &table->calls[i - table->count].entry;
    const wf_status status =
        wfi_config_check(&entry->config, wfi_tunable(entry->primitive), entry->type, limits);
    if (status != WF_OK) {
      wfi_prefix_error("%s: an entry for %s of %s", table->name, wf_primitive_name(entry->primitive),
                       wf_type_name(entry->type));
      return status;
    }
  }
  return WF_OK;
}

const wf_table *wfi_table_serving(const wf_table *const *tables, size_t count, const char *target,
                                  size_t index) {
  char arch[64];
  snprintf(arch, sizeof arch, "%.*s", (int)strcspn(target, ":"), target);
  const char *names[] = {strcmp(arch, "generic") == 0 ? NULL : arch, wfi_architecture(arch)->family,
                         "generic"};
  for (size_t name = 0; name < sizeof names / sizeof *names; ++name)
    for (size_t i = 0; names[name] && i < count; ++i)
      if (strcmp(tables[i]->arch, names[name]) == 0 && index-- == 0)
        return tables[i];
  return NULL;
}

wf_status wf_table_create(const char *arch, int measured, const char *basis, wf_table **table) {
  WFI_REQUIRE(arch);
  WFI_REQUIRE(basis);
  WFI_REQUIRE(table);
  return wfi_blame(__func__, wfi_table_create("a new table", arch, measured != 0, basis, table));
}

static wf_status add(wf_table *table, const wf_table_key *their_key, const wf_config *config) {
  wf_table_key key;
  WFI_TRY(wfi_struct_in("wf_table_key", &key, sizeof key, their_key));
  struct wfi_entry entry = {
      .primitive = key.primitive, .type = key.type, .up_to = key.up_to ? key.up_to : UINT64_MAX};
  WFI_TRY(wfi_struct_in("wf_config", &entry.config, sizeof entry.config, config));
  return wfi_table_add(table, entry);
}

wf_status wf_table_add(wf_table *table, const wf_table_key *key, const wf_config *config) {
  WFI_REQUIRE(table);
  WFI_REQUIRE(key);
  WFI_REQUIRE(config);
  return wfi_blame(__func__, add(table, key, config));
}

wf_status wf_table_describe(const wf_table *table, wf_table_info *info) {
  WFI_REQUIRE(table);
  WFI_REQUIRE(info);
  const wf_table_info ours = {sizeof ours,  table->name,     table->arch,      table->basis,
                              table->count, table->measured, table->call_count};
  return wfi_blame(__func__, wfi_struct_out("wf_table_info", info, &ours, sizeof ours));
}

wf_status wf_table_entry(const wf_table *table, size_t index, wf_table_key *key, wf_config *config) {
  WFI_REQUIRE(table);
  WFI_REQUIRE(key);
  WFI_REQUIRE(config);
  if (index >= table->count)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `index` is %zu, and the table has %zu entries", __func__, index,
                    table->count);
  const struct wfi_entry *entry = &table->entries[index];
  const wf_table_key ours = {sizeof ours, entry->primitive, entry->type,
                             entry->up_to == UINT64_MAX ? 0 : entry->up_to};
  WFI_TRY(wfi_blame(__func__, wfi_struct_out("wf_table_key", key, &ours, sizeof ours)));
  return wfi_blame(__func__, wfi_struct_out("wf_config", config, &entry->config, sizeof entry->config));
}
