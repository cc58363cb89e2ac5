#include "registry.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/locks.h"
#include "bundles.h"
#include "cache.h"
#include "config/architectures.h"
#include "recipe.h"
#include "records.h"
#include "user/compile_errors.h"
#include "user/flags.h"
#include "user/keep.h"
#include <dlfcn.h>
#include <link.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct name {
  struct wfi_key key;
  int64_t device;
  uint32_t code_hash[4]; /* in place of a key, for a named kernel */
};

/* Each has a lock of its own, so that different kernels compile side by side, and one kernel once. */
struct slot {
  struct name name;
  pthread_mutex_t loading;
  atomic_bool ready;
  bool failed_to_compile;
  struct wfi_kernel kernel;
};

WFI_FORK_SAFE_MUTEX(slots_lock)
static void *slots;

static void unlock_slot(const void *node, VISIT visit, int depth) {
  (void)visit, (void)depth;
  pthread_mutex_init(&(*(struct slot *const *)node)->loading, NULL);
}

/* A fork does not wait for compilers. The child loads for itself what other threads were loading. */
static void unlock_slots(void) { twalk(slots, unlock_slot); }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, unlock_slots); }

/* Kernels, threads and graphs' destructors outlast a dlclose, so whatever holds this code stays loaded: the
 * shared library, or a plug-in that was linked with the static one. */
