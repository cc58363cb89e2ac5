/* A call's config, and the kernel that runs it. */
#pragma once
#include "primitive.h"

/* The tables' entry, fitted to the call's types. */
struct wfi_entry wfi_entry_for(const struct wfi_call *call, const struct wfi_table_stack *tables,
                               bool built_in_only, const wf_table **table);
/* Unless the call has one already. */
wf_status wfi_pick_config(struct wfi_call *call);
/* For a kernel that holds its outputs as `moved`, which has their size. */
struct wfi_term wfi_sink_term(const struct wfi_call *call, wf_type moved);
/* Calls that need the same code get the same key. */
struct wfi_key wfi_key_of(const struct wfi_call *call, uint32_t wave_size);
/* May change the config: a user's table never makes a call need a compiler. */
wf_status wfi_pick_kernel(struct wfi_call *call, struct wfi_user_code *code);

/* For `list_built_ins`: sums, minima and maxima of the ten types up to f64, and sums of counts into offsets.
 */
void wfi_list_everyday_combinations(wfi_build_in *add);
void wfi_list_everyday_sums(wfi_build_in *add); /* of 4 and 8 bytes */
