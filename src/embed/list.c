/* Which kernels are built in: the everyday calls, under every entry that can answer for a target. */
#include "primitives/list.h"
#include "embed.h"
#include "random/key.h"
#include "user/types.h"
#include <string.h>

struct listing {
  struct embed_kernels *kernels;
  struct embed_tables all;
  const char *target;
  char arch[64];
};

static void add_key(const struct listing *listing, struct wfi_key key) {
  struct embed_kernels *kernels = listing->kernels;
  for (size_t i = 0; i < kernels->count; ++i)
    if (kernels->list[i].target == listing->target && wfi_compare_keys(&kernels->list[i].key, &key) == 0)
      return;
  if (kernels->count == EMBED_MAX_KERNELS)
    embed_stop("too many built-in kernels");
  kernels->list[kernels->count++] = (struct embed_kernel){.key = key, .target = listing->target};
}

/* The entry that answers for the next larger n, after one that served up to `*served`; NULL past the last. */
static const wf_config *next_config(const struct listing *listing, wf_primitive primitive, wf_type type,
                                    uint64_t *served) {
  for (size_t i = 0; *served != UINT64_MAX; ++i) {
    const wf_table *table = wfi_table_serving(listing->all.tables, listing->all.count, listing->arch, i);
    const struct wfi_entry *entry = wfi_table_find(table, primitive, type, *served + 1);
    if (entry) {
      *served = entry->up_to;
      return &entry->config;
    }
  }
  return NULL;
}

static void add_call(const struct listing *listing, wf_primitive primitive, wf_type in, wf_type out,
                     wf_op op) {
  const uint32_t wave_size = wfi_architecture(listing->arch)->limits.wave_size;
  uint64_t served = 0;
  for (const wf_config *config = NULL;
       (config = next_config(listing, primitive, wfi_tuning_type(in, out), &served));)
    add_key(listing, wfi_make_key(primitive, in, out, op, 0, config, wave_size));
}

static void add_random(const struct listing *listing) {
  static const struct wfi_random_kernel everyday[] = {
      {0},
      {WF_PHILOX4X32_10, WF_BITS, WF_U32},
      {WF_PHILOX4X32_10, WF_UNIFORM, WF_F32},
      {WF_PHILOX4X32_10, WF_UNIFORM, WF_F64},
      {WF_PHILOX4X32_10, WF_UNIFORM_53, WF_F64},
      {WF_PHILOX4X32_10, WF_GAUSSIAN, WF_F32},
      {WF_PHILOX4X32_10, WF_GAUSSIAN, WF_F64},
      {WF_MRG32K3A, WF_UNIFORM, WF_F32},
      {WF_MRG32K3A, WF_UNIFORM, WF_F64},
      {WF_MRG32K3A, WF_UNIFORM_53, WF_F64},
  };
  const uint32_t wave_size = wfi_architecture(listing->arch)->limits.wave_size;
  uint64_t served = 0;
  for (const wf_config *config = NULL; (config = next_config(listing, WF_PRIMITIVE_RANDOM, WF_F32, &served));)
    for (size_t i = 0; i < sizeof everyday / sizeof *everyday; ++i)
      add_key(listing, wfi_random_key(everyday[i], config, wave_size));
}

static void add_whole_arrays(const struct listing *listing, wf_primitive primitive) {
  static const wf_type counts[] = {WF_I8, WF_U8, WF_I32, WF_U32};
  const bool combines = wfi_primitive(primitive)->combines;
  for (wf_type type = WF_I8; type <= WF_F64; ++type)
    for (wf_op op = combines ? WF_SUM : WF_SUBTRACT; op <= (combines ? WF_MAX : WF_SUBTRACT); ++op)
      add_call(listing, primitive, type, type, op);
  for (size_t i = 0; combines && i < sizeof counts / sizeof *counts; ++i)
    for (wf_type offsets = WF_I32; offsets <= WF_U64; ++offsets)
      add_call(listing, primitive, counts[i], offsets, WF_SUM);
}

static void add_selections(const struct listing *listing, wf_type type) {
  const uint32_t wave_size = wfi_architecture(listing->arch)->limits.wave_size;
  uint64_t served = 0;
  for (const wf_config *config = NULL; (config = next_config(listing, WF_PRIMITIVE_SELECT, type, &served));)
    for (enum wfi_rule rule = WFI_KEEP_FLAGGED; rule <= WFI_KEEP_UNIQUE; ++rule)
      add_key(listing, wfi_select_key(type, rule, 0, config, wave_size));
}

/* A scan over MPI ranks first reduces, in the tiles of its scan. */
static void add_first_passes(const struct listing *listing, wf_type type) {
  const uint32_t wave_size = wfi_architecture(listing->arch)->limits.wave_size;
  uint64_t served = 0;
  for (const wf_config *config = NULL;
       (config = next_config(listing, WF_PRIMITIVE_SEGMENTED_SCAN, type, &served));)
    add_key(listing, wfi_make_key(WF_PRIMITIVE_SEGMENTED_REDUCE, type, type, WF_SUM, 0, config, wave_size));
}

void embed_list_kernels(struct embed_kernels *kernels, struct embed_tables all, const char *target) {
  struct listing listing = {kernels, all, target, ""};
  snprintf(listing.arch, sizeof listing.arch, "%.*s", (int)strcspn(target, ":"), target);
  for (wf_primitive primitive = WF_PRIMITIVE_SCAN; primitive <= WF_PRIMITIVE_ADJACENT_DIFFERENCE; ++primitive)
    add_whole_arrays(&listing, primitive);
  add_random(&listing);
  for (wf_type type = WF_I32; type <= WF_F64; ++type) {
    add_selections(&listing, type);
    add_call(&listing, WF_PRIMITIVE_SEGMENTED_SCAN, type, type, WF_SUM);
    add_call(&listing, WF_PRIMITIVE_SEGMENTED_REDUCE, type, type, WF_SUM);
    add_first_passes(&listing, type);
  }
}

void embed_print_key(FILE *file, const struct embed_kernel *kernel) {
  int32_t fields[sizeof kernel->key / sizeof(int32_t)];
  memcpy(fields, &kernel->key, sizeof fields);
  fputs("  {{", file);
  for (size_t i = 0; i < sizeof fields / sizeof *fields; ++i)
    fprintf(file, "%d, ", (int)fields[i]);
  fprintf(file, "}, \"%s\", ", kernel->target);
}
