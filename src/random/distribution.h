/* Which types and parameters each distribution allows, and how its values are drawn. */
#pragma once
#include <wavefold/random.h>

wf_status wfi_check_distribution(const wf_distribution *distribution, wf_engine_kind engine, wf_type type);

struct wfi_draw {
  int kind;           /* as wfi_draw_name takes it */
  uint64_t low, high; /* of integers */
  uint64_t outputs;   /* that an engine gives for all its values */
};

/* For n values of a distribution that has passed that check. */
struct wfi_draw wfi_plan_draw(const wf_distribution *distribution, wf_type type, uint64_t n);
