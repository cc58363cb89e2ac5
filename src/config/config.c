#include "config.h"

#include "base/error.h"
#include "config_text.h"
#include "primitives/list.h"
#include "user/types.h"
#include <core/arguments.h>
#include <inttypes.h>

void wfi_config_complete(wf_config *config, wf_primitive primitive) {
  if (wfi_primitive(primitive)->only_type)
    return;
  if (!config->load_method)
    config->load_method = WF_TRANSPOSE;
  if (!config->store_method)
    config->store_method = WF_TRANSPOSE;
  if (wfi_primitive(primitive)->has_pipeline && !config->pipeline_depth)
    config->pipeline_depth = 1;
  /* Unset acts as off. Stored entries for these two may lack it, and must be written back unchanged. */
  if (!config->prefetch && primitive != WF_PRIMITIVE_REDUCE && primitive != WF_PRIMITIVE_ADJACENT_DIFFERENCE)
    config->prefetch = WF_OFF;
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

static uint64_t in_bank_rows(uint64_t bytes) {
  return (bytes + WFI_BANK_ROW_BYTES - 1) / WFI_BANK_ROW_BYTES * WFI_BANK_ROW_BYTES;
}

/* As hip/primitives/short_segments.hpp lays it out: up to two tiles, and for each run a total and a spare
 * item. */
static uint64_t short_segments_bytes(const wf_config *config, wf_type type) {
  const uint64_t items = 2 * (uint64_t)config->block_size * config->items_per_thread;
  const uint64_t length =
      config->items_per_thread < WFI_SEGMENT_RUN ? config->items_per_thread : WFI_SEGMENT_RUN;
  const uint64_t spares = length > 1 ? items / length : 0;
  return in_bank_rows(items / length * wfi_accumulator_size(type)) +
         in_bank_rows((items + spares) * wf_type_size(type));
}

uint64_t wfi_config_shared_bytes(const wf_config *config, wf_primitive primitive, wf_type type) {
  if (wfi_primitive(primitive)->only_type)
    return 0;
  if (wfi_primitive(primitive)->has_segments)
    return short_segments_bytes(config, type);
  const bool loads_in_place = config->load_method == WF_DIRECT || config->load_method == WF_STRIPED;
  const bool stores_in_place =
      config->store_method == config->load_method || !wfi_primitive(primitive)->stores_tiles;
  const bool exchanges =
      primitive == WF_PRIMITIVE_SELECT || (config->block_size > 1 && !(loads_in_place && stores_in_place));
  const uint64_t buffers = config->pipeline_depth > 1 ? config->pipeline_depth : exchanges;
  const uint64_t tile_bytes = (uint64_t)config->block_size * config->items_per_thread * wf_type_size(type);
  return buffers * in_bank_rows(tile_bytes);
}

/* A wave has only as many lanes as divide the block, so an odd block has far more waves, at an item each. */
static uint64_t static_shared_items(const wf_config *config, wf_primitive primitive) {
  const uint32_t waves = config->block_size / (config->block_size & -config->block_size);
  if (primitive == WF_PRIMITIVE_SELECT) /* the one with both odd blocks and a tree of totals */
    return waves - 1 + WFI_STATIC_SHARED_ITEMS;
  return waves > WFI_STATIC_SHARED_ITEMS ? waves : WFI_STATIC_SHARED_ITEMS;
}

static wf_status check_count(const char *field, uint64_t value, uint64_t limit,
                             const struct wfi_primitive *primitive) {
  if (value < 1 || value > limit)
    return wfi_fail(WF_ERROR_CONFIG, "%s is %" PRIu64 "; it must be from 1 to the limit of %" PRIu64, field,
                    value, limit);
  if (primitive->combines && (value & (value - 1)) != 0)
    return wfi_fail(WF_ERROR_CONFIG, "%s is %" PRIu64 "; %s needs a power of two, up to %" PRIu64, field,
                    value, primitive->name, limit);
  return WF_OK;
}

wf_status wfi_config_check(const wf_config *config, wf_primitive primitive, wf_type type,
                           const struct wfi_limits *limits) {
  const struct wfi_primitive *facts = wfi_primitive(primitive);
  WFI_TRY(check_count("block_size", config->block_size, limits->max_block_size, facts));
  WFI_TRY(check_count("items_per_thread", config->items_per_thread,
                      limits->thread_bytes / wfi_accumulator_size(type), facts));
  WFI_TRY(wfi_config_check_words(config));
  if (config->use_vendor > 1)
    return wfi_fail(WF_ERROR_CONFIG, "use_vendor is %" PRIu64 "; it must be 0 or 1", config->use_vendor);
  const uint32_t deepest = facts->has_pipeline ? WFI_MAX_PIPELINE_DEPTH : 1;
  if (config->pipeline_depth > deepest)
    return wfi_fail(WF_ERROR_CONFIG, "pipeline_depth is %" PRIu32 "; the limit for %s is %" PRIu32,
                    config->pipeline_depth, facts->name, deepest);
  if (config->prefetch == WF_ON && facts->only_type)
    return wfi_fail(WF_ERROR_CONFIG, "prefetch is on; for %s it must be off", facts->name);

  const uint64_t shared = wfi_config_shared_bytes(config, primitive, type) +
                          static_shared_items(config, primitive) * wfi_accumulator_size(type);
  if (shared > limits->shared_bytes)
    return wfi_fail(WF_ERROR_CONFIG,
                    "block_size %" PRIu32 " with items_per_thread %" PRIu32 " of %s%s needs %" PRIu64
                    " bytes of shared memory; the limit is %" PRIu32,
                    config->block_size, config->items_per_thread, wf_type_name(type),
                    config->pipeline_depth > 1 ? ", at this pipeline_depth," : "", shared,
                    limits->shared_bytes);
  return WF_OK;
}