__attribute__((constructor)) static void stay_loaded(void) {
  Dl_info symbol;
  struct link_map *holder = NULL;
  if (dladdr1(&slots, &symbol, (void **)&holder, RTLD_DL_LINKMAP))
    (void)dlopen(holder->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static int compare_names(const void *a, const void *b) { return memcmp(a, b, sizeof(struct name)); }

static struct slot *add_slot(const struct name *name) {
  struct slot *slot = malloc(sizeof *slot);
  if (!slot)
    return NULL;
  *slot = (struct slot){.name = *name, .loading = PTHREAD_MUTEX_INITIALIZER};
  if (tsearch(slot, &slots, compare_names))
    return slot;
  free(slot);
  return NULL;
}

static struct slot *find_slot(const struct name *name) {
  pthread_mutex_lock(&slots_lock);
  struct slot *const *found = tfind(name, &slots, compare_names);
  struct slot *slot = found ? *found : add_slot(name);
  pthread_mutex_unlock(&slots_lock);
  return slot;
}

bool wfi_is_built_for(const char *target) {
  for (size_t i = 0; i < wfi_built_in_count; ++i)
    if (wfi_runs_on(wfi_built_ins[i].target, target))
      return true;
  return false;
}

static wf_status load_code(const struct wfi_device *device, const void *code, size_t bytes, const char *name,
                           bool has_parameters, struct wfi_kernel *kernel) {
  kernel->has_user_code = has_parameters;
  if (has_parameters && !wfi_find_parameters(code, bytes, name, &kernel->parameters))
    return wfi_fail(WF_ERROR_COMPILE, "the compiler left out the kernel's signature");
  return wfi_function_load(device, code, bytes, name, &kernel->function);
}

const struct wfi_built_in *wfi_built_in_for(const char *target, const struct wfi_key *key) {
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  for (const struct wfi_built_in *built = wfi_built_ins; built < wfi_built_ins + wfi_built_in_count; ++built)
    if (strcmp(built->name, name) == 0 && wfi_runs_on(built->target, target))
      return built;
  return NULL;
}

wf_status wfi_compile_key(const char *target, const struct wfi_key *key, struct wfi_bytes *code,
                          bool *was_cached, struct wfi_inputs *inputs) {
  struct wfi_user_code user_code;
  struct wfi_flags flags;
  flags.words[0] = NULL;
  if (wfi_user_code_of(key, &user_code))
    WFI_TRY(wfi_read_flags(NULL, &flags));
  char *source = wfi_kernel_source(key);
  if (!source)
    return wfi_out_of_memory();
  if (inputs)
    wfi_inputs_predict(inputs, source, flags.words);
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  wf_status status = wfi_keep_source(name, source);
  if (status == WF_OK)
    status = wfi_compile_cached(target, source, flags.words, code, was_cached);
  free(source);
  return status;
}

static wf_status load(const struct wfi_device *device, const struct wfi_key *key, struct wfi_kernel *kernel) {
  struct wfi_user_code user_code;
  const bool is_users = wfi_user_code_of(key, &user_code);
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  const struct wfi_built_in *built = wfi_built_in_for(device->target, key);
  kernel->origin = built ? WF_KERNEL_BUILT_IN : WF_KERNEL_BUNDLED;
  if (built)
    return load_code(device, built->image, built->bytes, name, false, kernel);

  struct wfi_bytes code = {0};
  if (wfi_asks_bundles())
    WFI_TRY(wfi_find_bundled(device->target, wfi_recipe_of_key(key), &code));
  if (!code.data) {
    bool was_cached = false;
    const wf_status status = wfi_compile_key(device->target, key, &code, &was_cached, NULL);
    if (status != WF_OK)
      return is_users ? wfi_explain_compile_error(status, &user_code) : wfi_blame(name, status);
    kernel->origin = was_cached ? WF_KERNEL_CACHED : WF_KERNEL_COMPILED;
  }
  const wf_status status = load_code(device, code.data, code.size, name, is_users, kernel);
  free(code.data);
  return status;
}

_Thread_local double wfi_compiling_seconds;

wf_status wfi_find_kernel(const struct wfi_device *device, const struct wfi_key *key, bool retry,
                          struct wfi_kernel **kernel) {
  struct slot *slot = find_slot(&(struct name){.key = *key, .device = device->index});
  if (!slot)
    return wfi_out_of_memory();
  *kernel = &slot->kernel;
  if (atomic_load_explicit(&slot->ready, memory_order_acquire))
    return WF_OK;

  wf_status status = WF_OK;
  pthread_mutex_lock(&slot->loading);
  if (slot->failed_to_compile && !retry) {
    status = wfi_fail(WF_ERROR_COMPILE, "this kernel failed to compile before");
  } else if (!slot->ready) {
    const double started = wfi_now();
    status = load(device, key, &slot->kernel);
    wfi_compiling_seconds += slot->kernel.origin == WF_KERNEL_COMPILED ? wfi_now() - started : 0;
    slot->failed_to_compile = status == WF_ERROR_COMPILE;
    slot->ready = status == WF_OK;
  }
  pthread_mutex_unlock(&slot->loading);
  return status;
}

wf_status wfi_record_kernel(const char *target, const struct wfi_key *key, struct wfi_purpose purpose,
                            struct wfi_kernel **kernel) {
  const int64_t no_device = -1 - (int64_t)(XXH3_64bits(target, strlen(target)) >> 1);
  struct slot *slot = find_slot(&(struct name){.key = *key, .device = no_device});
  if (!slot)
    return wfi_out_of_memory();
  *kernel = &slot->kernel;
  if (slot->ready)
    return WF_OK;
  json_t *recipe = wfi_recipe_of_key(key);
  const wf_status status = wfi_record(target, recipe, purpose);
  json_decref(recipe);
  slot->ready = status == WF_OK;
  return status;
}

const wf_config *wfi_config_in_place_of(const struct wfi_device *device, const struct wfi_key *key,
                                        struct wfi_purpose purpose, struct wfi_kernel *missing) {
  if (missing->other_config)
    return missing->other_config;
  wf_config *found = wfi_find_bundled_config(device->target, wfi_recipe_of_key(key), purpose);
  wf_config *none = NULL;
  if (found && !atomic_compare_exchange_strong(&missing->other_config, &none, found))
    free(found);
  return missing->other_config;
}

wf_status wfi_load_kernel(const struct wfi_device *device, const void *code, size_t bytes, const char *name,
                          struct wfi_kernel **kernel) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(code, bytes, XXH3_64bits(name, strlen(name)));
  struct name wanted = {.device = device->index};
  memcpy(wanted.code_hash, &hash, sizeof hash);
  struct slot *slot = find_slot(&wanted);
  if (!slot)
    return wfi_out_of_memory();
  *kernel = &slot->kernel;
  pthread_mutex_lock(&slot->loading);
  if (!slot->ready) {
    slot->kernel.image_hash = hash.low64;
    snprintf(slot->kernel.image_entry, sizeof slot->kernel.image_entry, "%s", name);
  }
  const wf_status status = slot->ready ? WF_OK : load_code(device, code, bytes, name, true, &slot->kernel);
  slot->ready = status == WF_OK;
  pthread_mutex_unlock(&slot->loading);
  return status;
}
