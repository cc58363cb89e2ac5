#include "compile_setting.h"

#include "base/error.h"
#include "base/text.h"
#include <stdlib.h>

static struct wfi_span compile_setting(void) {
  const char *value = getenv("WAVEFOLD_COMPILE");
  return wfi_trimmed(value ? value : "");
}

bool wfi_never_compiles(void) { return wfi_spells(compile_setting(), "never"); }

wf_status wfi_check_may_compile(void) {
  const struct wfi_span setting = compile_setting();
  if (wfi_never_compiles())
    return wfi_fail(WF_ERROR_COMPILE, "WAVEFOLD_COMPILE is never");
  if (setting.length > 0 && !wfi_spells(setting, "auto"))
    return wfi_fail(WF_ERROR_CONFIG, "WAVEFOLD_COMPILE is \"%.64s\"; it must be auto or never",
                    setting.start);
  return WF_OK;
}
