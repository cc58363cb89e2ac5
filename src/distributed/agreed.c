/* Digests of the arguments that all shares must have in common. What was created counts by all that it is
 * made of, since its number depends on what else its process has created. */
#include "share.h"
#include "user/added_headers.h"
#include "user/type_sources.h"
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static wf_status digest_of(enum wfi_definition_kind kind, int32_t id, uint64_t *digest) {
  struct wfi_definition *created = wfi_definition(kind, id);
  *digest = (uint64_t)id;
  if (!created)
    return WF_OK;
  struct wfi_user_code code = {
      .types = {kind == WFI_TYPE                      ? id
                : wfi_is_created(created->facts.type) ? created->facts.type
                                                      : 0},
      .op = kind == WFI_OP ? id : 0,
      .lambda = kind == WFI_LAMBDA ? id : 0,
  };
  WFI_TRY(wfi_types_named_in(kind == WFI_TYPE ? NULL : created, code.named));
  if (!wfi_digest_types(&code, digest))
    return wfi_out_of_memory();
  *digest += created->headers + created->facts.bytes + created->facts.has_identity;
  *digest = XXH3_64bits_withSeed(created->facts.identity, sizeof created->facts.identity, *digest);
  *digest = XXH3_64bits_withSeed(created->name, strlen(created->name), *digest);
  *digest = *digest * 31 + wfi_digest_text(created->text);
  return WF_OK;
}

wf_status wfi_digest_agreed(const struct wfi_call *call, enum wfi_share_call kind,
                            uint64_t agreed[WFI_AGREED_COUNT]) {
  agreed[WFI_AGREED_CALL] = kind;
  agreed[WFI_AGREED_INIT] = XXH3_64bits_withSeed(call->init.bytes, sizeof call->init.bytes, call->init.given);
  agreed[WFI_AGREED_WIDTH] = wfi_width(call);
  agreed[WFI_AGREED_PREPARE_ONLY] = call->options.prepare_only;
  WFI_TRY(digest_of(WFI_TYPE, call->type, &agreed[WFI_AGREED_TYPE]));
  WFI_TRY(digest_of(WFI_TYPE, call->out_type, &agreed[WFI_AGREED_OUT_TYPE]));
  WFI_TRY(digest_of(WFI_OP, call->op, &agreed[WFI_AGREED_OP]));
  return digest_of(WFI_LAMBDA, call->lambda, &agreed[WFI_AGREED_MAP]);
}
