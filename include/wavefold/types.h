/* Types and operators: small integers, so that any language can pass them. */
#ifndef WAVEFOLD_TYPES_H
#define WAVEFOLD_TYPES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The type of an array's items: one of these, or one from wf_type_create. */
typedef int32_t wf_type;
enum { WF_I8 = 1, WF_U8, WF_I16, WF_U16, WF_I32, WF_U32, WF_I64, WF_U64, WF_F32, WF_F64, WF_F16, WF_BF16 };

/* Integers wrap. Float min and max propagate NaN and put -0 below +0; their identities are the
 * infinities. WF_SUBTRACT serves adjacent difference alone; the bitwise three, integers alone.
 * WF_EXACT_SUM serves reductions: the exact sum of init and the items, rounded once, to the nearest even, so
 * that no order changes it. It overflows only if that sum does. An exact zero is +0. On integers it is
 * WF_SUM. */
typedef int32_t wf_op;
enum { WF_SUM = 256, WF_MIN, WF_MAX, WF_PRODUCT, WF_AND, WF_OR, WF_XOR, WF_SUBTRACT, WF_EXACT_SUM };

/* For an unknown type or operator, these give NULL or 0. */
const char *wf_type_name(wf_type type); /* "f32" */
size_t wf_type_size(wf_type type);
const char *wf_op_name(wf_op op); /* "sum" */

#ifdef __cplusplus
}
#endif
#endif
