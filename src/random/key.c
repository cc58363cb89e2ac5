#include "key.h"

#include "user/types.h"

/* The length of a run is an argument, so items_per_thread is no part of the key. */
struct wfi_key wfi_random_key(struct wfi_random_kernel kernel, const wf_config *config, uint32_t wave_size) {
  const uint32_t even_part = config->block_size & -config->block_size;
  return (struct wfi_key){.primitive = WF_PRIMITIVE_RANDOM,
                          .out_type = wfi_unsigned(kernel.type),
                          .block_size = (int32_t)config->block_size,
                          .lanes = (int32_t)(even_part < wave_size ? even_part : wave_size),
                          .engine = (int32_t)kernel.engine,
                          .distribution = kernel.draw};
}

void wfi_random_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]) {
  if (key->engine)
    snprintf(name, WFI_KERNEL_NAME_BYTES, "wavefold_generate_%s_%s_%s_%d_w%d",
             wf_engine_name((wf_engine_kind)key->engine), wfi_draw_name(key->distribution),
             wf_type_name(key->out_type), key->block_size, key->lanes);
  else
    snprintf(name, WFI_KERNEL_NAME_BYTES, "wavefold_set_up_engines_%d_w%d", key->block_size, key->lanes);
}

void wfi_print_random_entry(FILE *source, const struct wfi_key *key) {
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_random_kernel_name(key, name);
  fprintf(source,
          "namespace wf::detail {\nWF_ENTRY(%s, %d, %s<block<%d, 1, %d, method::direct, method::direct>",
          name, key->block_size,
          key->engine ? "wfi_generate_arguments, generate" : "wfi_set_up_arguments, set_up_engines",
          key->block_size, key->lanes);
  const char *engine = wf_engine_name((wf_engine_kind)key->engine);
  if (engine)
    fprintf(source, ", %s, draw_%s<%s, scale_of<%s>>", engine, wfi_draw_name(key->distribution),
            wf_type_name(key->out_type), engine);
  fputs(">(arguments))\n}\n", source);
}
