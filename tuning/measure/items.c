#include "measure/items.h"

#include <math.h>
#include <string.h>

struct format {
  int fraction_bits, bias;
};

static struct format format_of(wf_type type) {
  static const struct format formats[] = {
      [WF_F32] = {23, 127}, [WF_F64] = {52, 1023}, [WF_F16] = {10, 15}, [WF_BF16] = {7, 127}};
  return formats[type];
}

uint64_t scramble(uint64_t index) {
  uint64_t bits = (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

bool is_float(wf_type type) { return type >= WF_F32 && type <= WF_BF16; }

bool is_signed_integer(wf_type type) {
  return type == WF_I8 || type == WF_I16 || type == WF_I32 || type == WF_I64;
}

static int bits_of(wf_type type) { return 8 * (int)wf_type_size(type); }

static uint64_t low_bits(uint64_t value, int count) {
  return count < 64 ? value & ((UINT64_C(1) << count) - 1) : value;
}

static item wrap(wf_type type, uint64_t value) {
  const uint64_t sign = is_signed_integer(type) ? UINT64_C(1) << (bits_of(type) - 1) : 0;
  return (item){.integer = (low_bits(value, bits_of(type)) ^ sign) - sign};
}

item item_load(wf_type type, const void *bytes) {
  if (record_of(type)) {
    item whole = {.bytes = {0}};
    memcpy(whole.bytes, bytes, wf_type_size(type));
    return whole;
  }
  uint64_t bits = 0;
  memcpy(&bits, bytes, wf_type_size(type)); /* every platform is little-endian */
  if (!is_float(type))
    return wrap(type, bits);
  const struct format format = format_of(type);
  const int exponent = (int)(low_bits(bits, bits_of(type) - 1) >> format.fraction_bits);
  const uint64_t fraction = low_bits(bits, format.fraction_bits);
  const uint64_t digits = fraction | (uint64_t)(exponent > 0) << format.fraction_bits;
  double size = ldexp((double)digits, (exponent ? exponent : 1) - format.bias - format.fraction_bits);
  if (exponent > 2 * format.bias)
    size = fraction ? NAN : INFINITY;
  return (item){.real = bits >> (bits_of(type) - 1) ? -size : size};
}

item item_round(wf_type type, item value) {
  if (!is_float(type) || !isnormal(value.real))
    return value;
  const struct format format = format_of(type);
  const int last_place = (int)fmax(ilogb(value.real), 1 - format.bias) - format.fraction_bits;
  const double rounded = ldexp(nearbyint(ldexp(value.real, -last_place)), last_place);
  return (item){.real = ilogb(rounded) > format.bias ? copysign(INFINITY, rounded) : rounded};
}

item item_convert(item value, wf_type from, wf_type to) {
  if (from == to)
    return value;
  if (!is_float(to))
    return wrap(to, value.integer);
  if (!is_float(from))
    value.real = is_signed_integer(from) ? (double)(int64_t)value.integer : (double)value.integer;
  return item_round(to, value);
}

item item_identity(wf_type type, wf_op op) {
  if (record_of(type))
    return item_load(type, record_of(type)->identity);
  if (is_float(type))
    return (item){.real = op == WF_MIN ? INFINITY : op == WF_MAX ? -INFINITY : (float)(op == WF_PRODUCT)};
  const uint64_t largest = low_bits(UINT64_MAX, bits_of(type) - is_signed_integer(type));
  return wrap(type, op == WF_MIN || op == WF_AND ? (op == WF_MIN ? largest : UINT64_MAX)
                    : op == WF_MAX               ? ~largest
                                                 : op == WF_PRODUCT);
}

/* No input is a NaN or a negative zero, so min and max need no care for them. */
static double combine_reals(wf_op op, double a, double b) {
  switch (op) {
  case WF_MIN:
    return fmin(a, b);
  case WF_MAX:
    return fmax(a, b);
  case WF_PRODUCT:
    return a * b;
  case WF_SUBTRACT:
    return a - b;
  default:
    return a + b;
  }
}

static uint64_t combine_integers(wf_type type, wf_op op, uint64_t a, uint64_t b) {
  switch (op) {
  case WF_MIN:
  case WF_MAX:
    return (is_signed_integer(type) ? (int64_t)a < (int64_t)b : a < b) == (op == WF_MIN) ? a : b;
  case WF_PRODUCT:
    return a * b;
  case WF_SUBTRACT:
    return a - b;
  case WF_AND:
    return a & b;
  case WF_OR:
    return a | b;
  case WF_XOR:
    return a ^ b;
  default:
    return a + b;
  }
}

item item_combine(wf_type type, wf_op op, item a, item b) {
  if (record_of(type)) {
    record_of(type)->combine(a.bytes, b.bytes);
    return a;
  }
  if (!is_float(type))
    return wrap(type, combine_integers(type, op, a.integer, b.integer));
  /* A double has over twice a float's digits, so rounding twice gives what rounding once would. */
  const double result = combine_reals(op, a.real, b.real);
  return (item){.real = type == WF_F64 ? result : (float)result};
}

bool item_equals(wf_type type, item a, item b) {
  if (record_of(type))
    return memcmp(a.bytes, b.bytes, wf_type_size(type)) == 0;
  return a.integer == b.integer || (is_float(type) && isnan(a.real) && isnan(b.real));
}

static uint64_t float_bits(wf_type type, wf_op op, uint64_t random) {
  const struct format format = format_of(type);
  if (op == WF_PRODUCT) /* a few steps either side of 1 */
    return ((uint64_t)format.bias << format.fraction_bits) + random % 4 - 2;
  /* Either sign, from 2^-13 to 2^-5: billions of them still sum to a finite f16. */
  const uint64_t exponent = (uint64_t)format.bias - 6 - (random >> 60 & 7);
  return (random >> 63) << (bits_of(type) - 1) | exponent << format.fraction_bits |
         low_bits(random, format.fraction_bits);
}

static void make_number(wf_type type, wf_type out_type, wf_op op, uint64_t random, void *bytes) {
  uint64_t bits = random;
  if (is_float(type))
    bits = float_bits(type, op, random);
  else if (is_float(out_type)) /* exact in every float type */
    bits = random % 127 + 1;
  else if (op == WF_PRODUCT) /* 64 even factors would make every product 0 */
    bits |= 1;
  memcpy(bytes, &bits, wf_type_size(type));
}

void item_make(wf_type type, wf_type out_type, wf_op op, uint64_t random, void *bytes) {
  const struct record *record = record_of(type);
  if (!record) {
    make_number(type, out_type, op, random, bytes);
    return;
  }
  for (size_t at = 0; at < wf_type_size(type); at += wf_type_size(record->field))
    make_number(record->field, record->field, WF_SUM, scramble(random + at), (char *)bytes + at);
  record->tame(bytes);
}
