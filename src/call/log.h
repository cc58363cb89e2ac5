/* What a call did, for the log and for tuners. */
#pragma once
#include "primitive.h"

void wfi_report_call(struct wfi_call *call);
