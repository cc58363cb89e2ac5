#include "table/rule.h"

#include "table/entries.h"
#include "table/model.h"
#include "tune/space.h"
#include <string.h>

/* Narrow items widen to 32 bits in registers, and a smaller GPU than the rule's may spill sooner. */
enum { MOST_GPU_ITEMS = 32, CPU_ITEMS = 2048 };

static const char gpu_basis[] =
    "a rule, not a measurement: 256 threads (128 in random and segments), 16-byte accesses, and a thread "
    "takes 64 bytes "
    "in select, segments and a scan of up to 16 MiB, 128 in a larger one (three tiles deep), in reduce and "
    "in random, 32 in "
    "adjacent difference, and 8 in parallel_for; halved until it is at most 32 items and fits shared memory";
static const char cpu_basis[] = "a rule, not a measurement: one work-item a block, with 2048 items";

/* A table spells out each switch that the primitive has. */
static void add_whole_entry(wf_table *table, struct entry entry, bool prefetches) {
  if (has_knob(entry.primitive, WF_KNOB_PREFETCH) && !entry.config.prefetch)
    entry.config.prefetch = prefetches ? WF_ON : WF_OFF;
  require(add_entry(table, &entry));
}

static void add_gpu_entries(wf_table *table, const char *arch, const struct primitive *primitive,
                            wf_type type) {
  const struct gpu *gpu = known_gpu(arch);
  struct shape modelled[MAX_SHAPES];
  const bool is_modelled = gpu && model_shapes(gpu, primitive, type, modelled);
  const struct shape *shapes = is_modelled ? modelled : primitive->rule;
  for (const struct shape *shape = shapes; shape < shapes + MAX_SHAPES && shape->block_size; ++shape) {
    struct entry entry = {primitive->id, type,
                          shape->up_to_bytes ? shape->up_to_bytes / wf_type_size(type) : ANY_SIZE,
                          shape_config(primitive->id, *shape, type)};
    while ((!is_modelled && entry.config.items_per_thread > MOST_GPU_ITEMS) ||
           (entry.config.items_per_thread > 1 && !config_fits(arch, primitive->id, type, &entry.config)))
      entry.config.items_per_thread /= 2;
    add_whole_entry(table, entry, gpu && starts_early(gpu));
  }
}

static void add_cpu_entry(wf_table *table, const struct primitive *primitive, wf_type type) {
  add_whole_entry(table, (struct entry){primitive->id, type, ANY_SIZE, cpu_config(primitive->id, CPU_ITEMS)},
                  false);
}

/* The vendor's kernels have been tuned on its GPUs. rocPRIM's order of floats is not ours. */
static void add_vendors_entries(wf_table *table, const char *arch, const struct primitive *primitive) {
  const bool is_amd = strncmp(arch, "gfx", strlen("gfx")) == 0;
  for (wf_type type = WF_I32; type <= (is_amd ? WF_U64 : WF_F64); ++type) {
    struct entry entry = {
        primitive->id, type, primitive->vendors_above, {.struct_size = sizeof entry.config}};
    require(wf_primitive_config(primitive->id, arch, type, &entry.config));
    require(add_entry(table, &entry));
    entry.up_to = ANY_SIZE;
    entry.config.use_vendor = 1;
    require(add_entry(table, &entry));
  }
}

wf_table *table_by_rule(const char *arch) {
  const bool is_cpu = strcmp(arch, "cpu") == 0;
  const struct text modelled = known_gpu(arch) ? model_basis(known_gpu(arch)) : (struct text){{0}};
  const char *basis = is_cpu ? cpu_basis : known_gpu(arch) ? modelled.chars : gpu_basis;
  wf_table *table = NULL;
  if (wf_table_create(arch, false, basis, &table) != WF_OK)
    die_of_usage("--arch is \"%.64s\"; it must be a name such as gfx942, sm_90, cpu or generic", arch);
  for (const struct primitive *each = NULL; (each = next_primitive(each));)
    for (wf_type type = WF_I8; wf_type_name(type); ++type) {
      if (!each->rule[0].block_size || !takes_type(each->id, type))
        continue;
      if (is_cpu)
        add_cpu_entry(table, each, type);
      else
        add_gpu_entries(table, arch, each, type);
    }
  for (const struct primitive *each = NULL; (each = next_primitive(each));)
    if (each->vendors_above && !is_cpu)
      add_vendors_entries(table, arch, each);
  return table;
}
