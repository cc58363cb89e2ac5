/* The spine, which every call that launches goes through, and all that a primitive's file needs of it. */
#pragma once
#include "base/error.h"
#include "check.h"
#include "choose.h"
#include "config/config.h"
#include "launch.h"
#include "log.h"
#include "plan.h"
#include "user/types.h"

wf_status wfi_run(struct wfi_call *call, const wf_options *options);
