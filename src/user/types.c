#include "types.h"

#include "base/error.h"
#include "registry.h"
#include <string.h>

/* The names are also those of the kernels' types and operators. */
static const struct {
  const char *name;
  size_t size;
} types[] = {{NULL, 0},  {"i8", 1},  {"u8", 1},  {"i16", 2}, {"u16", 2}, {"i32", 4}, {"u32", 4},
             {"i64", 8}, {"u64", 8}, {"f32", 4}, {"f64", 8}, {"f16", 2}, {"bf16", 2}};

static const char *const ops[] = {"sum", "min", "max",      "product",  "and",
                                  "or",  "xor", "subtract", "exact_sum"};

const char *wf_type_name(wf_type type) {
  if (type > 0 && type <= WFI_LAST_TYPE)
    return types[type].name;
  return wfi_definition(WFI_TYPE, type) ? wfi_definition(WFI_TYPE, type)->name : NULL;
}

size_t wf_type_size(wf_type type) {
  if (type > 0 && type <= WFI_LAST_TYPE)
    return types[type].size;
  return wfi_definition(WFI_TYPE, type) ? (size_t)wfi_definition(WFI_TYPE, type)->facts.bytes : 0;
}

const char *wf_op_name(wf_op op) {
  if (op >= WF_SUM && op <= WF_EXACT_SUM)
    return ops[op - WF_SUM];
  return wfi_definition(WFI_OP, op) ? wfi_definition(WFI_OP, op)->name : NULL;
}

wf_status wfi_check_type(const char *parameter, wf_type type) {
  if (!wf_type_name(type))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "%s %d is unknown; the types run from WF_I8 (%d) to WF_BF16 (%d), or come from wf_type_create",
        parameter, (int)type, WF_I8, WF_BF16);
  return WF_OK;
}

wf_status wfi_check_index_type(const char *parameter, wf_type type) {
  if (!wfi_is_index(type))
    return wfi_fail(WF_ERROR_ARGUMENT, "%s is %s; it must be i32, u32, i64 or u64", parameter,
                    wf_type_name(type) ? wf_type_name(type)
                    : type             ? "unknown"
                                       : "not set");
  return WF_OK;
}

uint64_t wfi_largest(wf_type type) {
  const uint64_t all_ones = wf_type_size(type) < 8 ? (UINT64_C(1) << 8 * wf_type_size(type)) - 1 : UINT64_MAX;
  return all_ones >> (type != wfi_unsigned(type));
}

wf_type wfi_as_bits(wf_type type) {
  return wfi_is_created(type) ? type : wfi_unsigned_of_size(wf_type_size(type));
}

wf_status wf_type_create(const char *name, const char *source, size_t bytes, wf_type *type) {
  WFI_REQUIRE(name);
  WFI_REQUIRE(source);
  WFI_REQUIRE(type);
  WFI_TRY(wfi_blame(__func__, wfi_check_name(name)));
  if (bytes < 1 || bytes > WFI_MAX_ITEM_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `bytes` is %zu; a type has from 1 to %d", __func__, bytes,
                    WFI_MAX_ITEM_BYTES);
  struct wfi_definition wanted = {
      .facts = {.kind = WFI_TYPE, .bytes = (int32_t)bytes}, .name = name, .text = source};
  return wfi_blame(__func__, wfi_intern(&wanted, type));
}

wf_status wf_op_create(wf_type type, const char *lambda, const void *identity, wf_op *op) {
  WFI_REQUIRE(lambda);
  WFI_REQUIRE(op);
  WFI_TRY(wfi_blame(__func__, wfi_check_type("type", type)));
  struct wfi_definition wanted = {.facts = {.kind = WFI_OP, .type = type, .has_identity = identity != NULL},
                                  .name = "operator",
                                  .text = lambda};
  if (identity)
    memcpy(wanted.facts.identity, identity, wf_type_size(type));
  return wfi_blame(__func__, wfi_intern(&wanted, op));
}
