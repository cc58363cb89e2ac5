#include "kinds.h"

#include <random/arguments.h>

static const struct wfi_engine_facts engines[] = {
    [WF_PHILOX4X32_10] = {"philox4x32_10", 32, .jump_cost = 1},
    [WF_MRG32K3A] = {"mrg32k3a", 24, .jump_cost = 16, .absent_seed = 1, .has_narrow_seed = true},
    [WF_MCG31M1] = {"mcg31m1", 4, .jump_cost = 4, .absent_seed = 1, .has_narrow_seed = true},
    [WF_MCG59] = {"mcg59", 8, .jump_cost = 4, .absent_seed = 1},
    [WF_HIPRAND_XORWOW] = {"hiprand_xorwow", .jump_cost = 64},
    [WF_HIPRAND_PHILOX4X32_10] = {"hiprand_philox4x32_10", .jump_cost = 4},
    [WF_HIPRAND_MRG32K3A] = {"hiprand_mrg32k3a", .jump_cost = 64},
};

#define DRAW "draw_"
static const char *const draws[] = {NULL,
                                    DRAW "bits",
                                    DRAW "uniform",
                                    DRAW "bernoulli",
                                    DRAW "gaussian",
                                    DRAW "lognormal",
                                    DRAW "exponential",
                                    DRAW "poisson",
                                    DRAW "uniform_53",
                                    DRAW "integers"};

const struct wfi_engine_facts *wfi_engine_facts(uint64_t kind) {
  return kind < sizeof engines / sizeof *engines && engines[kind].name ? &engines[kind] : NULL;
}

const char *wf_engine_name(wf_engine_kind kind) { return wfi_engine_facts(kind) ? engines[kind].name : NULL; }

const char *wfi_draw_name(int draw) {
  return draw == WFI_LOPSIDED_BERNOULLI ? DRAW "lopsided_bernoulli" : draws[draw];
}

const char *wf_distribution_name(wf_distribution_kind kind) {
  return kind > 0 && (size_t)kind < sizeof draws / sizeof *draws ? draws[kind] + sizeof DRAW - 1 : NULL;
}
