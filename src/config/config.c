#include "config.h"

#include "base/error.h"
#include "base/structs.h"
#include "config_text.h"
#include "user/types.h"
#include <core/arguments.h>
#include <inttypes.h>
#include <tile/layout.h>

_Static_assert(WFI_DIRECT == (int)WF_DIRECT && WFI_WARP_TRANSPOSE == (int)WF_WARP_TRANSPOSE,
               "kernels number the methods alike");

void wfi_config_complete(wf_config *config, const struct wfi_tunable *tunable) {
  if (tunable->knobs & WF_KNOB_LOAD_METHOD && !config->load_method)
    config->load_method = WF_TRANSPOSE;
  if (tunable->knobs & WF_KNOB_LOAD_METHOD && !config->store_method)
    config->store_method = WF_TRANSPOSE;
  if (tunable->knobs & WF_KNOB_PIPELINE_DEPTH && !config->pipeline_depth)
    config->pipeline_depth = 1;
}

void wfi_config_inherit(wf_config *config, const wf_config *entry) {
  const uint64_t use_vendor = config->use_vendor;
  bool any_given = false;
  for (const struct wfi_field *field = wfi_fields; field < wfi_fields + WFI_FIELD_COUNT; ++field) {
    if (wfi_field_get(field, config) == 0)
      wfi_field_set(field, config, wfi_field_get(field, entry));
    else
      any_given = true;
  }
  /* The vendor's kernel would ignore the fields that the caller gave. */
  if (any_given)
    config->use_vendor = use_vendor;
}

uint64_t wfi_tile_bytes(const wf_config *config, wf_type type) {
  return wfi_in_bank_rows((uint64_t)config->block_size * config->items_per_thread * wf_type_size(type));
}

uint64_t wfi_bytes_to_load(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return wfi_transposes(config->block_size, config->load_method) ? wfi_tile_bytes(config, type) : 0;
}

uint64_t wfi_bytes_to_load_and_store(const wf_config *config, wf_type type, bool is_aligned) {
  return wfi_exchanges_tiles(config->block_size, config->load_method, config->store_method, is_aligned)
             ? wfi_tile_bytes(config, type)
             : 0;
}

/* A wave has only as many lanes as divide the block, so an odd block has far more waves, at an item each. */
static uint64_t static_shared_items(const wf_config *config, const struct wfi_tunable *tunable) {
  const uint32_t waves = config->block_size / (config->block_size & -config->block_size);
  if (tunable->has_tree)
    return waves - 1 + WFI_STATIC_SHARED_ITEMS;
  return waves > WFI_STATIC_SHARED_ITEMS ? waves : WFI_STATIC_SHARED_ITEMS;
}

static wf_status check_count(const char *field, uint64_t value, uint64_t limit,
                             const struct wfi_tunable *tunable) {
  if (value < 1 || value > limit)
    return wfi_fail(WF_ERROR_CONFIG, "%s is %" PRIu64 "; it must be from 1 to the limit of %" PRIu64, field,
                    value, limit);
  if (!(tunable->knobs & WF_KNOB_ANY_SHAPE) && (value & (value - 1)) != 0)
    return wfi_fail(WF_ERROR_CONFIG, "%s is %" PRIu64 "; %s needs a power of two, up to %" PRIu64, field,
                    value, tunable->name, limit);
  return WF_OK;
}

wf_status wfi_config_check(const wf_config *config, const struct wfi_tunable *tunable, wf_type type,
                           const struct wfi_limits *limits) {
  WFI_TRY(check_count("block_size", config->block_size, limits->max_block_size, tunable));
  WFI_TRY(check_count("items_per_thread", config->items_per_thread,
                      limits->thread_bytes / wfi_accumulator_size(type), tunable));
  WFI_TRY(wfi_config_check_words(config));
  if (config->use_vendor > 1)
    return wfi_fail(WF_ERROR_CONFIG, "use_vendor is %" PRIu64 "; it must be 0 or 1", config->use_vendor);
  const uint32_t deepest = tunable->knobs & WF_KNOB_PIPELINE_DEPTH ? WFI_MAX_PIPELINE_DEPTH : 1;
  if (config->pipeline_depth > deepest)
    return wfi_fail(WF_ERROR_CONFIG, "pipeline_depth is %" PRIu32 "; the limit for %s is %" PRIu32,
                    config->pipeline_depth, tunable->name, deepest);
  if (config->prefetch == WF_ON && !(tunable->knobs & WF_KNOB_PREFETCH))
    return wfi_fail(WF_ERROR_CONFIG, "prefetch is on; for %s it must be off", tunable->name);

  const uint64_t shared = (tunable->shared_bytes ? tunable->shared_bytes(config, type, false) : 0) +
                          static_shared_items(config, tunable) * wfi_accumulator_size(type);
  if (shared > limits->shared_bytes)
    return wfi_fail(WF_ERROR_CONFIG,
                    "block_size %" PRIu32 " with items_per_thread %" PRIu32 " of %s%s needs %" PRIu64
                    " bytes of shared memory; the limit is %" PRIu32,
                    config->block_size, config->items_per_thread, wf_type_name(type),
                    config->pipeline_depth > 1 ? ", at this pipeline_depth," : "", shared,
                    limits->shared_bytes);
  return WF_OK;
}

void wfi_config_shrink(wf_config *config, const struct wfi_tunable *tunable, wf_type type,
                       const struct wfi_limits *limits) {
  while (config->items_per_thread > limits->thread_bytes / wfi_accumulator_size(type))
    config->items_per_thread /= 2;
  while (config->block_size > 1 && wfi_config_check(config, tunable, type, limits) != WF_OK) {
    if (config->pipeline_depth > 1)
      config->pipeline_depth = 1;
    else
      config->block_size /= 2;
  }
}

wf_config wfi_default_config(const struct wfi_tunable *tunable, wf_type type,
                             const struct wfi_limits *limits) {
  const wf_method method = !(tunable->knobs & WF_KNOB_LOAD_METHOD) ? WF_METHOD_DEFAULT
                           : limits->serial_items                  ? WF_DIRECT
                                                                   : WF_VECTORIZE;
  wf_config config = {sizeof config, limits->serial_items ? 1 : tunable->block_size,
                      limits->serial_items ? limits->serial_items
                                           : tunable->thread_bytes / wfi_accumulator_size(type),
                      .load_method = method, .store_method = method};
  if (limits->serial_items && tunable->serial_bytes)
    config.items_per_thread = tunable->serial_bytes / wfi_accumulator_size(type);
  wfi_config_complete(&config, tunable);
  wfi_config_shrink(&config, tunable, type, limits);
  return config;
}

wf_status wfi_check_primitive_and_type(wf_primitive primitive, wf_type type) {
  WFI_TRY(wfi_check_primitive(primitive));
  return wfi_tunable(primitive)->only_type ? WF_OK : wfi_check_type("type", type);
}

void wfi_config_spare_registers(wf_config *config) {
  enum { MOST_ITEMS = 32, LARGE_BLOCK = 256 };
  for (; config->block_size > 1 && config->items_per_thread > MOST_ITEMS; config->items_per_thread /= 2)
    config->block_size *= config->block_size < LARGE_BLOCK ? 2 : 1;
}
