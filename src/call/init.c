#include "init.h"

#include "base/error.h"
#include "user/registry.h"
#include "user/types.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* Holds every value of every built-in type, so that a conversion rounds only once. */
typedef long double exact;
_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

struct float_format {
  int fraction_bits, bias;
};

static struct float_format format_of(wf_type type) {
  static const struct float_format formats[] = {{23, 127}, {52, 1023}, {10, 15}, {7, 127}};
  return formats[type - WF_F32];
}

static uint64_t sign_bit(wf_type type) { return UINT64_C(1) << (8 * wf_type_size(type) - 1); }

static exact decode(wf_type type, uint64_t bits) {
  const bool is_negative = type != wfi_unsigned(type) || wfi_is_float(type) ? bits & sign_bit(type) : false;
  if (wfi_is_integer(type))
    return is_negative ? (exact)bits - 2 * (exact)sign_bit(type) : (exact)bits;
  const struct float_format format = format_of(type);
  const uint64_t one = UINT64_C(1) << format.fraction_bits;
  const int exponent = (int)((bits & ~sign_bit(type)) / one);
  const exact magnitude = exponent > 2 * format.bias ? (bits % one ? NAN : INFINITY)
                          : exponent == 0
                              ? ldexpl(bits % one, 1 - format.bias - format.fraction_bits)
                              : ldexpl(one + bits % one, exponent - format.bias - format.fraction_bits);
  return is_negative ? -magnitude : magnitude;
}

/* To the nearest even, whatever rounding mode the program has set. False if a finite value overflows. */
static bool encode_float(wf_type type, exact value, uint64_t *bits) {
  const struct float_format format = format_of(type);
  const uint64_t one = UINT64_C(1) << format.fraction_bits;
  const uint64_t infinity = (2 * format.bias + 1) * one;
  *bits = signbit(value) ? sign_bit(type) : 0;
  if (!isfinite(value)) {
    *bits |= isnan(value) ? infinity | one / 2 : infinity;
    return true;
  }
  const int exponent = value != 0 && ilogbl(value) > -format.bias ? ilogbl(value) : 1 - format.bias;
  const exact scaled = ldexpl(fabsl(value), format.fraction_bits - exponent);
  const uint64_t down = (uint64_t)scaled;
  const uint64_t rounded = down + (scaled - down > 0.5L || (scaled - down == 0.5L && down % 2));
  const uint64_t magnitude = (exponent + format.bias - 1) * one + rounded;
  *bits |= magnitude;
  return magnitude < infinity;
}

static bool encode_integer(wf_type type, exact value, uint64_t *bits) {
  const exact least = type == wfi_unsigned(type) ? 0 : -(exact)sign_bit(type);
  if (!(value >= least && value < least + 2 * (exact)sign_bit(type)) || value != floorl(value))
    return false;
  *bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
  return true;
}

static wf_status convert(const void *given, wf_type from, wf_type to, void *converted) {
  uint64_t bits = 0;
  memcpy(&bits, given, wf_type_size(from));
  const exact value = decode(from, bits);
  if (!(wfi_is_float(to) ? encode_float : encode_integer)(to, value, &bits))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.init is the %s %.20Lg, which the output type, %s, cannot hold",
                    wf_type_name(from), value, wf_type_name(to));
  memcpy(converted, &bits, wf_type_size(to));
  return WF_OK;
}

wf_status wfi_read_init(const wf_options *options, wf_type out_type, wf_op op, struct wfi_init *init) {
  /* A sum starts from +0, although its identity is -0. */
  *init = (struct wfi_init){.given = options->init || op == WF_SUM};
  if (!options->init)
    return WF_OK;
  const wf_type type = options->init_type;
  const size_t bytes = wf_type_size(out_type);
  /* WF_INIT gives minus the size of what is no C number, as a struct or a 16-bit float is not. */
  if (type == 0 || type == out_type || (type == -(wf_type)bytes && out_type >= WF_F16)) {
    memcpy(init->bytes, options->init, bytes);
    return WF_OK;
  }
  if (type >= WF_POINTER_TO_ && type < WFI_FIRST_DEFINITION)
    return wfi_fail(WF_ERROR_ARGUMENT, "WF_INIT was given a pointer; give it the value");
  if (type < 0)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.init has %lld bytes and is no number, and the output type is %s, of %zu",
                    -(long long)type, wf_type_name(out_type), bytes);
  WFI_TRY(wfi_check_type("options.init_type", type));
  if (wfi_is_created(type) || wfi_is_created(out_type))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.init has the type %s, which does not convert to the output type, %s",
                    wf_type_name(type), wf_type_name(out_type));
  return convert(options->init, type, out_type, init->bytes);
}
