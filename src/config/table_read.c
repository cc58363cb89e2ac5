/* Tables from JSON. A file is taken whole or not at all. */
#include "base/error.h"
#include "base/files.h"
#include "config_text.h"
#include "table_calls.h"
#include "user/types.h"
#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 8 << 20, NUMBER_BYTES = 32 };

/* Any scalar as text, so that 256, 256.0 and "256" are one value, and one parser takes them all. */
static struct wfi_span text_of(const json_t *value, char number[NUMBER_BYTES]) {
  if (json_is_string(value))
    return wfi_trimmed(json_string_value(value));
  if (json_is_integer(value))
    snprintf(number, NUMBER_BYTES, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  else if (json_is_real(value))
    snprintf(number, NUMBER_BYTES, "%.17g", json_real_value(value));
  else
    return wfi_trimmed(json_is_true(value)    ? "true"
                       : json_is_false(value) ? "false"
                       : json_is_null(value)  ? "null"
                                              : "a list or object");
  return wfi_trimmed(number);
}

static wf_status refuse(const char *key, const json_t *value, const char *allowed) {
  char number[NUMBER_BYTES];
  if (!value)
    return wfi_fail(WF_ERROR_CONFIG, "%s is missing; it must be %s", key, allowed);
  const struct wfi_span text = text_of(value, number);
  return wfi_fail(WF_ERROR_CONFIG, "%s is \"%.*s\"; it must be %s", key,
                  text.length < 64 ? (int)text.length : 64, text.start, allowed);
}

static bool spells(const json_t *value, const char *name) {
  char number[NUMBER_BYTES];
  return value && wfi_spells(text_of(value, number), name);
}

static bool read_count(const json_t *value, uint64_t *count) {
  char number[NUMBER_BYTES];
  return value && wfi_parse_count(text_of(value, number), count);
}

/* Puts `value` in the slot that `key` names, if any does. */
static wf_status sort_member(const char *const *names, size_t count, const char *key, json_t *value,
                             json_t **slots, bool *known) {
  *known = false;
  for (size_t i = 0; i < count && !*known; ++i) {
    *known = wfi_spells(wfi_trimmed(key), names[i]);
    if (*known && slots[i])
      return wfi_fail(WF_ERROR_CONFIG, "%s is given twice", names[i]);
    if (*known)
      slots[i] = value;
  }
  return WF_OK;
}

static wf_status add_call(wf_table *table, struct wfi_entry entry, const json_t *code, const json_t *name) {
  enum { CODE_DIGITS = 16 };
  const struct wfi_span digits = wfi_trimmed(json_is_string(code) ? json_string_value(code) : "");
  if (digits.length != CODE_DIGITS || strspn(digits.start, "0123456789abcdefABCDEF") != CODE_DIGITS)
    return refuse("code", code, "16 hexadecimal digits in quotes");
  if (name && !json_is_string(name))
    return refuse("name", name, "text");
  const uint64_t hash = strtoull(digits.start, NULL, 16);
  if (wfi_table_find_call(table, hash, entry.up_to))
    return wfi_fail(WF_ERROR_CONFIG, "the code %.16s is given twice with the same up_to", digits.start);
  return wfi_table_add_call(table, hash, entry, json_string_value(name));
}

static wf_status read_entry(json_t *object, bool is_call, wf_table *table) {
  enum { PRIMITIVE, TYPE, UP_TO, CODE, NAME, KEYS };
  static const char *const names[KEYS] = {"primitive", "type", "up_to", "code", "name"};
  if (!json_is_object(object))
    return refuse("it", object, "an object");
  struct wfi_entry entry = {
      .primitive = 1, .type = WF_I8, .up_to = UINT64_MAX, .config.struct_size = sizeof entry.config};
  json_t *members[KEYS] = {0};
  unsigned seen = 0;
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(object, key, value) {
    char number[NUMBER_BYTES];
    bool known = false;
    WFI_TRY(sort_member(names, is_call ? KEYS : CODE, key, value, members, &known));
    if (!known)
      WFI_TRY(wfi_config_assign(&entry.config, &seen, wfi_trimmed(key), text_of(value, number)));
  }

  while (!spells(members[PRIMITIVE], wf_primitive_name(entry.primitive)))
    if (!wfi_tunable(++entry.primitive))
      return refuse("primitive", members[PRIMITIVE], "a primitive's name, such as scan");
  while (!spells(members[TYPE], wf_type_name(entry.type)))
    if (++entry.type > WFI_LAST_TYPE)
      return refuse("type", members[TYPE],
                    "one of i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, f16, bf16");
  if (members[UP_TO] && !json_is_null(members[UP_TO]) &&
      (!read_count(members[UP_TO], &entry.up_to) || entry.up_to == 0))
    return refuse("up_to", members[UP_TO], "a whole number from 1, or left out for any size");
  return is_call ? add_call(table, entry, members[CODE], members[NAME]) : wfi_table_add(table, entry);
}

static wf_status read_entries(json_t *entries, bool are_calls, wf_table *table) {
  if (!json_is_array(entries))
    return refuse(are_calls ? "calls" : "entries", entries, "a list");
  for (size_t i = 0; i < json_array_size(entries); ++i) {
    const wf_status status = read_entry(json_array_get(entries, i), are_calls, table);
    if (status != WF_OK) {
      wfi_prefix_error("%s %zu", are_calls ? "call" : "entry", i + 1);
      return status;
    }
  }
  return WF_OK;
}

static wf_status read_document(json_t *root, const char *path, wf_table **table) {
  enum { FORMAT, ARCH, MEASURED, BASIS, ENTRIES, CALLS, KEYS };
  static const char *const names[KEYS] = {"format", "arch", "measured", "basis", "entries", "calls"};
  if (!json_is_object(root))
    return wfi_fail(WF_ERROR_CONFIG, "a table is an object with format, arch, measured, basis and entries");
  json_t *members[KEYS] = {0};
  const char *unknown = NULL;
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(root, key, value) {
    bool known = false;
    WFI_TRY(sort_member(names, KEYS, key, value, members, &known));
    if (!known)
      unknown = key;
  }

  /* The format first: a later one explains whatever else is strange. */
  uint64_t format = 0;
  if (!read_count(members[FORMAT], &format) || format == 0 || format > WFI_TABLE_FORMAT)
    return refuse("format", members[FORMAT],
                  format > WFI_TABLE_FORMAT ? "1 or 2: a later format needs a later Wavefold" : "1 or 2");
  if (members[CALLS] && format == WFI_FORMAT_WITHOUT_CALLS)
    return refuse("format", members[FORMAT], "2 in a table that has calls");
  if (unknown)
    return wfi_fail(
        WF_ERROR_CONFIG,
        "\"%.64s\" is unknown; a table's keys are format, arch, measured, basis, entries and calls", unknown);
  if (!json_is_string(members[ARCH]))
    return refuse("arch", members[ARCH], "a name such as gfx942");
  if (!spells(members[MEASURED], "true") && !spells(members[MEASURED], "false"))
    return refuse("measured", members[MEASURED], "true or false");
  if (!json_is_string(members[BASIS]))
    return refuse("basis", members[BASIS], "text that says where the entries came from");

  char arch[64];
  const struct wfi_span given = wfi_trimmed(json_string_value(members[ARCH]));
  snprintf(arch, sizeof arch, "%.*s", (int)given.length, given.start);
  wfi_lower_case(arch);
  WFI_TRY(wfi_table_create(path, arch, spells(members[MEASURED], "true"), json_string_value(members[BASIS]),
                           table));
  wf_status status = read_entries(members[ENTRIES], false, *table);
  if (status == WF_OK && members[CALLS])
    status = read_entries(members[CALLS], true, *table);
  if (status != WF_OK)
    wf_table_destroy(*table);
  return status;
}

struct feed {
  const char *next;
  bool starved;
};

/* Short of memory, Jansson blames the text, or drops a character and goes on. Only errno tells, and every
 * number resets it. So the text goes in a byte at a time, with a look at errno before each. */
static size_t feed_byte(void *buffer, size_t capacity, void *cookie) {
  (void)capacity;
  struct feed *feed = cookie;
  feed->starved |= errno == ENOMEM;
  if (feed->starved || !*feed->next)
    return 0;
  *(char *)buffer = *feed->next++;
  return 1;
}

/* False if memory ran out. It tries twice, since a malloc that succeeds may leave ENOMEM too. */
static bool load_json(const char *text, json_t **root, json_error_t *error) {
  for (int tries = 0; tries < 2; ++tries) {
    struct feed feed = {text, false};
    errno = 0;
    *root = json_load_callback(feed_byte, &feed, JSON_REJECT_DUPLICATES, error);
    if (!feed.starved && errno != ENOMEM)
      return true;
    json_decref(*root);
  }
  return false;
}

static wf_status parse(struct wfi_bytes file, const char *path, wf_table **table) {
  if (memchr(file.data, 0, file.size))
    return wfi_fail(WF_ERROR_CONFIG, "%s: it holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
  json_error_t error;
  json_t *root = NULL;
  if (!load_json(wfi_skip_bom(file.data), &root, &error))
    return wfi_out_of_memory();
  if (!root)
    return wfi_fail(
        WF_ERROR_CONFIG, "%s: line %d, column %d: %s%s", path, error.line, error.column, error.text,
        json_error_code(&error) == json_error_premature_end_of_input ? "; the file is cut short" : "");
  wf_table *read = NULL;
  const wf_status status = wfi_blame(path, read_document(root, path, &read));
  json_decref(root);
  if (status == WF_OK)
    *table = read;
  return status;
}

wf_status wfi_table_read(const char *path, wf_table **table) {
  struct wfi_bytes file;
  WFI_TRY(wfi_read_file(path, MAX_FILE_BYTES, &file));
  const wf_status status = parse(file, path, table);
  free(file.data);
  return status;
}

wf_status wf_table_read(const char *path, wf_table **table) {
  WFI_REQUIRE(path);
  WFI_REQUIRE(table);
  return wfi_blame(__func__, wfi_table_read(path, table));
}
