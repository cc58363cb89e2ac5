/* The table from which wf_generate draws Poisson values; hip/random/poisson_table.hpp has the device's part.
 */
#pragma once
#include <random/arguments.h>
#include <stddef.h>

enum { WFI_POISSON_TABLE_BYTES = (WFI_POISSON_GUIDES + WFI_POISSON_BOUNDS) * sizeof(unsigned) };

/* All but its `words`. */
struct wfi_poisson_table wfi_plan_poisson_table(double mean);
