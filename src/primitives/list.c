#include "list.h"

static const struct wfi_primitive primitives[] = {
    [WF_PRIMITIVE_SCAN] = {"scan", "wfi_scan_arguments", .combines = true, .stores_tiles = true,
                           .has_pipeline = true, .has_total = true},
    [WF_PRIMITIVE_REDUCE] = {"reduce", "wfi_reduce_arguments", .combines = true},
    [WF_PRIMITIVE_ADJACENT_DIFFERENCE] = {"adjacent_difference", "wfi_adjacent_difference_arguments",
                                          .stores_tiles = true},
    [WF_PRIMITIVE_PARALLEL_FOR] = {"parallel_for", .only_type = WF_F32},
    [WF_PRIMITIVE_RANDOM] = {"random", .only_type = WF_F32},
    [WF_PRIMITIVE_SELECT] = {"select", "wfi_select_arguments"},
    [WF_PRIMITIVE_SEGMENTED_SCAN] = {"segmented_scan", "wfi_segmented_arguments", .combines = true,
                                     .stores_tiles = true, .has_segments = true},
    [WF_PRIMITIVE_SEGMENTED_REDUCE] = {"segmented_reduce", "wfi_segmented_arguments", .combines = true,
                                       .has_segments = true},
};

const struct wfi_primitive *wfi_primitive(wf_primitive primitive) {
  return primitive >= 1 && (int)primitive <= WFI_LAST_PRIMITIVE ? &primitives[primitive] : NULL;
}

const char *wf_primitive_name(wf_primitive primitive) {
  return wfi_primitive(primitive) ? primitives[primitive].name : NULL;
}
