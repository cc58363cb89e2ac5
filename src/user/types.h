#pragma once
#include <stdbool.h>
#include <wavefold/error.h>
#include <wavefold/types.h>

enum { WFI_LAST_TYPE = WF_BF16 };

static inline bool wfi_is_integer(wf_type type) { return type >= WF_I8 && type <= WF_U64; }
static inline bool wfi_is_float(wf_type type) { return type >= WF_F32 && type <= WF_BF16; }
static inline bool wfi_is_created(wf_type type) { return type > WFI_LAST_TYPE; }
static inline wf_type wfi_unsigned(wf_type type) { return wfi_is_integer(type) ? type + type % 2 : type; }

/* The size in which kernels hold items of this type. */
static inline size_t wfi_accumulator_size(wf_type type) {
  return wf_type_size(type) < 4 ? 4 : wf_type_size(type);
}

/* The type whose table entry serves a call: the wider, since it sets a tile's bytes. */
static inline wf_type wfi_tuning_type(wf_type in, wf_type out) {
  return wf_type_size(in) > wf_type_size(out) ? in : out;
}

wf_status wfi_check_type(const char *parameter, wf_type type);
