/* NVTX is only a header. It loads the library that a profiler names, and otherwise tests one pointer. */
#include "profiler.h"
#include <nvtx3/nvToolsExt.h>

bool wfi_begin_range(const char *name) {
  nvtxRangePushA(name);
  return true;
}

void wfi_end_range(const bool *has_begun) {
  (void)has_begun;
  nvtxRangePop();
}
