/* options.init, as the kernels take it. */
#pragma once
#include <core/arguments.h>
#include <wavefold/primitives.h>

wf_status wfi_read_init(const wf_options *options, wf_type out_type, wf_op op, struct wfi_init *init);
