/* Digests of the arguments that all shares must have in common. A created type or operator counts by its
 * text, since its number depends on what else its process has created. */
#include "share.h"
#include "user/registry.h"
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t digest_of(enum wfi_definition_kind kind, int32_t id) {
  const struct wfi_definition *created = wfi_definition(kind, id);
  return created ? XXH3_64bits_withSeed(created->text, strlen(created->text), created->facts.bytes)
                 : (uint64_t)id;
}

void wfi_digest_agreed(const struct wfi_call *call, uint64_t agreed[WFI_AGREED_COUNT]) {
  const struct wfi_init init = wfi_init_of(call);
  agreed[WFI_AGREED_CALL] = 2 * call->primitive + call->variant;
  agreed[WFI_AGREED_TYPE] = digest_of(WFI_TYPE, call->type);
  agreed[WFI_AGREED_OUT_TYPE] = digest_of(WFI_TYPE, call->out_type);
  agreed[WFI_AGREED_OP] = digest_of(WFI_OP, call->op);
  agreed[WFI_AGREED_INIT] = XXH3_64bits_withSeed(init.bytes, sizeof init.bytes, init.given);
  agreed[WFI_AGREED_MAP] = digest_of(WFI_LAMBDA, call->lambda);
  agreed[WFI_AGREED_PREPARE_ONLY] = call->options.prepare_only;
}
