/* A config's fields by name, for its text form and for tables. */
#pragma once
#include "base/text.h"
#include <wavefold/config.h>

struct wfi_field {
  const char *name;
  size_t offset, size;
  const char *const *words; /* the names of its values from 0, ending in NULL; NULL for a number */
};

enum { WFI_FIELD_COUNT = 11, WFI_CONFIG_TEXT_BYTES = 320 };
extern const struct wfi_field wfi_fields[WFI_FIELD_COUNT];
extern const char *const wfi_method_names[];

uint64_t wfi_field_get(const struct wfi_field *field, const wf_config *config);
void wfi_field_set(const struct wfi_field *field, wf_config *config, uint64_t value);
/* Sets a field from text. `seen` has a bit for each field, so that none is given twice. */
wf_status wfi_config_assign(wf_config *config, unsigned *seen, struct wfi_span name, struct wfi_span value);
/* Refuses a value that has no name. */
wf_status wfi_config_check_words(const wf_config *config);
