#include "table_calls.h"

#include "base/error.h"
#include "base/structs.h"
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_BYTES = 255 };

/* The first call that does not sort before this key. */
static size_t lower_bound(const wf_table *table, uint64_t code, uint64_t up_to) {
  size_t low = 0;
  for (size_t high = table->call_count; low < high;) {
    const size_t middle = (low + high) / 2;
    const struct wfi_call_entry *call = &table->calls[middle];
    if (call->code != code ? call->code < code : call->entry.up_to < up_to)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const struct wfi_call_entry *wfi_table_find_call(const wf_table *table, uint64_t code, uint64_t up_to) {
  const size_t at = lower_bound(table, code, up_to);
  const bool found =
      at < table->call_count && table->calls[at].code == code && table->calls[at].entry.up_to == up_to;
  return found ? &table->calls[at] : NULL;
}

static wf_status check_name(const char *name) {
  if (strnlen(name, MAX_NAME_BYTES + 1) > MAX_NAME_BYTES)
    return wfi_fail(WF_ERROR_CONFIG, "name is longer than the limit of %d bytes", MAX_NAME_BYTES);
  errno = 0;
  json_t *text = json_string(name);
  if (!text)
    return errno == ENOMEM ? wfi_out_of_memory() : wfi_fail(WF_ERROR_CONFIG, "name is not UTF-8");
  json_decref(text);
  return WF_OK;
}

static wf_status make_room(wf_table *table, size_t at) {
  if (table->call_count == WFI_MAX_TABLE_ENTRIES)
    return wfi_fail(WF_ERROR_CONFIG, "a table's limit is %d calls", WFI_MAX_TABLE_ENTRIES);
  struct wfi_call_entry *grown = realloc(table->calls, wfi_size_class(table->call_count + 1) * sizeof *grown);
  if (!grown)
    return wfi_out_of_memory();
  memmove(grown + at + 1, grown + at, (table->call_count++ - at) * sizeof *grown);
  grown[at].name = NULL;
  table->calls = grown;
  return WF_OK;
}

wf_status wfi_table_add_call(wf_table *table, uint64_t code, struct wfi_entry entry, const char *name) {
  name = name ? name : "";
  if (entry.up_to > INT64_MAX || entry.up_to != wfi_size_class(entry.up_to))
    return wfi_fail(WF_ERROR_CONFIG, "a call's up_to must be a power of two, up to 2^62");
  WFI_TRY(wfi_entry_complete(table, &entry));
  WFI_TRY(check_name(name));
  char *kept_name = strdup(name);
  if (!kept_name)
    return wfi_out_of_memory();
  const size_t at = lower_bound(table, code, entry.up_to);
  const wf_status status = wfi_table_find_call(table, code, entry.up_to) ? WF_OK : make_room(table, at);
  if (status != WF_OK) {
    free(kept_name);
    return status;
  }
  free(table->calls[at].name);
  table->calls[at] = (struct wfi_call_entry){code, entry, kept_name};
  return WF_OK;
}

static wf_status add(wf_table *table, const wf_table_call *their_call, const wf_config *config) {
  wf_table_call call;
  WFI_TRY(wfi_struct_in("wf_table_call", &call, sizeof call, their_call));
  struct wfi_entry entry = {.primitive = call.primitive, .type = call.type, .up_to = call.up_to};
  WFI_TRY(wfi_struct_in("wf_config", &entry.config, sizeof entry.config, config));
  return wfi_table_add_call(table, call.code, entry, call.name);
}

wf_status wf_table_add_call(wf_table *table, const wf_table_call *call, const wf_config *config) {
  WFI_REQUIRE(table);
  WFI_REQUIRE(call);
  WFI_REQUIRE(config);
  return wfi_blame(__func__, add(table, call, config));
}

wf_status wf_table_call_at(const wf_table *table, size_t index, wf_table_call *call, wf_config *config) {
  WFI_REQUIRE(table);
  WFI_REQUIRE(call);
  WFI_REQUIRE(config);
  if (index >= table->call_count)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `index` is %zu, and the table has %zu calls", __func__, index,
                    table->call_count);
  const struct wfi_call_entry *found = &table->calls[index];
  const struct wfi_entry *entry = &found->entry;
  const wf_table_call ours = {sizeof ours,      found->code, entry->up_to,
                              entry->primitive, entry->type, found->name};
  WFI_TRY(wfi_blame(__func__, wfi_struct_out("wf_table_call", call, &ours, sizeof ours)));
  return wfi_blame(__func__, wfi_struct_out("wf_config", config, &entry->config, sizeof entry->config));
}
