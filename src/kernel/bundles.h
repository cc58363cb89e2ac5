/* The bundles that this process has loaded. They stay as long as it does. */
#pragma once
#include "base/files.h"
#include <jansson.h>
#include <wavefold/config.h>

/* What a kernel is wanted for. All zero for one that has no config. */
struct wfi_purpose {
  const char *tunable;
  const wf_config *config;
  uint64_t n;
};

/* Those that WAVEFOLD_BUNDLES names, unless it did last time. A broken one is a problem, not a failure. */
wf_status wfi_load_named_bundles(void);

/* False saves the making of a recipe. */
bool wfi_asks_bundles(void);
/* Takes `recipe` over; NULL means that memory ran out. `code` gets a copy, or no data if no bundle has the
 * kernel. That is an error where compiling is forbidden. */
wf_status wfi_find_bundled(const char *target, json_t *recipe, struct wfi_bytes *code);
/* Takes `recipe` over too. Of the kernels that differ from it only in shape, the one that was recorded for
 * the nearest size gives its config, from malloc. NULL if there is none. */
wf_config *wfi_find_bundled_config(const char *target, json_t *recipe, struct wfi_purpose purpose);
