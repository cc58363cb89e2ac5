/* comgr is hipRTC's back end. */
#pragma once
#include <stdio.h>
#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif

/* Fails for a target that it does not know. The caller destroys `facts`. */
static inline amd_comgr_status_t wfi_describe_target(const char *target, amd_comgr_metadata_node_t *facts) {
  char isa[128];
  snprintf(isa, sizeof isa, "amdgcn-amd-amdhsa--%s", target);
  return amd_comgr_get_isa_metadata(isa, facts);
}
