#include "registry.h"

#include "cache.h"
#include "error.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct name {
  struct wfi_key key;
  int32_t device;
};

/* Each has a lock of its own, so that different kernels compile side by side, and one kernel once. */
struct slot {
  struct name name;
  pthread_mutex_t loading;
  atomic_bool ready;
  bool failed_to_compile;
  struct wfi_kernel kernel;
};

static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;
static void *slots;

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

/* Code built for "gfx90a" runs on "gfx90a:sramecc+:xnack-"; code for "gfx90a:xnack+" does not. */
static bool runs_on(const char *built, const char *target) {
  const size_t length = strcspn(built, ":");
  if (length != strcspn(target, ":") || strncmp(built, target, length) != 0)
    return false;
  for (const char *feature = strchr(built, ':'); feature; feature = strchr(feature + 1, ':'))
    if (!memmem(target, strlen(target), feature, strcspn(feature + 1, ":") + 1))
      return false;
  return true;
}

static wf_status load(const struct wfi_device *device, const struct wfi_key *key, struct wfi_kernel *kernel) {
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  for (const struct wfi_built_in *built = wfi_built_ins; built < wfi_built_ins + wfi_built_in_count;
       ++built) {
    if (wfi_compare_keys(&built->key, key) == 0 && runs_on(built->target, device->target)) {
      kernel->origin = WF_KERNEL_BUILT_IN;
      return wfi_function_load(device, built->image, built->bytes, name, &kernel->function);
    }
  }

  char *source = wfi_kernel_source(key);
  if (!source)
    return wfi_out_of_memory();
  struct wfi_bytes image;
  bool was_cached = false;
  wf_status status = wfi_compile_cached(device->target, source, &image, &was_cached);
  free(source);
  if (status != WF_OK)
    return wfi_blame(name, status);
  kernel->origin = was_cached ? WF_KERNEL_CACHED : WF_KERNEL_COMPILED;
  status = wfi_function_load(device, image.data, image.size, name, &kernel->function);
  free(image.data);
  return status;
}

wf_status wfi_find_kernel(const struct wfi_device *device, const struct wfi_key *key, bool retry,
                          struct wfi_kernel **kernel) {
  struct slot *slot = find_slot(&(struct name){*key, device->index});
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
    status = load(device, key, &slot->kernel);
    slot->failed_to_compile = status == WF_ERROR_COMPILE;
    slot->ready = status == WF_OK;
  }
  pthread_mutex_unlock(&slot->loading);
  return status;
}
