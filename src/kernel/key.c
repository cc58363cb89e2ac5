#include "key.h"

#include "config_text.h"
#include "primitives.h"
#include "types.h"
#include <stdlib.h>
#include <string.h>

struct wfi_key wfi_make_key(wf_primitive primitive, wf_type in, wf_type out, wf_op op,
                            const wf_config *config, uint32_t wave_size) {
  /* Wrapping arithmetic has no sign, and only widening reads the input's. */
  if (wfi_is_integer(out) && op != WF_MIN && op != WF_MAX)
    out = wfi_unsigned(out);
  if (wfi_is_integer(out) && wf_type_size(in) == wf_type_size(out))
    in = out;
  const uint32_t even_part = config->block_size & -config->block_size;
  const bool alone = config->block_size == 1; /* a lone work-item has one way to move its items */
  const bool stores = wfi_primitive(primitive)->stores_tiles;
  return (struct wfi_key){
      .primitive = (int32_t)primitive,
      .in_type = in,
      .out_type = out,
      .op = op,
      .block_size = (int32_t)config->block_size,
      .items_per_thread = (int32_t)config->items_per_thread,
      .lanes = (int32_t)(even_part < wave_size ? even_part : wave_size),
      .load_method = alone ? WF_DIRECT : (int32_t)config->load_method,
      .store_method = alone || !stores ? WF_DIRECT : (int32_t)config->store_method,
      .pipelined = config->pipeline_depth > 1,
  };
}

int wfi_compare_keys(const void *a, const void *b) { return memcmp(a, b, sizeof(struct wfi_key)); }

void wfi_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]) {
  snprintf(name, WFI_KERNEL_NAME_BYTES, "wavefold_%s%s_%s_%s_%s_%dx%d_w%d_%s_%s",
           key->pipelined ? "pipelined_" : "", wf_primitive_name((wf_primitive)key->primitive),
           wf_op_name(key->op), wf_type_name(key->in_type), wf_type_name(key->out_type), key->block_size,
           key->items_per_thread, key->lanes, wfi_method_names[key->load_method],
           wfi_method_names[key->store_method]);
}

void wfi_print_entry(FILE *source, const struct wfi_key *key) {
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  const char *primitive = wf_primitive_name((wf_primitive)key->primitive);
  const char *out = wf_type_name(key->out_type);
  fprintf(source, "namespace wf::detail { WF_ENTRY(%s, %d, wfi_%s_arguments, %s%s<", name, key->block_size,
          primitive, key->pipelined ? "pipelined_" : "", primitive);
  fprintf(source, "block<%d, %d, %d, method::%s, method::%s>, ", key->block_size, key->items_per_thread,
          key->lanes, wfi_method_names[key->load_method], wfi_method_names[key->store_method]);
  fprintf(source, "%s, %s, op_%s<%s>>) }\n", wf_type_name(key->in_type), out, wf_op_name(key->op), out);
}

char *wfi_kernel_source(const struct wfi_key *key) {
  char *text = NULL;
  size_t size = 0;
  FILE *source = open_memstream(&text, &size);
  if (!source)
    return NULL;
  fputs(wfi_kernel_library, source);
  wfi_print_entry(source, key);
  const bool failed = ferror(source);
  if (fclose(source) == 0 && !failed)
    return text;
  free(text);
  return NULL;
}
