/* A checked call, as the command that watches the program sees it. */
#pragma once
#include "primitive.h"
#include "watch_messages.h"

void wfi_describe_call(const struct wfi_call *call, struct wfi_notice *notice);
void wfi_describe_tuning(const struct wfi_call *call,
                         struct wfi_notice *notice); /* so that it takes a trial */
