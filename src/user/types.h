/* Types and operators, whether built in or created. */
#pragma once
#include "base/types.h"
#include <wavefold/error.h>

/* The size in which kernels hold items of this type. */
static inline size_t wfi_accumulator_size(wf_type type) {
  return wf_type_size(type) < 4 ? 4 : wf_type_size(type);
}

wf_status wfi_check_type(const char *parameter, wf_type type);
wf_status wfi_check_index_type(const char *parameter, wf_type type);
/* Of an integer type. */
uint64_t wfi_largest(wf_type type);
/* The unsigned type of its size, in which a built-in type moves; a created type moves as itself. */
wf_type wfi_as_bits(wf_type type);
