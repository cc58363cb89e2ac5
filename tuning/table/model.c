#include "table/model.h"

#include <math.h>
#include <string.h>

/* A unit is what blocks share: a compute unit, RDNA's work-group processor, or NVIDIA's multiprocessor. */
struct gpu {
  const char *arch, *product;
  unsigned units, shared_kib, register_kib; /* the last two of a unit */
  unsigned gb_per_s, latency_ns;
  bool starts_early;
};

enum { USUAL_LATENCY = 500 }; /* assumed, where we know of no published figure */

static const struct gpu gpus[] = {
    {"gfx906", "MI50", 60, 64, 256, 1024, USUAL_LATENCY, false},
    {"gfx908", "MI100", 120, 64, 256, 1229, USUAL_LATENCY, false},
    {"gfx90a", "die of an MI250X", 110, 64, 512, 1638, USUAL_LATENCY, false},
    {"gfx942", "MI300X", 304, 64, 512, 5300, 420, false},
    {"gfx950", "MI355X", 256, 160, 512, 8000, USUAL_LATENCY, false},
    {"gfx1030", "RX 6900 XT", 40, 128, 512, 512, USUAL_LATENCY, false},
    {"gfx1100", "RX 7900 XTX", 48, 128, 768, 960, USUAL_LATENCY, false},
    {"gfx1201", "RX 9070 XT", 32, 128, 768, 640, USUAL_LATENCY, false},
    {"sm_90", "H100", 132, 228, 256, 3350, USUAL_LATENCY, true},
};

enum { LEAST_BLOCK = 128, MOST_BLOCK = 512, PIPELINE_DEPTH = 3, PIPELINES_A_UNIT = 2, SMALL_TILE_SHARE = 4 };
enum { ACCESS_BYTES = 16, BRIEF_THREAD_BYTES = 128, LONE_TILE_BYTES = 32 << 10 };

const struct gpu *known_gpu(const char *arch) {
  for (size_t i = 0; i < COUNT(gpus); ++i)
    if (strcmp(arch, gpus[i].arch) == 0)
      return &gpus[i];
  return NULL;
}

bool starts_early(const struct gpu *gpu) { return gpu->starts_early; }

struct text model_basis(const struct gpu *gpu) {
  return text_of(
      "a model, not a measurement: Little's law for one %s, with %u units, each with %u KiB of shared memory "
      "and %u KiB of registers, %u GB/s, and %u ns to memory",
      gpu->product, gpu->units, gpu->shared_kib, gpu->register_kib, gpu->gb_per_s, gpu->latency_ns);
}

static uint32_t tile_bytes(const struct gpu *gpu, const struct pace *pace) {
  const double in_flight = (double)gpu->gb_per_s * gpu->latency_ns / gpu->units;
  const double wanted = fmax(exp2(round(log2(in_flight * pace->lives / pace->tiles))),
                             fmax(pace->least_tile_bytes, LEAST_BLOCK * ACCESS_BYTES));
  /* Indices and partial results take the other half of the registers, and the last quarter of shared memory.
   */
  const double room = fmin(gpu->register_kib / 2.0, pace->stages ? gpu->shared_kib * 0.75 : INFINITY) * KIB;
  return (uint32_t)fmin(wanted, exp2(floor(log2(room / pace->tiles))));
}

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static struct shape shape_for(const struct pace *pace, wf_type type, uint32_t tile, uint64_t up_to_bytes) {
  const uint32_t block =
      tile / pace->thread_bytes < LEAST_BLOCK ? LEAST_BLOCK : least(tile / pace->thread_bytes, MOST_BLOCK);
  return (struct shape){block, least(tile / block, pace->most_items * (uint32_t)wf_type_size(type)),
                        .up_to_bytes = up_to_bytes};
}

bool model_shapes(const struct gpu *gpu, const struct primitive *primitive, wf_type type,
                  struct shape shapes[MAX_SHAPES]) {
  const struct pace *pace = &primitive->pace;
  if (pace->lives == 0)
    return false;
  const uint32_t tile = tile_bytes(gpu, pace);
  const uint32_t small = (uint32_t)fmax((double)tile / SMALL_TILE_SHARE, LEAST_BLOCK * ACCESS_BYTES);
  /* A small array takes as long as one work-item does, so there each has less. */
  struct pace brief = *pace;
  brief.thread_bytes = least(pace->thread_bytes, BRIEF_THREAD_BYTES);
  struct shape *next = memset(shapes, 0, MAX_SHAPES * sizeof *shapes);
  if (pace->least_tile_bytes) { /* one tile hands nothing over */
    *next = shape_for(&brief, type, least(tile, LONE_TILE_BYTES), 0);
    next->up_to_bytes = (uint64_t)next->block_size * next->thread_bytes;
    ++next;
  } else {
    brief.most_items /= 2;
    /* Where even small tiles would leave a unit fewer than it can run at once. */
    const struct shape tiny = shape_for(&brief, type, small / 2, (uint64_t)gpu->units * pace->tiles * small);
    if (pace->small_tiles > pace->tiles && tiny.thread_bytes >= ACCESS_BYTES &&
        tiny.thread_bytes < shape_for(&brief, type, small, 0).thread_bytes)
      *next++ = tiny;
  }
  if (pace->small_tiles) /* which reach every unit sooner */
    *next++ = shape_for(&brief, type, small, (uint64_t)gpu->units * pace->small_tiles * small);
  *next = shape_for(pace, type, tile, 0);
  /* A pipeline pays once each of its blocks has a few rounds to do. */
  if (has_knob(primitive->id, WF_KNOB_PIPELINE_DEPTH) &&
      PIPELINES_A_UNIT * PIPELINE_DEPTH * tile < gpu->shared_kib * KIB) {
    next[1] = *next;
    next[1].pipeline_depth = PIPELINE_DEPTH;
    next[1].method = WF_WARP_TRANSPOSE; /* its tiles are in shared memory anyway */
    next->up_to_bytes = (uint64_t)gpu->units * pace->tiles * tile;
  }
  return true;
}
