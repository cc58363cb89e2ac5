/* What is known of an architecture from its name alone. */
#pragma once
#include <stdint.h>

struct wfi_limits {
  uint32_t wave_size, max_block_size, shared_bytes;
  uint32_t thread_bytes; /* of items that one work-item may hold */
};

struct wfi_architecture {
  const char *pattern; /* as fnmatch takes it */
  const char *family;  /* the architecture whose table serves those with none; may be NULL */
  struct wfi_limits limits;
};

/* For an unknown name, limits that every GPU meets. */
const struct wfi_architecture *wfi_architecture(const char *arch);
