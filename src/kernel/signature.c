#include "signature.h"

#include "base/error.h"
#include "user/parameters.h"
#include <stdio.h>
#include <string.h>
#include <wavefold/random.h>

/* Reading the image, rather than the device's copy of the data, needs no wait and works in a capture. */
bool wfi_find_parameters(const void *image, size_t bytes, const char *kernel,
                         struct wfi_parameters *parameters) {
  char label[WFI_SIGNATURE_LABEL_BYTES] = {0};
  snprintf(label, sizeof label, WFI_SIGNATURE_LABEL "%s", kernel);
  const char *found = memmem(image, bytes, label, sizeof label);
  const size_t left = found ? (size_t)((const char *)image + bytes - found) : 0;
  if (left < offsetof(struct wfi_signature, parameters.types))
    return false;
  struct wfi_signature signature = {0};
  memcpy(&signature, found, left < sizeof signature ? left : sizeof signature);
  *parameters = signature.parameters;
  if (parameters->types.mark != WFI_TYPES_MARK)
    parameters->types = (struct wfi_parameter_types){0};
  size_t total = 0;
  for (size_t i = 0; i < parameters->count && i < WFI_MAX_VALUES; ++i)
    total += (parameters->bytes[i] + 7U) / 8 * 8;
  return parameters->count <= WFI_MAX_VALUES && total <= WFI_MAX_VALUE_BYTES;
}

static size_t bytes_of(wf_arg arg) { return arg.bytes & (((size_t)1 << WF_ARG_CODE_SHIFT_) - 1); }

static wf_status check_accessor(wf_engine_kind wanted, wf_arg arg, size_t index) {
  wf_engine_accessor accessor = {0};
  if (bytes_of(arg) == sizeof accessor)
    memcpy(&accessor, arg.value, sizeof accessor);
  if (accessor.kind == wanted)
    return WF_OK;
  const char *given = accessor.kind <= UINT8_MAX ? wf_engine_name((wf_engine_kind)accessor.kind) : NULL;
  return wfi_fail(WF_ERROR_ARGUMENT,
                  "argument args[%zu] is %s%s, and its parameter is an accessor of the kind %s", index,
                  given ? "an accessor of the kind " : "no accessor from wf_engines_access",
                  given ? given : "", wf_engine_name(wanted));
}

wf_status wfi_check_values(const struct wfi_parameters *parameters, size_t first, size_t count,
                           const wf_function *function) {
  const wf_arg *args = function->args;
  if (function->arg_count != count)
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "the number of arguments is %zu, and the device code takes %zu after those that Wavefold supplies",
        function->arg_count, count);
  if (count > 0 && !args)
    return wfi_fail(WF_ERROR_ARGUMENT, "`args` is NULL, and `arg_count` is %zu", count);
  for (size_t i = 0; i < count; ++i) {
    if (!args[i].value)
      return wfi_fail(WF_ERROR_ARGUMENT,
                      "argument args[%zu] is NULL; it must point to the value, as WF_ARG makes it", i);
    const unsigned marked = args[i].bytes >> WF_ARG_CODE_SHIFT_, taken = parameters->types.values[first + i];
    const unsigned given = marked & ~WF_READ_ONLY_, wanted = taken & ~WFI_WRITES;
    if (marked & WF_READ_ONLY_ && taken & WFI_WRITES)
      return wfi_fail(WF_ERROR_ARGUMENT,
                      "argument args[%zu] is read-only, and its parameter does not point to const", i);
    if (bytes_of(args[i]) != parameters->bytes[first + i])
      return wfi_refuse_size(i, bytes_of(args[i]), given, parameters->bytes[first + i], wanted);
    if (given != wanted && given && wanted)
      WFI_TRY(wfi_check_other_type(i, args[i].value, given, wanted));
    if (parameters->engine_kinds[first + i])
      WFI_TRY(check_accessor((wf_engine_kind)parameters->engine_kinds[first + i], args[i], i));
  }
  return WF_OK;
}

static size_t append_values(struct wfi_argument_buffer *buffer, size_t used, const wf_function *function) {
  for (size_t i = 0; function && i < function->arg_count; ++i) {
    const wf_arg arg = function->args[i];
    const size_t padded = (bytes_of(arg) + 7) / 8 * 8;
    memset(buffer->bytes + used + padded - 8, 0, 8);
    memcpy(buffer->bytes + used, arg.value, bytes_of(arg));
    used += padded;
  }
  return used;
}

size_t wfi_pack_values(struct wfi_argument_buffer *buffer, size_t own_bytes, const wf_function *function,
                       const wf_function *store) {
  const size_t used = append_values(buffer, append_values(buffer, own_bytes, function), store);
  if (used > own_bytes)
    return used;
  memset(buffer->bytes + used, 0, 8); /* the kernel's array of values cannot be empty */
  return used + 8;
}
