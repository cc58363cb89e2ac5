#include "parameters.h"

#include "base/error.h"
#include "types.h"
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(WFI_POINTER == WF_POINTER_TO_ && WF_I8 == 1 && WF_U64 == 8 && WF_F32 == 9 && WF_F64 == 10,
               "WF_ARG and signature.hpp must give a type the same code");

static wf_type number_in(unsigned code) {
  return code % WFI_POINTER == WFI_BOOL ? WF_U8 : (wf_type)(code % WFI_POINTER);
}
static unsigned stars_in(unsigned code) { return code / WFI_POINTER; }

/* The type holds every whole number below 2 to this power. */
static size_t digits_of(unsigned code) {
  const wf_type type = number_in(code);
  if (wfi_is_float(type))
    return type == WF_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
  return code == WFI_BOOL ? 1 : 8 * wf_type_size(type) - (type != wfi_unsigned(type));
}

struct name {
  char text[48];
};

/* As C spells it, and as the library does: "float * (pointer to f32)". */
static struct name name_of(unsigned code) {
  static const char *const in_c[] = {NULL,       "int8_t",  "uint8_t",  "int16_t", "uint16_t", "int32_t",
                                     "uint32_t", "int64_t", "uint64_t", "float",   "double"};
  const wf_type type = number_in(code);
  const int stars = (int)stars_in(code);
  struct name name = {"a pointer"};
  if (type >= WF_I8 && type <= WF_F64)
    snprintf(name.text, sizeof name.text, "%s%.*s (%s%s)",
             code % WFI_POINTER == WFI_BOOL ? "bool" : in_c[type], stars ? 1 + stars : 0, " ****",
             stars ? "pointer to " : "", wf_type_name(type));
  return name;
}

wf_status wfi_refuse_size(size_t index, size_t bytes, unsigned given, size_t wanted_bytes, unsigned wanted) {
  char types[160] = "";
  if (given && wanted)
    snprintf(types, sizeof types, "; the argument is %s, and the parameter is %s", name_of(given).text,
             name_of(wanted).text);
  return wfi_fail(WF_ERROR_ARGUMENT,
                  "argument args[%zu] has a size of %zu bytes, and its parameter has %zu%s", index, bytes,
                  wanted_bytes, types);
}

/* What a pointer to void or to a struct leads to is unknown, and may be more pointers. */
static bool are_alike(unsigned a, unsigned b) {
  if ((!number_in(a) && stars_in(a) <= stars_in(b)) || (!number_in(b) && stars_in(b) <= stars_in(a)))
    return true;
  return stars_in(a) == stars_in(b) && wfi_unsigned(number_in(a)) == wfi_unsigned(number_in(b));
}

wf_status wfi_check_other_type(size_t index, const void *value, unsigned given, unsigned wanted) {
  if (!are_alike(given, wanted))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "argument args[%zu] is %s, and its parameter is %s; give both the same type", index,
                    name_of(given).text, name_of(wanted).text);
  if (stars_in(given)) /* C too lets an integer be read through a pointer with the other sign */
    return WF_OK;
  uint64_t bits = 0;
  memcpy(&bits, value, wf_type_size(number_in(given)));
  if (bits >> (digits_of(given) < digits_of(wanted) ? digits_of(given) : digits_of(wanted)) == 0)
    return WF_OK;
  return wfi_fail(
      WF_ERROR_ARGUMENT,
      "argument args[%zu] is %s, with a value that its parameter, %s, does not hold; give both the "
      "same type",
      index, name_of(given).text, name_of(wanted).text);
}

/* An integer may change its sign, which loses no bit, and a bool may take a byte, since no wf_type is bool.
 */
static bool keeps_every_bit(unsigned code, wf_type item) {
  const wf_type type = number_in(code);
  if (!code || type == item || wfi_is_created(item))
    return true;
  if (wfi_is_float(type) && wfi_is_integer(item))
    return digits_of(code) >= digits_of(item);
  return wfi_is_float(type) == wfi_is_float(item) && wf_type_size(type) >= wf_type_size(item);
}

static wf_status check_item(const char *parameter, unsigned code, wf_type item) {
  if (keeps_every_bit(code, item))
    return WF_OK;
  const struct name shown = name_of(item > WF_F64 ? WF_F32 : item);
  return wfi_fail(WF_ERROR_ARGUMENT,
                  "%s parameter is %s, which would narrow items of %s; make it %.*s, or auto", parameter,
                  name_of(code).text, wf_type_name(item), (int)strcspn(shown.text, " "), shown.text);
}

wf_status wfi_check_operands(const struct wfi_parameter_types *types, wf_type type) {
  WFI_TRY(check_item("the operator's first", types->operands[0], type));
  return check_item("the operator's second", types->operands[1], type);
}

wf_status wfi_check_result(const struct wfi_parameter_types *types, wf_type type) {
  if (types->result == WFI_BOOL || keeps_every_bit(types->result, type))
    return WF_OK;
  return wfi_fail(WF_ERROR_ARGUMENT,
                  "the operator gives %s, which would narrow totals of %s; return that type",
                  name_of(types->result).text, wf_type_name(type));
}

wf_status wfi_check_item_and_index(unsigned item, unsigned index, wf_type type, uint64_t n) {
  WFI_TRY(check_item("the first", item, type));
  if (!index || index == WF_U64 || n == 0 || (n - 1) >> digits_of(index) == 0)
    return WF_OK;
  return wfi_fail(WF_ERROR_ARGUMENT,
                  "the second parameter is %s, which does not hold every index up to %" PRIu64
                  "; make it uint64_t",
                  name_of(index).text, n - 1);
}
