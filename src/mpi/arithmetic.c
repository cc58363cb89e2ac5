/* The built-in operators of hip/core/operators.hpp, on the host. */
#include "exchange.h"
#include <math.h>
#include <string.h>

/* A float widens exactly, and a double's sum or product of two floats rounds again to the float's own. */
static double combine_reals(wf_op op, double a, double b) {
  if (op == WF_SUM)
    return a + b;
  if (op == WF_PRODUCT)
    return a * b;
  if (isnan(a) || isnan(b))
    return NAN;
  const bool a_is_less = a < b || (a == b && signbit(a));
  return a_is_less == (op == WF_MIN) ? a : b;
}

/* Flipping `sign` orders signed numbers as unsigned ones. */
static uint64_t combine_integers(wf_op op, uint64_t a, uint64_t b, uint64_t sign) {
  switch (op) {
  case WF_SUM:
    return a + b;
  case WF_PRODUCT:
    return a * b;
  case WF_AND:
    return a & b;
  case WF_OR:
    return a | b;
  case WF_XOR:
    return a ^ b;
  default:
    return ((a ^ sign) < (b ^ sign)) == (op == WF_MIN) ? a : b;
  }
}

void wfi_combine_on_host(wf_type type, wf_op op, const void *left, void *right) {
  union {
    float f32;
    double f64;
    uint32_t u32;
    uint64_t u64;
  } a = {0}, b = {0};
  memcpy(&a, left, wf_type_size(type));
  memcpy(&b, right, wf_type_size(type));
  if (type == WF_F32)
    b.f32 = (float)combine_reals(op, a.f32, b.f32);
  else if (type == WF_F64)
    b.f64 = combine_reals(op, a.f64, b.f64);
  else if (type == WF_I32 || type == WF_U32)
    b.u32 = combine_integers(op, a.u32, b.u32, (uint64_t)(type == WF_I32) << 31);
  else
    b.u64 = combine_integers(op, a.u64, b.u64, (uint64_t)(type == WF_I64) << 63);
  memcpy(right, &b, wf_type_size(type));
}
