/* Which configs a primitive and a device allow. */
#pragma once
#include "architectures.h"
#include <stdbool.h>
#include <wavefold/config.h>

static inline bool wfi_config_stands_alone(const wf_config *config) {
  return config->block_size != 0 && config->items_per_thread != 0;
}

/* Gives the zero fields of a config that stands alone their defaults. */
void wfi_config_complete(wf_config *config, wf_primitive primitive);
/* Gives them the values of a table's entry. */
void wfi_config_inherit(wf_config *config, const wf_config *entry);

/* `type` is the wider of the call's two. */
wf_status wfi_config_check(const wf_config *config, wf_primitive primitive, wf_type type,
                           const struct wfi_limits *limits);
/* The dynamic shared memory that a block needs. */
uint64_t wfi_config_shared_bytes(const wf_config *config, wf_primitive primitive, wf_type type);
