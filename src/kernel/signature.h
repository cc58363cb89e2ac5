/* The parameters of a kernel with users' code, and the values that a call gives for them. */
#pragma once
#include "base/files.h"
#include <wavefold/device/launch_abi.h>
#include <wavefold/functions.h>

/* False if the code object has no kernel of this name. */
bool wfi_find_parameters(const void *image, size_t bytes, const char *kernel,
                         struct wfi_parameters *parameters);
/* `function` must have the values for `count` of the parameters, from `first` on. */
wf_status wfi_check_values(const struct wfi_parameters *parameters, size_t first, size_t count,
                           const wf_function *function);

/* A kernel's own arguments, and then checked values. */
struct wfi_argument_buffer {
  _Alignas(16) unsigned char bytes[512 + WFI_MAX_VALUE_BYTES];
};
/* Either function may be NULL. Returns the size of the whole. */
size_t wfi_pack_values(struct wfi_argument_buffer *buffer, size_t own_bytes, const wf_function *function,
                       const wf_function *store);
