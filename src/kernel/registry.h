/* The one way from key to kernel: loaded already, built in, in the disk cache, or compiled now. */
#pragma once
#include "key.h"
#include "platform/platform.h"
#include <stdatomic.h>
#include <wavefold/tuning.h>

struct wfi_kernel {
  struct wfi_function function;
  wf_kernel_origin origin;
  _Atomic uint64_t residency; /* the last answer of wfi_resident_blocks, and its shared bytes above that */
};

/* Without `retry`, a kernel that once failed to compile fails at once. */
wf_status wfi_find_kernel(const struct wfi_device *device, const struct wfi_key *key, bool retry,
                          struct wfi_kernel **kernel);

/* Generated from configs/. */
struct wfi_built_in {
  struct wfi_key key;
  const char *target;
  const void *image;
  size_t bytes;
};
extern const struct wfi_built_in wfi_built_ins[];
extern const size_t wfi_built_in_count;
