#include "config_text.h"

#include "base/error.h"
#include "base/structs.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 4096, MAX_QUOTED = 64 };

const char *const wfi_method_names[] = {"default",   "direct",         "striped", "vectorize",
                                        "transpose", "warp_transpose", NULL};
static const char *const switch_names[] = {"default", "off", "on", NULL};

#define FIELD(name, words) \
  { #name, offsetof(wf_config, name), sizeof(((wf_config *)0)->name), words }
const struct wfi_field wfi_fields[WFI_FIELD_COUNT] = {
    FIELD(block_size, NULL),
    FIELD(items_per_thread, NULL),
    FIELD(load_method, wfi_method_names),
    FIELD(store_method, wfi_method_names),
    FIELD(size_limit, NULL),
    FIELD(use_vendor, NULL),
    FIELD(pipeline_depth, NULL),
    FIELD(prefetch, switch_names),
    FIELD(cache_bytes, NULL),
    FIELD(slab_bins, NULL),
    FIELD(split_bins, NULL),
};

uint64_t wfi_field_get(const struct wfi_field *field, const wf_config *config) {
  const void *value = (const char *)config + field->offset;
  return field->size == sizeof(uint64_t) ? *(const uint64_t *)value : *(const uint32_t *)value;
}

void wfi_field_set(const struct wfi_field *field, wf_config *config, uint64_t value) {
  void *place = (char *)config + field->offset;
  if (field->size == sizeof(uint64_t))
    *(uint64_t *)place = value;
  else
    *(uint32_t *)place = (uint32_t)value;
}

static int quoted(struct wfi_span text) { return text.length < MAX_QUOTED ? (int)text.length : MAX_QUOTED; }

static void append(char list[WFI_CONFIG_TEXT_BYTES], const char *separator, const char *item) {
  const size_t used = strlen(list);
  snprintf(list + used, WFI_CONFIG_TEXT_BYTES - used, "%s%s", used > 0 ? separator : "", item);
}

static uint64_t count_words(const struct wfi_field *field) {
  uint64_t count = 0;
  while (field->words[count])
    ++count;
  return count;
}

static wf_status refuse_word(const struct wfi_field *field, struct wfi_span value) {
  char allowed[WFI_CONFIG_TEXT_BYTES] = "";
  for (size_t i = 1; field->words[i]; ++i)
    append(allowed, ", ", field->words[i]);
  return wfi_fail(WF_ERROR_CONFIG, "%s is \"%.*s\"; it must be one of %s", field->name, quoted(value),
                  value.start, allowed);
}

static wf_status parse_value(const struct wfi_field *field, struct wfi_span text, uint64_t *value) {
  if (field->words) {
    for (*value = 0; field->words[*value]; ++*value)
      if (wfi_spells(text, field->words[*value]))
        return WF_OK;
    return refuse_word(field, text);
  }
  const uint64_t most = field->size == sizeof(uint64_t) ? UINT64_MAX : UINT32_MAX;
  if (!wfi_parse_count(text, value) || *value > most)
    return wfi_fail(WF_ERROR_CONFIG, "%s is \"%.*s\"; it must be a whole number from 0 to %" PRIu64,
                    field->name, quoted(text), text.start, most);
  return WF_OK;
}

wf_status wfi_config_assign(wf_config *config, unsigned *seen, struct wfi_span name, struct wfi_span value) {
  char known[WFI_CONFIG_TEXT_BYTES] = "";
  for (unsigned i = 0; i < WFI_FIELD_COUNT; ++i) {
    const struct wfi_field *field = &wfi_fields[i];
    if (!wfi_spells(name, field->name))
      continue;
    if (*seen >> i & 1)
      return wfi_fail(WF_ERROR_CONFIG, "%s is given twice", field->name);
    *seen |= 1U << i;
    uint64_t number = 0;
    WFI_TRY(parse_value(field, value, &number));
    wfi_field_set(field, config, number);
    return WF_OK;
  }
  for (unsigned i = 0; i < WFI_FIELD_COUNT; ++i)
    append(known, ", ", wfi_fields[i].name);
  return wfi_fail(WF_ERROR_CONFIG, "\"%.*s\" is unknown; a config's fields are %s", quoted(name), name.start,
                  known);
}

wf_status wfi_config_check_words(const wf_config *config) {
  for (const struct wfi_field *field = wfi_fields; field < wfi_fields + WFI_FIELD_COUNT; ++field)
    if (field->words && wfi_field_get(field, config) >= count_words(field))
      return wfi_fail(WF_ERROR_CONFIG, "%s is %" PRIu64 "; the limit is %" PRIu64 " (%s)", field->name,
                      wfi_field_get(field, config), count_words(field) - 1,
                      field->words[count_words(field) - 1]);
  return WF_OK;
}

static wf_status parse(const char *text, wf_config *theirs) {
  if (strnlen(text, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES)
    return wfi_fail(WF_ERROR_CONFIG, "the text is longer than the limit of %d bytes", MAX_TEXT_BYTES);
  wf_config config = {.struct_size = sizeof config};
  unsigned seen = 0;
  for (const char *rest = wfi_skip_bom(text); *rest;) {
    const size_t length = strcspn(rest, ",\n");
    const struct wfi_span pair = wfi_trim(rest, length);
    rest += length + (rest[length] != '\0');
    if (pair.length == 0)
      continue;
    const char *equals = memchr(pair.start, '=', pair.length);
    if (!equals)
      return wfi_fail(WF_ERROR_CONFIG, "\"%.*s\" is not field=value, as in block_size=256", quoted(pair),
                      pair.start);
    const size_t name_length = (size_t)(equals - pair.start);
    WFI_TRY(wfi_config_assign(&config, &seen, wfi_trim(pair.start, name_length),
                              wfi_trim(equals + 1, pair.length - name_length - 1)));
  }
  return wfi_struct_out("wf_config", theirs, &config, sizeof config);
}

wf_status wf_config_parse(const char *text, wf_config *config) {
  WFI_REQUIRE(text);
  WFI_REQUIRE(config);
  return wfi_blame(__func__, parse(text, config));
}

static wf_status format(const wf_config *theirs, char *text, size_t capacity) {
  wf_config config;
  WFI_TRY(wfi_struct_in("wf_config", &config, sizeof config, theirs));
  WFI_TRY(wfi_config_check_words(&config));
  char whole[WFI_CONFIG_TEXT_BYTES] = "";
  for (const struct wfi_field *field = wfi_fields; field < wfi_fields + WFI_FIELD_COUNT; ++field) {
    const uint64_t value = wfi_field_get(field, &config);
    char pair[64];
    if (field->words)
      snprintf(pair, sizeof pair, "%s=%s", field->name, field->words[value]);
    else
      snprintf(pair, sizeof pair, "%s=%" PRIu64, field->name, value);
    if (value != 0)
      append(whole, ",", pair);
  }
  const size_t needed = strlen(whole) + 1;
  if (needed > capacity)
    return wfi_fail(WF_ERROR_ARGUMENT, "the text needs %zu bytes, and `capacity` is %zu", needed, capacity);
  memcpy(text, whole, needed);
  return WF_OK;
}

wf_status wf_config_format(const wf_config *config, char *text, size_t capacity) {
  WFI_REQUIRE(config);
  WFI_REQUIRE(text);
  return wfi_blame(__func__, format(config, text, capacity));
}
