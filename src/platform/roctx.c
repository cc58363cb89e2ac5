/* ROCTx is not linked, since few programs want it. `rocprofv3 --marker-trace` preloads it. */
#include "profiler.h"
#include <dlfcn.h>
#include <stddef.h>

static int (*push)(const char *name);
static int (*pop)(void);

__attribute__((constructor)) static void find_roctx(void) {
  pop = dlsym(RTLD_DEFAULT, "roctxRangePop");
  push = pop ? dlsym(RTLD_DEFAULT, "roctxRangePushA") : NULL;
  (void)dlerror(); /* or the program would find ours */
}

bool wfi_begin_range(const char *name) {
  if (push)
    push(name);
  return push;
}

void wfi_end_range(const bool *has_begun) {
  if (*has_begun)
    pop();
}
