#include "tune/space.h"

#include "table/entries.h"
#include <math.h>
#include <string.h>

/* The CPU is fast only with one work-item a block, and that has one way to move its items. */
enum { CPU_FEWEST_ITEMS = 256, CPU_MOST_ITEMS = 8192 };
enum { DEEPEST_PIPELINE = 4 };

/* For a primitive that needs powers of two, the other shapes do not fit. */
static const struct axes default_axes = {.block_size = AXIS(64, 128, 256, 512),
                                         .thread_bytes = AXIS(8, 16, 32, 48, 64, 96, 128, 256),
                                         .method = AXIS(WF_VECTORIZE, WF_WARP_TRANSPOSE),
                                         .size_limit = AXIS(0),
                                         .most_items = 64};
#define AXIS_OF(study, name) \
  ((study)->primitive->axes.name ? (study)->primitive->axes.name : default_axes.name)

static void add_if_it_fits(struct study *study, const char *arch, wf_config config) {
  if (config_fits(arch, study->primitive->id, study->type, &config))
    study_add(study, &config);
}

static void add_limits(struct study *study, const char *arch, wf_config config) {
  add_if_it_fits(study, arch, config);
  for (const uint32_t *limit = AXIS_OF(study, size_limit); *limit; ++limit) {
    config.size_limit = *limit;
    if (*limit < study->sizes[study->size_count - 1])
      add_if_it_fits(study, arch, config);
  }
}

static void add_prefetches(struct study *study, const char *arch, wf_config config) {
  if (has_knob(study->primitive->id, WF_KNOB_PREFETCH)) {
    config.prefetch = WF_ON;
    add_limits(study, arch, config);
    config.prefetch = WF_OFF;
  }
  add_limits(study, arch, config);
}

static void add_pipelines(struct study *study, const char *arch, wf_config config) {
  const wf_primitive id = study->primitive->id;
  const uint32_t deepest = has_knob(id, WF_KNOB_PIPELINE_DEPTH) ? DEEPEST_PIPELINE : 1;
  for (uint32_t depth = 1; depth <= deepest; ++depth) {
    /* Journals spell a depth out beside either knob. */
    config.pipeline_depth = has_knob(id, WF_KNOB_PIPELINE_DEPTH | WF_KNOB_PREFETCH) ? depth : 0;
    add_prefetches(study, arch, config);
  }
}

static void add_methods(struct study *study, const char *arch, wf_config config) {
  const wf_primitive id = study->primitive->id;
  if (!has_knob(id, WF_KNOB_LOAD_METHOD)) {
    add_pipelines(study, arch, config);
    return;
  }
  for (const uint32_t *load = AXIS_OF(study, method); *load; ++load)
    for (const uint32_t *store = AXIS_OF(study, method); *store; ++store) {
      config.load_method = (wf_method)*load;
      config.store_method = (wf_method)*store;
      if (store == load || has_knob(id, WF_KNOB_STORE_METHOD))
        add_pipelines(study, arch, config);
    }
}

static void fill_for_gpu(struct study *study, const char *arch) {
  for (const uint32_t *block = AXIS_OF(study, block_size); *block; ++block)
    for (const uint32_t *bytes = AXIS_OF(study, thread_bytes); *bytes; ++bytes) {
      const wf_config shape =
          shape_config(study->primitive->id, (struct shape){*block, .thread_bytes = *bytes}, study->type);
      if (shape.items_per_thread <= AXIS_OF(study, most_items))
        add_methods(study, arch, shape);
    }
}

static void fill_for_cpu(struct study *study) {
  for (uint32_t items = CPU_FEWEST_ITEMS; items <= CPU_MOST_ITEMS; items *= 2)
    add_if_it_fits(study, "cpu", cpu_config(study->primitive->id, items));
}

void space_fill(struct study *study, const char *arch) {
  if (strcmp(arch, "cpu") == 0)
    fill_for_cpu(study);
  else
    fill_for_gpu(study, arch);
  study->space_count = study->count;
}

wf_config cpu_config(wf_primitive primitive, uint32_t items) {
  const wf_method method = method_for(primitive, WF_DIRECT);
  return *WF_CONFIG(.block_size = 1, .items_per_thread = items, .load_method = method,
                    .store_method = method);
}

wf_config shape_config(wf_primitive primitive, struct shape shape, wf_type type) {
  const wf_method method = method_for(primitive, shape.method ? shape.method : WF_VECTORIZE);
  const uint32_t items = shape.thread_bytes / wf_type_size(type);
  return *WF_CONFIG(.block_size = shape.block_size, .items_per_thread = items ? items : 1,
                    .load_method = method, .store_method = method, .pipeline_depth = shape.pipeline_depth,
                    .prefetch = shape.pipeline_depth > 1 ? WF_ON : WF_SWITCH_DEFAULT);
}

static double pipeline_distance(const wf_config *a, const wf_config *b) {
  if ((a->pipeline_depth > 1) != (b->pipeline_depth > 1))
    return 1.2;
  /* These need no compiler, so they count for little: each new shape comes with its depths. */
  return 0.1 * fabs((double)a->pipeline_depth - b->pipeline_depth) + 0.2 * (a->prefetch != b->prefetch);
}

double space_distance(const wf_config *a, const wf_config *b) {
  const double threads = log2((double)a->block_size / b->block_size);
  const double items = log2((double)a->items_per_thread / b->items_per_thread);
  const bool loads = a->load_method != b->load_method;
  const bool stores = a->store_method != b->store_method;
  const double methods = loads || stores ? 1.05 + 0.1 * (a->load_method != a->store_method) : 0;
  return (fabs(threads) + fabs(items) + fabs(threads + items)) / 2 + methods + pipeline_distance(a, b) +
         0.5 * (a->size_limit != b->size_limit);
}

bool same_kernel(const wf_config *a, const wf_config *b) {
  return a->block_size == b->block_size && a->items_per_thread == b->items_per_thread &&
         a->load_method == b->load_method && a->store_method == b->store_method &&
         (a->pipeline_depth > 1) == (b->pipeline_depth > 1);
}
