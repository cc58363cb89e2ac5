/* Which types and parameters each distribution allows. */
#pragma once
#include <wavefold/random.h>

wf_status wfi_check_distribution(const wf_distribution *distribution, wf_engine_kind engine, wf_type type);
