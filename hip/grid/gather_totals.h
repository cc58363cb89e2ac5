/* What gather_totals.hpp and the host both know. */
#pragma once
#include "tile/layout.h"

/* How many totals each work-item takes of a group. Wide ones would take too many registers. */
WFI_FOR_BOTH unsigned wfi_totals_per_thread(unsigned block_size, unsigned long long total_bytes) {
  return total_bytes > 16 && block_size > 1 ? 1 : 4;
}
