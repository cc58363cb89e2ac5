/* Types and operators, whether built in or created. */
#pragma once
#include "base/types.h"
#include <wavefold/error.h>

/* The size in which kernels hold items of this type. */
static inline size_t wfi_accumulator_size(wf_type type) {
  return wf_type_size(type) < 4 ? 4 : wf_type_size(type);
}

wf_status wfi_check_type(const char *parameter, wf_type type);
