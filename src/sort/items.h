/* What all the sorts check of keys and values, and tell their kernels. */
#pragma once
#include "call/call.h"
#include <sort/arguments.h>
#include <wavefold/sort.h>

wf_status wfi_check_keys(const char *parameter, wf_type type, wf_order order);
struct wfi_key_order wfi_key_order_of(wf_type type, wf_order order);

/* `places` is how many there are where the values are the items' places, and else 0. `inputs` names the NULL.
 */
wf_status wfi_check_value_type(const struct wfi_call *call, wf_type type, uint64_t places,
                               const char *inputs);
/* `addresses` is those of all the values' arrays, or-ed together. */
struct wfi_value_size wfi_value_size_of(wf_type type, uintptr_t addresses);
