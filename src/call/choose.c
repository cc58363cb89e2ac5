#include "choose.h"

#include "base/error.h"
#include "base/structs.h"
#include "base/types.h"
#include "config/config.h"
#include <string.h>

/* The type whose entry suits what the call moves. */
static wf_type pacing_type(const struct wfi_call *call) {
  const wf_type type = call->primitive->tunable->stores_no_tiles ? call->type : wfi_tuning_type(call);
  /* Users' operators keep the pairwise order, as float sums do. */
  const bool is_pairwise = call->op >= WFI_FIRST_DEFINITION || wfi_is_float(call->out_type);
  return is_pairwise && type >= WF_I32 && type <= WF_U64 ? (wf_type_size(type) == 4 ? WF_F32 : WF_F64) : type;
}

struct wfi_entry wfi_entry_for(const struct wfi_call *call, const struct wfi_table_stack *tables,
                               bool built_in_only, const wf_table **table) {
  const struct wfi_tunable *tunable = call->primitive->tunable;
  const wf_type pacing = pacing_type(call);
  struct wfi_entry entry =
      wfi_stack_find(tables, built_in_only, tunable, pacing, call->n * wfi_width(call), table);
  if ((call->options.map || call->op >= WFI_FIRST_DEFINITION) && wf_type_size(pacing) == 8)
    wfi_config_spare_registers(&entry.config);
  if (wf_type_size(pacing) < wf_type_size(wfi_tuning_type(call)))
    wfi_config_shrink(&entry.config, tunable, wfi_tuning_type(call), tables->limits);
  if (call->primitive->adapt_entry)
    call->primitive->adapt_entry(call, &entry.config);
  return entry;
}

static wf_status pick_config(struct wfi_call *call, bool built_in_only) {
  const struct wfi_tunable *tunable = call->primitive->tunable;
  const wf_type type = wfi_tuning_type(call);
  const struct wfi_table_stack *tables = &call->queue->tables;
  wf_config *config = &call->config;
  call->config_type = type;
  if (!call->options.config) {
    *config = wfi_entry_for(call, tables, built_in_only, &call->report.table).config;
    return WF_OK;
  }

  WFI_TRY(wfi_struct_in("wf_config", config, sizeof *config, call->options.config));
  if (wfi_config_stands_alone(config)) {
    wfi_config_complete(config, tunable);
    if (tunable->knobs & WF_KNOB_PREFETCH && !config->prefetch)
      config->prefetch = WF_OFF;
  } else {
    const bool has_depth = config->pipeline_depth != 0;
    const wf_config entry = wfi_entry_for(call, tables, built_in_only, &call->report.table).config;
    wfi_config_inherit(config, &entry);
    /* The table's pipeline was sized for the table's tile, and must not rule out a larger one. */
    if (!has_depth && config->pipeline_depth > 1 &&
        wfi_config_check(config, tunable, type, tables->limits) != WF_OK)
      config->pipeline_depth = 1;
  }
  return wfi_config_check(config, tunable, type, tables->limits);
}

wf_status wfi_pick_config(struct wfi_call *call) {
  if (call->primitive->tunable && call->config.struct_size == 0)
    return pick_config(call, false);
  call->config.struct_size = sizeof call->config;
  return WF_OK;
}

struct wfi_term wfi_sink_term(const struct wfi_call *call, wf_type moved) {
  return call->store ? (struct wfi_term){"lambda_sink", {moved, call->sink_type}, call->store}
                     : (struct wfi_term){"array_sink", .types = {moved}};
}

static void set_usual_terms(const struct wfi_call *call, struct wfi_term *terms) {
  static const char *const ops[] = {"op_sum", "op_min", "op_max", "op_product",
                                    "op_and", "op_or",  "op_xor", "op_subtract"};
  const bool has_user_op = call->op >= WFI_FIRST_DEFINITION;
  wf_type in = call->type;
  wf_type out = call->out_type;
  /* Wrapping arithmetic has no sign, and only widening reads the input's. */
  if (!has_user_op && !call->lambda && !call->store && wfi_is_integer(out)) {
    out = call->op == WF_MIN || call->op == WF_MAX ? out : wfi_unsigned(out);
    in = wf_type_size(in) == wf_type_size(out) ? out : in;
  }
  terms[0] = call->options.map ? (struct wfi_term){"mapped_source", {in, out}, call->lambda}
                               : (struct wfi_term){"array_source", .types = {in}};
  terms[1] = wfi_sink_term(call, out);
  if (call->primitive->op != WFI_NO_OP)
    terms[2] = has_user_op ? (struct wfi_term){"user_op", {out}, call->op}
                           : (struct wfi_term){ops[call->op - WF_SUM], .types = {out}};
}

