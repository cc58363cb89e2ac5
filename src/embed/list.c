/* Which kernels are built in: each primitive's everyday calls, under every entry that can answer for a
 * target. */
#include "call/choose.h"
#include "embed.h"
#include "runtime/clear.h"
#include <stdlib.h>
#include <string.h>

/* Where a descriptor's calls go. */
static struct {
  struct embed_kernels *kernels;
  const char *target;
  struct wfi_table_stack tables;
  const struct wfi_primitive *primitive;
} listing;

static void add_kernel(struct embed_kernel kernel) {
  struct embed_kernels *kernels = listing.kernels;
  wfi_kernel_name(&kernel.key, kernel.name);
  for (size_t i = 0; i < kernels->count; ++i)
    if (kernels->list[i].target == kernel.target && strcmp(kernels->list[i].name, kernel.name) == 0) {
      kernels->list[i].is_for_large |= kernel.is_for_large;
      return;
    }
  kernels->list = realloc(kernels->list, (kernels->count + 1) * sizeof kernel);
  if (!kernels->list)
    embed_stop("out of memory");
  kernels->list[kernels->count++] = kernel;
}

static void add_call(struct wfi_everyday_call everyday) {
  struct wfi_call call = {everyday.step ? everyday.step : listing.primitive,
                          .type = everyday.type,
                          .op = everyday.op,
                          .variant = everyday.variant,
                          .details = (void *)everyday.details,
                          .options.width = everyday.width,
                          .out_type = everyday.out_type};
#ifdef WFI_FEW_BUILT_INS
  static struct wfi_call last;
  if (call.primitive == last.primitive && call.variant == last.variant)
    return;
  last = call;
#endif
  const wf_table *table = NULL;
  for (struct wfi_entry entry = {0}; entry.up_to != UINT64_MAX;) {
    call.n = entry.up_to + 1;
    entry = wfi_entry_for(&call, &listing.tables, false, &table);
    call.config = entry.config;
    add_kernel((struct embed_kernel){wfi_key_of(&call, listing.tables.limits->wave_size),
                                     .primitive = call.primitive, .call = everyday, .target = listing.target,
                                     .config = entry.config, .is_for_large = entry.up_to == UINT64_MAX});
  }
}

/* It belongs to no primitive, and has no knobs. */
static void add_clearing_kernel(void) {
  static const struct wfi_tunable fixed;
  static const struct wfi_primitive none = {.tunable = &fixed};
  add_kernel((struct embed_kernel){wfi_clearing_kernel, .primitive = &none, .target = listing.target});
}

void embed_list_kernels(struct embed_kernels *kernels, struct embed_tables all, const char *target) {
  static struct wfi_limits limits;
  limits = embed_limits(target);
  static wf_table *serving[3]; /* its own, its family's and the generic one */
  size_t count = 0;
  for (const wf_table *table = NULL; (table = wfi_table_serving(all.tables, all.count, target, count));) {
    serving[count] = (wf_table *)table;
    serving[count++]->built_in = true;
  }
  listing.kernels = kernels;
  listing.target = target;
  listing.tables = (struct wfi_table_stack){serving, count, .limits = &limits};
  for (size_t i = 0; i < count; ++i)
    if (wfi_table_check_fit(serving[i], &limits) != WF_OK)
      embed_stop(wf_last_error());
  for (const struct wfi_primitive *const *each = wfi_primitives; (listing.primitive = *each); ++each)
    if (listing.primitive->list_built_ins)
      listing.primitive->list_built_ins(add_call);
  if (strncmp(target, "gfx", strlen("gfx")) == 0)
    add_clearing_kernel();
}
