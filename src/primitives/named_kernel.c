/* wf_kernel: a user's named kernel, from source or from an image. */
#include "base/error.h"
#include "kernel/bundles.h"
#include "kernel/image.h"
#include "kernel/recipe.h"
#include "kernel/records.h"
#include "kernel/registry.h"
#include "runtime/queue.h"
#include "user/registry.h"
#include "user/source.h"
#include <stdlib.h>

static wf_status load(wf_queue *queue, const char *name, const void *code, size_t bytes,
                      wf_kernel_origin origin, wf_kernel **kernel) {
  char entry[WFI_KERNEL_NAME_BYTES];
  snprintf(entry, sizeof entry, WFI_USER_KERNEL "_%s", name);
  struct wfi_parameters parameters;
  if (!wfi_find_parameters(code, bytes, entry, &parameters))
    return wfi_fail(WF_ERROR_ARGUMENT, "the image has no kernel named %s; add WF_KERNEL(%s) to its source",
                    name, name);
  struct wfi_kernel *loaded = NULL;
  WFI_TRY(wfi_load_kernel(&queue->device, code, bytes, entry, &loaded));
  wf_kernel *made = malloc(sizeof *made);
  if (!made)
    return wfi_out_of_memory();
  *made = (wf_kernel){loaded, queue->device.index, origin};
  *kernel = made;
  return WF_OK;
}

static wf_status record_for(const char *target, void *recipe) {
  return wfi_record(target, recipe, (struct wfi_purpose){0});
}

static wf_status record(wf_queue *queue, json_t *recipe) {
  const wf_status status = wfi_each_recorded_target(&queue->device, record_for, recipe);
  json_decref(recipe);
  return status;
}

static wf_status compile_and_load(wf_queue *queue, const char *name, const char *source, const char *flags,
                                  wf_kernel **kernel) {
  WFI_TRY(wfi_check_name(name));
  struct wfi_bytes code = {0};
  wf_kernel_origin origin = WF_KERNEL_BUNDLED;
  if (wfi_asks_bundles())
    WFI_TRY(wfi_find_bundled(queue->device.target, wfi_recipe_of_function(name, source, flags), &code));
  if (!code.data) {
    bool was_cached = false;
    WFI_TRY(wfi_compile_named(queue->device.target, name, source, name, flags, &code, &was_cached, NULL));
    origin = was_cached ? WF_KERNEL_CACHED : WF_KERNEL_COMPILED;
  }
  wf_status status = queue->is_recorded ? record(queue, wfi_recipe_of_function(name, source, flags)) : WF_OK;
  if (status == WF_OK)
    status = load(queue, name, code.data, code.size, origin, kernel);
  free(code.data);
  return status;
}

wf_status wf_kernel_compile(wf_queue *queue, const char *name, const char *source, const char *flags,
                            wf_kernel **kernel) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(name);
  WFI_REQUIRE(source);
  WFI_REQUIRE(kernel);
  WFI_RETURN_ON_DEVICE(queue, __func__, compile_and_load(queue, name, source, flags, kernel));
}

static wf_status open_and_load(wf_queue *queue, const char *name, const void *image, size_t bytes,
                               wf_kernel **kernel) {
  WFI_TRY(wfi_check_name(name));
  const void *code = NULL;
  size_t code_bytes = 0;
  WFI_TRY(wfi_open_image(image, bytes, queue->device.target, &code, &code_bytes));
  return load(queue, name, code, code_bytes, WF_KERNEL_PRECOMPILED, kernel);
}

wf_status wf_kernel_load(wf_queue *queue, const char *name, const void *image, size_t bytes,
                         wf_kernel **kernel) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(name);
  WFI_REQUIRE(image);
  WFI_REQUIRE(kernel);
  WFI_RETURN_ON_DEVICE(queue, __func__, open_and_load(queue, name, image, bytes, kernel));
}

void wf_kernel_destroy(wf_kernel *kernel) { free(kernel); }
