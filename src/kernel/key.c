#include "key.h"

#include "config/config_text.h"
#include "primitives/list.h"
#include "random/key.h"
#include "user/registry.h"
#include "user/source.h"
#include "user/types.h"
#include <string.h>

struct wfi_key wfi_make_key(wf_primitive primitive, wf_type in, wf_type out, wf_op op, int32_t map,
                            const wf_config *config, uint32_t wave_size) {
  struct wfi_definition *user_op = wfi_definition(WFI_OP, op);
  const wf_type op_horizon = user_op ? wfi_newest_type_in(user_op) : 0;
  const wf_type map_horizon = map ? wfi_newest_type_in(wfi_definition(WFI_LAMBDA, map)) : 0;
  /* Wrapping arithmetic has no sign, and only widening reads the input's. */
  const bool all_built_in = !user_op && !map && wfi_is_integer(out);
  if (all_built_in && op != WF_MIN && op != WF_MAX)
    out = wfi_unsigned(out);
  if (all_built_in && wf_type_size(in) == wf_type_size(out))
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
      .lambda = map,
      .horizon = op_horizon > map_horizon ? op_horizon : map_horizon,
  };
}

struct wfi_key wfi_select_key(wf_type type, enum wfi_rule rule, int32_t keep, const wf_config *config,
                              uint32_t wave_size) {
  static const wf_type by_size[] = {[1] = WF_U8, [2] = WF_U16, [4] = WF_U32, [8] = WF_U64};
  const wf_type moved = wfi_is_created(type) ? type : by_size[wf_type_size(type)];
  const bool judges_bits = rule == WFI_KEEP_FLAGGED || (rule == WFI_KEEP_UNIQUE && wfi_is_integer(type));
  struct wfi_key key =
      wfi_make_key(WF_PRIMITIVE_SELECT, moved, judges_bits ? moved : type, 0, keep, config, wave_size);
  key.rule = (int32_t)rule;
  return key;
}

bool wfi_has_user_code(const struct wfi_key *key) {
  return key->lambda || key->op >= WFI_FIRST_DEFINITION || wfi_is_created(key->in_type);
}

const char *wfi_key_verb(const struct wfi_key *key) {
  static const char *const rules[] = {
      [WFI_KEEP_FLAGGED] = "flagged", [WFI_KEEP_UNIQUE] = "unique", [WFI_KEEP_CHOSEN] = "chosen"};
  return key->rule ? rules[key->rule] : wf_op_name(key->op);
}

int wfi_compare_keys(const void *a, const void *b) { return memcmp(a, b, sizeof(struct wfi_key)); }

void wfi_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]) {
  if (key->primitive == WF_PRIMITIVE_RANDOM) {
    wfi_random_kernel_name(key, name);
    return;
  }
  snprintf(name, WFI_KERNEL_NAME_BYTES, "wavefold_%s%s_%s_%s_%s_%dx%d_w%d_%s_%s",
           key->pipelined ? "pipelined_" : "", wf_primitive_name((wf_primitive)key->primitive),
           wfi_key_verb(key), wf_type_name(key->in_type), wf_type_name(key->out_type), key->block_size,
           key->items_per_thread, key->lanes, wfi_method_names[key->load_method],
           wfi_method_names[key->store_method]);
}

void wfi_print_kernel(FILE *source, const struct wfi_key *key, const char *name, const char *arguments,
                      const char *input, const char *out, const char *op) {
  fprintf(source, "WF_ENTRY(%s, %d, %s, %s%s<", name, key->block_size, arguments,
          key->pipelined ? "pipelined_" : "", wf_primitive_name((wf_primitive)key->primitive));
  fprintf(source, "block<%d, %d, %d, method::%s, method::%s>, ", key->block_size, key->items_per_thread,
          key->lanes, wfi_method_names[key->load_method], wfi_method_names[key->store_method]);
  fprintf(source, "%s, %s, %s>(arguments, %s(arguments)))\n", input, out, op, input);
}

void wfi_print_entry(FILE *source, const struct wfi_key *key) {
  if (key->primitive == WF_PRIMITIVE_RANDOM) {
    wfi_print_random_entry(source, key);
    return;
  }
  char name[WFI_KERNEL_NAME_BYTES];
  char input[64];
  char op[64];
  wfi_kernel_name(key, name);
  snprintf(input, sizeof input, "array_source<%s>", wf_type_name(key->in_type));
  snprintf(op, sizeof op, "%s_%s<%s>", key->rule ? "keep" : "op", wfi_key_verb(key),
           wf_type_name(key->out_type));
  fputs("namespace wf::detail {\n", source);
  wfi_print_kernel(source, key, name, wfi_primitive((wf_primitive)key->primitive)->arguments, input,
                   wf_type_name(key->out_type), op);
  fputs("}\n", source);
}

char *wfi_kernel_source(const struct wfi_key *key) {
  struct wfi_text text;
  FILE *source = wfi_text_open(&text);
  if (source) {
    fputs(wfi_kernel_library, source);
    if (key->primitive == WF_PRIMITIVE_RANDOM)
      fprintf(source, "%s%s", wfi_user_library, wfi_random_library);
    wfi_print_entry(source, key);
  }
  return wfi_text_close(&text);
}
