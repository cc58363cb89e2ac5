/* The compiler flags of users' code: those of a named kernel, and WAVEFOLD_FLAGS. */
#pragma once
#include "platform/platform.h"

enum { WFI_MAX_FLAG_BYTES = 16384 };

struct wfi_flags {
  char text[WFI_MAX_FLAG_BYTES + 2];
  const char *words[WFI_MAX_USER_FLAGS + 2]; /* ends in NULL, and has room for one more */
  /* On the command line, -DN=4 would rewrite the library's own templates. In the source it can follow them.
   */
  const char *macros[WFI_MAX_USER_FLAGS + 1];
};

/* `given` may be NULL. The variable's flags come last, so that they win. */
wf_status wfi_read_flags(const char *given, struct wfi_flags *flags);
