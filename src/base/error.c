#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[16384]; /* room for a compiler's log */

void wfi_set_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
}

static void put_before(const char *separator, const char *format, va_list arguments) {
  char prefix[4096];
  vsnprintf(prefix, sizeof prefix - strlen(separator), format, arguments);
  const size_t length = (size_t)(stpcpy(strchr(prefix, '\0'), separator) - prefix);
  const size_t kept = strnlen(message, sizeof message - length - 1);
  memmove(message + length, message, kept);
  memcpy(message, prefix, length);
  message[length + kept] = '\0';
}

void wfi_prefix_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_before(": ", format, arguments);
  va_end(arguments);
}

void wfi_lead_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_before("\n\n", format, arguments);
  va_end(arguments);
}

const char *wf_last_error(void) { return message; }

const char *wf_status_name(wf_status status) {
  static const char *const names[] = {"WF_OK",
                                      "WF_ERROR_ARGUMENT",
                                      "WF_ERROR_CONFIG",
                                      "WF_ERROR_MEMORY",
                                      "WF_ERROR_NO_DEVICE",
                                      "WF_ERROR_COMPILE",
                                      "WF_ERROR_UNSUPPORTED",
                                      "WF_ERROR_IO",
                                      "WF_ERROR_DEVICE"};
  return (size_t)status < sizeof names / sizeof *names ? names[status] : "an unknown status";
}

const char *wf_version(void) { return WAVEFOLD_VERSION; }
