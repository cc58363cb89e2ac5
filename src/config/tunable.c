/* What programs can ask of a primitive. */
#include "tunable.h"

#include "base/error.h"
#include "base/structs.h"

const char *wf_primitive_name(wf_primitive primitive) {
  return wfi_tunable(primitive) ? wfi_tunable(primitive)->name : NULL;
}

wf_status wfi_check_primitive(wf_primitive primitive) {
  if (!wfi_tunable(primitive))
    return wfi_fail(WF_ERROR_ARGUMENT, "primitive %d is unknown; use one of the WF_PRIMITIVE_ values",
                    (int)primitive);
  return WF_OK;
}

wf_status wf_primitive_describe(wf_primitive primitive, wf_primitive_info *info) {
  WFI_REQUIRE(info);
  WFI_TRY(wfi_blame(__func__, wfi_check_primitive(primitive)));
  const wf_primitive_info ours = {sizeof ours, wfi_tunable(primitive)->knobs,
                                  wfi_tunable(primitive)->only_type};
  return wfi_blame(__func__, wfi_struct_out("wf_primitive_info", info, &ours, sizeof ours));
}
