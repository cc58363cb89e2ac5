/* What tells one call of a program from another, in every run of it. */
#pragma once
#include "primitive.h"

#define WFI_PLACE_MARK "\n#line " /* starts a line of users' text that says where it stands in a file */

/* A hash of a checked call's primitive, types, operator and lambdas, and of nothing that its size or its
 * values decide. Tables store it, so a change here makes every program lose its tuning. */
uint64_t wfi_code_of(const struct wfi_call *call);
