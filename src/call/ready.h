/* The steps from a call's config to its launch. A config that was tuned for this very call is tried first,
 * and where that cannot be had, the call runs under its own. */
#pragma once
#include "primitive.h"

/* The tables chose its config, so another may take that one's place. */
bool wfi_is_tunable(const struct wfi_call *call);
/* None of its items is a float, whose bits the vendor's kernel could change. */
bool wfi_has_no_floats(const struct wfi_call *call);
bool wfi_config_suits(const struct wfi_call *call, const wf_config *config);
/* The config that a table has for this call's code and size, and that table; NULL if none has one. */
const wf_config *wfi_tuned_config(const struct wfi_call *call, const wf_table **table);

/* Plans the call and leases its scratch. */
wf_status wfi_make_ready(struct wfi_call *call);
/* The same under another config. If that fails, the call is as it was. */
bool wfi_is_ready_under(struct wfi_call *call, const wf_config *config, const wf_table *table);
wf_status wfi_launch_ready(struct wfi_call *call);
