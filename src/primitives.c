#include "primitives.h"

static const struct wfi_primitive primitives[] = {
    [WF_PRIMITIVE_SCAN] = {"scan", .combines = true, .stores_tiles = true, .has_pipeline = true,
                           .has_total = true},
    [WF_PRIMITIVE_REDUCE] = {"reduce", .combines = true},
    [WF_PRIMITIVE_ADJACENT_DIFFERENCE] = {"adjacent_difference", .stores_tiles = true},
    [WF_PRIMITIVE_PARALLEL_FOR] = {"parallel_for", .only_type = WF_F32},
    [WF_PRIMITIVE_RANDOM] = {"random", .only_type = WF_F32},
};

const struct wfi_primitive *wfi_primitive(wf_primitive primitive) {
  return primitive >= 1 && (int)primitive <= WFI_LAST_PRIMITIVE ? &primitives[primitive] : NULL;
}

const char *wf_primitive_name(wf_primitive primitive) {
  return wfi_primitive(primitive) ? primitives[primitive].name : NULL;
}
