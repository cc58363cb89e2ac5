/* Whether the parameters of users' code read what they are given as it was meant. Their types are the codes
 * of launch_abi.h, and so are those that WF_ARG records. A code of 0 fits anything. */
#pragma once
#include <wavefold/device/launch_abi.h>
#include <wavefold/functions.h>

/* For args[index], whose size is not its parameter's. */
wf_status wfi_refuse_size(size_t index, size_t bytes, unsigned given, size_t wanted_bytes, unsigned wanted);
/* For args[index], which has its parameter's size and another type. */
wf_status wfi_check_other_type(size_t index, const void *value, unsigned given, unsigned wanted);

/* For an operator, and for a lambda that is called with `n` items. */
wf_status wfi_check_operands(const struct wfi_parameter_types *types, wf_type type);
wf_status wfi_check_item_and_index(unsigned item, unsigned index, wf_type type, uint64_t n);
/* For an operator whose results are its own operands. */
wf_status wfi_check_result(const struct wfi_parameter_types *types, wf_type type);
