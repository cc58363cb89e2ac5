#include "table/entries.h"

#include <string.h>

wf_table_info describe_table(const wf_table *table) {
  wf_table_info info = {.struct_size = sizeof info};
  require(wf_table_describe(table, &info));
  return info;
}

bool measured_on(const wf_table *table, const char *arch) {
  const wf_table_info info = describe_table(table);
  return info.measured && strcmp(info.arch, arch) == 0;
}

struct entry entry_at(const wf_table *table, size_t index) {
  wf_table_key key = {.struct_size = sizeof key};
  wf_config config = {.struct_size = sizeof config};
  require(wf_table_entry(table, index, &key, &config));
  return (struct entry){key.primitive, key.type, key.up_to ? key.up_to : ANY_SIZE, config};
}

bool find_entry(const wf_table *table, wf_primitive primitive, wf_type type, uint64_t n,
                struct entry *entry) {
  const size_t count = table ? describe_table(table).entry_count : 0;
  for (size_t i = 0; i < count; ++i) {
    *entry = entry_at(table, i);
    if (entry->primitive == primitive && entry->type == type && entry->up_to >= n)
      return true;
  }
  return false;
}

wf_status add_entry(wf_table *table, const struct entry *entry) {
  const wf_table_key key = {sizeof key, entry->primitive, entry->type,
                            entry->up_to == ANY_SIZE ? 0 : entry->up_to};
  return wf_table_add(table, &key, &entry->config);
}

struct call_entry call_at(const wf_table *table, size_t index) {
  struct call_entry entry = {.call.struct_size = sizeof entry.call,
                             .config.struct_size = sizeof entry.config};
  require(wf_table_call_at(table, index, &entry.call, &entry.config));
  return entry;
}

bool find_call(const wf_table *table, uint64_t code, uint64_t up_to, wf_config *config) {
  for (size_t i = describe_table(table).call_count; i-- > 0;) {
    const struct call_entry entry = call_at(table, i);
    if (entry.call.code == code && entry.call.up_to == up_to) {
      *config = entry.config;
      return true;
    }
  }
  return false;
}

wf_config default_config(const char *arch, wf_primitive primitive, wf_type type) {
  wf_config config = {.struct_size = sizeof config};
  require(wf_primitive_config(primitive, arch, type, &config));
  return config;
}

wf_config built_in_config(const char *arch, wf_primitive primitive, wf_type type, uint64_t n) {
  struct entry entry;
  for (size_t i = 0; wf_built_in_table(arch, i); ++i)
    if (find_entry(wf_built_in_table(arch, i), primitive, type, n, &entry))
      return entry.config;
  return default_config(arch, primitive, type);
}

/* The library knows each architecture's limits, and applies them to whatever enters a table. */
bool config_fits(const char *arch, wf_primitive primitive, wf_type type, const wf_config *config) {
  wf_table *table = NULL;
  require(wf_table_create(arch, false, "", &table));
  const bool fits = add_entry(table, &(struct entry){primitive, type, ANY_SIZE, *config}) == WF_OK;
  wf_table_destroy(table);
  return fits;
}

bool same_config(const wf_config *a, const wf_config *b) {
  return a->block_size == b->block_size && a->items_per_thread == b->items_per_thread &&
         a->load_method == b->load_method && a->store_method == b->store_method &&
         a->cache_bytes == b->cache_bytes && a->slab_bins == b->slab_bins && a->split_bins == b->split_bins &&
         a->size_limit == b->size_limit && a->use_vendor == b->use_vendor &&
         (a->pipeline_depth > 1 ? a->pipeline_depth : 1) == (b->pipeline_depth > 1 ? b->pipeline_depth : 1) &&
         (a->prefetch == WF_ON) == (b->prefetch == WF_ON);
}
