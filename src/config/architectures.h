/* What is known of an architecture from its name alone. */
#pragma once
#include "platform/platform.h"

struct wfi_architecture {
  const char *pattern; /* as fnmatch takes it */
  const char *family;  /* the architecture whose table serves those with none; may be NULL */
  struct wfi_limits limits;
};

/* A target is an architecture with any features, as in "gfx90a:xnack+". An unknown one gets limits that every
 * GPU meets, and only its compiler or device can give its own. */
const struct wfi_architecture *wfi_architecture(const char *target);
bool wfi_is_known(const char *target);

/* Code built for "gfx942" or "gfx9-4-generic" runs on "gfx942:sramecc+:xnack-"; code for "gfx942:xnack+" does
 * not. */
bool wfi_runs_on(const char *built, const char *target);
