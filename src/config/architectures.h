/* What is known of an architecture from its name alone. */
#pragma once
#include "platform/platform.h"

struct wfi_architecture {
  const char *pattern; /* as fnmatch takes it */
  const char *family;  /* the architecture whose table serves those with none; may be NULL */
  struct wfi_limits limits;
};

/* For an unknown name, limits that every GPU meets. */
const struct wfi_architecture *wfi_architecture(const char *arch);
