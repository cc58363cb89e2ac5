#pragma once
#include "engines.h"

/* Runs the kernel that sets engines up, or moves them on by `skipped` outputs. */
wf_status wfi_set_up(const char *name, wf_queue *queue, wf_engines *engines, struct wfi_outputs skipped,
                     const struct wfi_set_up_arguments *arguments);
