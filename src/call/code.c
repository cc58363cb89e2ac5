#include "code.h"

#include "choose.h"
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static void add_text(uint64_t *hash, const char *text) {
  *hash = XXH3_64bits_withSeed(text, text ? strlen(text) : 0, *hash);
}

static void add_number(uint64_t *hash, uint64_t number) {
  *hash = XXH3_64bits_withSeed(&number, sizeof number, *hash);
}

/* Code keeps its tuning when it moves in its file, or is built in another folder. */
static void add_source(uint64_t *hash, const char *text) {
  for (const char *place = NULL; (place = strstr(text, WFI_PLACE_MARK)); text = strchrnul(place + 1, '\n'))
    *hash = XXH3_64bits_withSeed(text, (size_t)(place - text), *hash);
  add_text(hash, text);
}

/* Ids follow the order of creation, so only names and texts count. */
static void add_type(uint64_t *hash, wf_type type) {
  const struct wfi_definition *created = wfi_definition(WFI_TYPE, type);
  add_text(hash, wf_type_name(type));
  if (created) {
    add_source(hash, created->text);
    add_number(hash, (uint64_t)created->facts.bytes);
  }
}

static void add_code(uint64_t *hash, enum wfi_definition_kind kind, int32_t id) {
  const struct wfi_definition *definition = wfi_definition(kind, id);
  add_source(hash, definition ? definition->text : "");
}

/* They show what a primitive keeps in its details, such as a range's dimensions or a distribution. */
static void add_terms(uint64_t *hash, const struct wfi_call *call) {
  const struct wfi_key key = wfi_key_of(call, call->queue->device.limits.wave_size);
  for (size_t i = 0; i < WFI_TERMS && key.terms[i].name; ++i)
    add_text(hash, key.terms[i].name);
}

uint64_t wfi_code_of(const struct wfi_call *call) {
  uint64_t hash = call->kernel ? call->kernel->image_hash : 0;
  add_text(&hash, call->primitive->tunable ? call->primitive->tunable->name : call->name);
  add_number(&hash, call->variant);
  add_number(&hash, wfi_width(call));
  if (call->options.allow_fma)
    add_text(&hash, "allow_fma");
  add_type(&hash, call->type);
  add_type(&hash, call->out_type);
  add_text(&hash, wf_op_name(call->op));
  add_code(&hash, WFI_OP, call->op);
  add_code(&hash, WFI_LAMBDA, call->lambda);
  add_code(&hash, WFI_STORE, call->store);
  for (size_t i = 0; i < call->operand_count; ++i)
    add_type(&hash, call->operands[i].start ? call->operands[i].type : 0);
  if (call->primitive->form && !call->kernel)
    add_terms(&hash, call);
  return hash;
}
