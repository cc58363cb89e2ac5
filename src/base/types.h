/* The built-in types and operators. */
#pragma once
#include <stdbool.h>
#include <wavefold/types.h>

enum { WFI_LAST_TYPE = WF_BF16 };

static inline bool wfi_is_integer(wf_type type) { return type >= WF_I8 && type <= WF_U64; }
static inline bool wfi_is_float(wf_type type) { return type >= WF_F32 && type <= WF_BF16; }
static inline bool wfi_is_created(wf_type type) { return type > WFI_LAST_TYPE; }
static inline bool wfi_is_index(wf_type type) { return type >= WF_I32 && type <= WF_U64; }
static inline wf_type wfi_unsigned(wf_type type) { return wfi_is_integer(type) ? type + type % 2 : type; }
static inline wf_type wfi_unsigned_of_size(size_t bytes) {
  return bytes == 1 ? WF_U8 : bytes == 2 ? WF_U16 : bytes == 4 ? WF_U32 : WF_U64;
}
