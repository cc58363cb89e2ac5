/* Tables to JSON, one entry a line so that diffs read well. */
#include "base/error.h"
#include "base/files.h"
#include "config_text.h"
#include "table.h"
#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/* An entry holds only the library's own names and numbers, so nothing in it needs escaping. */
static void print_members(FILE *text, const struct wfi_entry *entry) {
  fprintf(text, "\"primitive\": \"%s\", \"type\": \"%s\"", wf_primitive_name(entry->primitive),
          wf_type_name(entry->type));
  if (entry->up_to != UINT64_MAX)
    fprintf(text, ", \"up_to\": %" PRIu64, entry->up_to);
  for (const struct wfi_field *field = wfi_fields; field < wfi_fields + WFI_FIELD_COUNT; ++field) {
    const uint64_t value = wfi_field_get(field, &entry->config);
    if (value != 0 && field->words)
      fprintf(text, ", \"%s\": \"%s\"", field->name, field->words[value]);
    else if (value != 0)
      fprintf(text, ", \"%s\": %" PRIu64, field->name, value);
  }
}

static bool print_calls(FILE *text, const wf_table *table) {
  bool printed = true;
  fputs(",\n \"calls\": [", text);
  for (const struct wfi_call_entry *call = table->calls; call < table->calls + table->call_count; ++call) {
    json_t *name = json_string(call->name);
    fprintf(text, "%s\n  {\"code\": \"%016" PRIx64 "\", \"name\": ", call > table->calls ? "," : "",
            call->code);
    printed &= name && json_dumpf(name, text, JSON_ENCODE_ANY) == 0;
    json_decref(name);
    fputs(", ", text);
    print_members(text, &call->entry);
    fputc('}', text);
  }
  fputs("\n]", text);
  return printed;
}

static wf_status print_table(const wf_table *table, struct wfi_bytes *contents) {
  errno = 0;
  json_t *basis = json_string(table->basis);
  if (!basis)
    return errno == ENOMEM ? wfi_out_of_memory()
                           : wfi_fail(WF_ERROR_CONFIG, "the table's basis is not UTF-8");
  struct wfi_text whole;
  FILE *text = wfi_text_open(&whole);
  bool printed = false;
  if (text) {
    /* The oldest format that can hold it, which the most releases can read. */
    const int format = table->call_count > 0 ? WFI_TABLE_FORMAT : WFI_FORMAT_WITHOUT_CALLS;
    fprintf(text, "{\"format\": %d, \"arch\": \"%s\", \"measured\": %s,\n \"basis\": ", format, table->arch,
            table->measured ? "true" : "false");
    printed = json_dumpf(basis, text, JSON_ENCODE_ANY) == 0;
    fputs(",\n \"entries\": [", text);
    for (size_t i = 0; i < table->count; ++i) {
      fputs(i > 0 ? ",\n  {" : "\n  {", text);
      print_members(text, &table->entries[i]);
      fputc('}', text);
    }
    fputs("\n]", text);
    if (table->call_count > 0)
      printed &= print_calls(text, table);
    fputs("}\n", text);
  }
  json_decref(basis);
  contents->data = wfi_text_close(&whole);
  contents->size = whole.size;
  return printed && contents->data ? WF_OK : wfi_out_of_memory();
}

wf_status wf_table_write(const wf_table *table, const char *path) {
  WFI_REQUIRE(table);
  WFI_REQUIRE(path);
  struct wfi_bytes contents = {0};
  wf_status status = print_table(table, &contents);
  if (status == WF_OK) {
    wfi_make_parents(path, 0777);
    status = wfi_replace_file(path, contents.data, contents.size, true);
  }
  free(contents.data);
  return wfi_blame(__func__, status);
}
