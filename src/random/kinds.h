/* What the host knows of each kind of engine. */
#pragma once
#include <stdbool.h>
#include <wavefold/random.h>

struct wfi_engine_facts {
  const char *name;     /* for oneMKL's kinds, also the type in device code */
  size_t state_bytes;   /* 0: the vendor's library knows */
  uint64_t absent_seed; /* a word that the seed's list lacks */
  uint32_t jump_cost;   /* a work-item's run may be this many times the config's, to repay its jump */
  bool has_narrow_seed;
};

const struct wfi_engine_facts *wfi_engine_facts(uint64_t kind); /* NULL if unknown */

static inline bool wfi_is_vendor_engine(wf_engine_kind kind) { return kind >= WF_HIPRAND_XORWOW; }

/* The template in device code, for a wf_distribution_kind or WFI_LOPSIDED_BERNOULLI. */
const char *wfi_draw_name(int draw);