struct wfi_key wfi_key_of(const struct wfi_call *call, uint32_t wave_size) {
  const wf_config *config = &call->config;
  const uint32_t even_part = config->block_size & -config->block_size;
  /* A lone work-item has one way to move its items. */
  const unsigned knobs = config->block_size > 1 ? call->primitive->tunable->knobs : 0;
  struct wfi_key key = {
      .form = call->primitive->form,
      .block_size = (int32_t)config->block_size,
      .items_per_thread = (int32_t)config->items_per_thread,
      .lanes = (int32_t)(even_part < wave_size ? even_part : wave_size),
      .load_method = knobs & WF_KNOB_LOAD_METHOD ? (int16_t)config->load_method : WF_DIRECT,
      .store_method = knobs & WF_KNOB_STORE_METHOD ? (int16_t)config->store_method : WF_DIRECT,
  };
  if (!call->primitive->tunable->only_type)
    set_usual_terms(call, key.terms);
  if (call->primitive->choose_kernel)
    call->primitive->choose_kernel(call, &key);
  return key;
}

/* The same code, under the call's present config. */
static struct wfi_key reshaped(const struct wfi_call *call, const struct wfi_key *old) {
  struct wfi_key key = wfi_key_of(call, call->queue->device.limits.wave_size);
  memcpy(key.named, old->named, sizeof key.named);
  key.allows_fma = old->allows_fma;
  return key;
}

static struct wfi_purpose purpose_of(const struct wfi_call *call) {
  const uint64_t pretended_n = call->queue->tables.pretended_n;
  return (struct wfi_purpose){call->primitive->tunable->name, &call->config,
                              pretended_n ? pretended_n : call->n * wfi_width(call)};
}

/* A bundle may have been recorded under other tables, as an earlier release's. Any config gives the same
 * bits. */
static wf_status find_in_any_shape(struct wfi_call *call, struct wfi_key key) {
  const struct wfi_device *device = &call->queue->device;
  if (wfi_find_kernel(device, &key, false, &call->kernel) == WF_OK)
    return WF_OK;
  const wf_config *other =
      call->kernel ? wfi_config_in_place_of(device, &key, purpose_of(call), call->kernel) : NULL;
  if (other &&
      wfi_config_check(other, call->primitive->tunable, wfi_tuning_type(call), &device->limits) == WF_OK) {
    wfi_log(call->queue, "%s: no bundle has the kernel for the table's config, so a bundle's config serves",
            call->name);
    call->config = *other;
    key = reshaped(call, &key);
  }
  return wfi_find_kernel(device, &key, true, &call->kernel);
}

static wf_status pick_kernel(struct wfi_call *call, struct wfi_user_code *code) {
  const struct wfi_device *device = &call->queue->device;
  struct wfi_key key = wfi_key_of(call, device->limits.wave_size);
  WFI_TRY(wfi_types_named_in(wfi_definition(WFI_OP, call->op), &key.named[0]));
  WFI_TRY(wfi_types_named_in(wfi_definition(WFI_LAMBDA, call->lambda), &key.named[1]));
  WFI_TRY(wfi_types_named_in(wfi_definition(WFI_STORE, call->store), &key.named[2]));
  const bool is_users = wfi_user_code_of(&key, code);
  key.allows_fma = call->options.allow_fma && is_users;
  if (device->is_pretended)
    return wfi_record_kernel(device->target, &key, purpose_of(call), &call->kernel);
  const wf_table *table = call->report.table;
  if (table && !table->built_in && (!is_users || call->queue->never_compiles)) {
    const wf_status status = wfi_find_kernel(device, &key, false, &call->kernel);
    if (status != WF_ERROR_COMPILE)
      return status;
    wfi_log(call->queue,
            "%s asks for a kernel that cannot be compiled, so the built-in table answers: %.300s",
            table->name, wf_last_error());
    WFI_TRY(pick_config(call, true));
    key = reshaped(call, &key);
  }
  return call->queue->never_compiles && table && !call->options.config
             ? find_in_any_shape(call, key)
             : wfi_find_kernel(device, &key, true, &call->kernel);
}

wf_status wfi_pick_kernel(struct wfi_call *call, struct wfi_user_code *code) {
  static const int costs[] = {
      [WF_KERNEL_BUILT_IN] = 1, [WF_KERNEL_BUNDLED] = 2, [WF_KERNEL_CACHED] = 3, [WF_KERNEL_COMPILED] = 4};
  WFI_TRY(pick_kernel(call, code));
  if (call->plan && costs[call->kernel->origin] > costs[call->plan->dearest_origin])
    call->plan->dearest_origin = call->kernel->origin;
  return WF_OK;
}

void wfi_list_everyday_combinations(wfi_build_in *add) {
  static const wf_type counts[] = {WF_I8, WF_U8, WF_I32, WF_U32};
  for (wf_type type = WF_I8; type <= WF_F64; ++type)
    for (wf_op op = WF_SUM; op <= WF_MAX; ++op)
      add((struct wfi_everyday_call){type, type, .op = op});
  for (size_t i = 0; i < sizeof counts / sizeof *counts; ++i)
    for (wf_type offsets = WF_I32; offsets <= WF_U64; ++offsets)
      add((struct wfi_everyday_call){counts[i], offsets, .op = WF_SUM});
}

void wfi_list_everyday_sums(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, .op = WF_SUM});
}
