#pragma once
#include <wavefold/error.h>

/* Sets this thread's message. */
void wfi_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same as an expression whose value is `status`; a macro, so that analysers see that value. */
#define wfi_fail(status, ...) (wfi_set_error(__VA_ARGS__), (wf_status)(status))

/* Puts a call's name, a file or a place in front of this thread's message. */
void wfi_prefix_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Puts a paragraph in front of it, which may quote it. */
void wfi_lead_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline wf_status wfi_blame(const char *name, wf_status status) {
  if (status != WF_OK)
    wfi_prefix_error("%s", name);
  return status;
}

#define WFI_TRY(expression) \
  do { \
    const wf_status tried = (expression); \
    if (tried != WF_OK) \
      return tried; \
  } while (0)

/* For public functions: refuses a NULL parameter, by name. */
#define WFI_REQUIRE(pointer) \
  do { \
    if (!(pointer)) \
      return wfi_fail(WF_ERROR_ARGUMENT, "%s: `%s` is NULL", __func__, #pointer); \
  } while (0)

#define wfi_out_of_memory() wfi_fail(WF_ERROR_MEMORY, "out of host memory")
