/* The one way from key to kernel: loaded already, built in, in a bundle, in the disk cache, or compiled now.
 */
#pragma once
#include "bundles.h"
#include "key.h"
#include "platform/platform.h"
#include "signature.h"
#include "user/inputs.h"
#include <stdatomic.h>
#include <wavefold/tuning.h>

struct wfi_kernel {
  struct wfi_function function;
  wf_kernel_origin origin;
  bool has_user_code;
  struct wfi_parameters parameters; /* if it has */
  _Atomic uint64_t residency; /* the last answer of wfi_resident_blocks, and its shared bytes above that */
  wf_config *_Atomic other_config; /* for one that is missing: the answer of wfi_config_in_place_of */
  uint64_t image_hash;             /* of a named kernel's code and name; 0 for any other */
  char image_entry[64];            /* and the start of that name */
};

/* How long this thread has waited for compilers in wfi_find_kernel. */
extern _Thread_local double wfi_compiling_seconds;

/* Without `retry`, a kernel that once failed to compile fails at once. */
wf_status wfi_find_kernel(const struct wfi_device *device, const struct wfi_key *key, bool retry,
                          struct wfi_kernel **kernel);

/* For `wavefold bundle`. The kernel that this gives cannot be launched. */
wf_status wfi_record_kernel(const char *target, const struct wfi_key *key, struct wfi_purpose purpose,
                            struct wfi_kernel **kernel);
/* For a kernel that wfi_find_kernel missed: a config under which a bundle has the same code, or NULL. */
const wf_config *wfi_config_in_place_of(const struct wfi_device *device, const struct wfi_key *key,
                                        struct wfi_purpose purpose, struct wfi_kernel *missing);

/* A kernel from a code object. The same code and name load once. */
wf_status wfi_load_kernel(const struct wfi_device *device, const void *code, size_t bytes, const char *name,
                          struct wfi_kernel **kernel);

struct wf_kernel {
  struct wfi_kernel *loaded;
  int device;
  wf_kernel_origin origin;
};

bool wfi_is_built_for(const char *target);

/* Generated from configs/. */
struct wfi_built_in {
  const char *name, *target;
  const void *image;
  size_t bytes;
};
extern const struct wfi_built_in wfi_built_ins[];
extern const size_t wfi_built_in_count;

/* NULL if there is none. */
const struct wfi_built_in *wfi_built_in_for(const char *target, const struct wfi_key *key);
/* `inputs`, if not NULL, gets the files that it may read. */
wf_status wfi_compile_key(const char *target, const struct wfi_key *key, struct wfi_bytes *code,
                          bool *was_cached, struct wfi_inputs *inputs);
