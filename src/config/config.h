/* Which configs a primitive and a device allow. */
#pragma once
#include "architectures.h"
#include "tunable.h"

static inline bool wfi_config_stands_alone(const wf_config *config) {
  return config->block_size != 0 && config->items_per_thread != 0;
}

/* Gives the methods and the depth of a config that stands alone their defaults. */
void wfi_config_complete(wf_config *config, const struct wfi_tunable *tunable);
/* Gives its zero fields the values of a table's entry. */
void wfi_config_inherit(wf_config *config, const wf_config *entry);

/* `type` is the wider of the call's two. */
wf_status wfi_config_check(const wf_config *config, const struct wfi_tunable *tunable, wf_type type,
                           const struct wfi_limits *limits);
/* Drops the pipeline, and then halves the tile, until the config passes that check. */
void wfi_config_shrink(wf_config *config, const struct wfi_tunable *tunable, wf_type type,
                       const struct wfi_limits *limits);
/* For users' code on items of 8 bytes, which needs registers where a built-in operator needs none. */
void wfi_config_spare_registers(wf_config *config);
wf_config wfi_default_config(const struct wfi_tunable *tunable, wf_type type,
                             const struct wfi_limits *limits);
/* For public functions that take a primitive and a type, which one with an `only_type` ignores. */
wf_status wfi_check_primitive_and_type(wf_primitive primitive, wf_type type);

/* The `shared_bytes` of kernels that load tiles, and of those that store them too. */
uint64_t wfi_bytes_to_load(const wf_config *config, wf_type type, bool is_aligned);
uint64_t wfi_bytes_to_load_and_store(const wf_config *config, wf_type type, bool is_aligned);
uint64_t wfi_tile_bytes(const wf_config *config, wf_type type);
