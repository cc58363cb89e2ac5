/* AMD's targets differ in their waves and their LDS, and the compiler may know some that we do not. */
#include "embed.h"
#include "kernel/cache.h"
#include "platform/comgr.h"
#include <stdlib.h>

static void require(amd_comgr_status_t status) {
  if (status != AMD_COMGR_STATUS_SUCCESS)
    embed_stop("the compiler does not give the target's wave size and LDS");
}

static uint32_t number_at(amd_comgr_metadata_node_t map, const char *key) {
  amd_comgr_metadata_node_t node;
  char digits[16];
  size_t bytes = 0;
  require(amd_comgr_metadata_lookup(map, key, &node));
  require(amd_comgr_get_metadata_string(node, &bytes, NULL));
  require(bytes <= sizeof digits ? amd_comgr_get_metadata_string(node, &bytes, digits)
                                 : AMD_COMGR_STATUS_ERROR);
  amd_comgr_destroy_metadata(node);
  return (uint32_t)strtoul(digits, NULL, 10);
}

/* Only a compiled kernel states it. */
static uint32_t wave_size(const char *target) {
  struct wfi_bytes image;
  bool was_cached = false;
  if (wfi_compile_cached(target, "extern \"C\" __global__ void probe() {}", NULL, &image, &was_cached) !=
      WF_OK)
    embed_stop(wf_last_error());
  amd_comgr_data_t code;
  amd_comgr_metadata_node_t notes;
  amd_comgr_metadata_node_t kernels;
  amd_comgr_metadata_node_t probe;
  require(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &code));
  require(amd_comgr_set_data(code, image.size, image.data));
  require(amd_comgr_get_data_metadata(code, &notes));
  require(amd_comgr_metadata_lookup(notes, "amdhsa.kernels", &kernels));
  require(amd_comgr_index_list_metadata(kernels, 0, &probe));
  const uint32_t size = number_at(probe, ".wavefront_size");
  amd_comgr_destroy_metadata(probe);
  amd_comgr_destroy_metadata(kernels);
  amd_comgr_destroy_metadata(notes);
  amd_comgr_release_data(code);
  free(image.data);
  return size;
}

struct wfi_limits embed_limits(const char *target) {
  struct wfi_limits limits = wfi_architecture(target)->limits;
  limits.wave_size = wave_size(target);
  amd_comgr_metadata_node_t facts;
  require(wfi_describe_target(target, &facts));
  const uint32_t lds_bytes = number_at(facts, "LocalMemorySize");
  if (!wfi_is_known(target) || lds_bytes > limits.shared_bytes) /* ROCm 7.2 gives gfx950 only 64 KiB */
    limits.shared_bytes = lds_bytes;
  amd_comgr_destroy_metadata(facts);
  return limits;
}
