#include "table/amd_shapes.h"

#include "cli/values.h"
#include <string.h>

enum {
  WIDTHS = 4,
  ACCESS_BYTES = 16,
  MOST_ITEMS = 32,
  LEAST_TILE_BYTES = 8 << 10, /* each tile of a scan or reduce takes an atomic ticket */
  MOST_TILE_BYTES = 16 << 10, /* so that several blocks share a compute unit's 64 KiB */
};

struct tuned_shape {
  uint32_t block_size, items;
};

/* For integers of 1, 2, 4 and 8 bytes, from device/detail/config/ in the rocPRIM of ROCm 7. It has none
 * for gfx950, which takes gfx942's. */
static const struct tuned_shapes {
  const char *arch, *also;
  struct tuned_shape scan[WIDTHS], reduce[WIDTHS], adjacent_difference[WIDTHS];
} rocprim_shapes[] = {
    {"gfx906", .scan = {{256, 24}, {256, 24}, {256, 15}, {64, 14}},
     .reduce = {{128, 16}, {256, 8}, {256, 4}, {256, 2}},
     .adjacent_difference = {{64, 19}, {64, 7}, {1024, 5}, {128, 2}}},
    {"gfx908", .scan = {{256, 24}, {128, 14}, {256, 14}, {256, 6}},
     .reduce = {{256, 16}, {128, 8}, {256, 4}, {256, 16}},
     .adjacent_difference = {{64, 19}, {64, 7}, {128, 2}, {128, 1}}},
    {"gfx90a", .scan = {{256, 24}, {64, 24}, {128, 10}, {128, 7}},
     .reduce = {{128, 16}, {64, 16}, {128, 8}, {256, 4}},
     .adjacent_difference = {{64, 19}, {64, 17}, {512, 5}, {256, 2}}},
    {"gfx942", "gfx950", .scan = {{256, 24}, {256, 24}, {256, 21}, {256, 15}},
     .reduce = {{256, 16}, {256, 16}, {256, 8}, {256, 2}},
     .adjacent_difference = {{128, 19}, {256, 17}, {64, 29}, {64, 13}}},
    {"gfx1030", .scan = {{256, 24}, {64, 12}, {64, 5}, {256, 4}},
     .reduce = {{256, 8}, {256, 4}, {256, 2}, {256, 1}},
     .adjacent_difference = {{64, 7}, {1024, 5}, {1024, 1}, {1024, 1}}},
    {"gfx1100", .scan = {{256, 24}, {64, 22}, {256, 4}, {256, 16}},
     .reduce = {{128, 16}, {256, 16}, {256, 8}, {256, 4}},
     .adjacent_difference = {{64, 17}, {64, 7}, {1024, 5}, {512, 1}}},
    {"gfx1201", .scan = {{256, 24}, {256, 12}, {256, 6}, {256, 16}},
     .reduce = {{256, 16}, {256, 16}, {256, 16}, {256, 16}},
     .adjacent_difference = {{1024, 3}, {128, 17}, {128, 29}, {128, 1}}},
};

static const struct tuned_shapes *shapes_of(const char *arch) {
  for (const struct tuned_shapes *row = rocprim_shapes; row < rocprim_shapes + COUNT(rocprim_shapes); ++row)
    if (strcmp(row->arch, arch) == 0 || (row->also && strcmp(row->also, arch) == 0))
      return row;
  return NULL;
}

const char *amd_basis(const char *arch) {
  return shapes_of(arch)
             ? "a rule, not a measurement: rocPRIM's tuned shape for integers of the type's width "
               "(gfx942's on gfx950), with items rounded down to a power of two, then resized to "
               "16-byte accesses and a tile of at most 16 KiB, and in scan and reduce at least 8; "
               "the other primitives as in the generic table"
             : NULL;
}

static struct tuned_shape fit(struct tuned_shape tuned, size_t item_bytes, size_t least_tile_bytes) {
  struct tuned_shape shape = {tuned.block_size, ACCESS_BYTES / item_bytes};
  while (shape.items * 2 <= tuned.items)
    shape.items *= 2;
  while (shape.block_size * shape.items * item_bytes < least_tile_bytes)
    *(shape.items < MOST_ITEMS ? &shape.items : &shape.block_size) *= 2;
  while (shape.block_size * shape.items * item_bytes > MOST_TILE_BYTES)
    shape.items /= 2;
  return shape;
}

bool amd_config(const char *arch, const struct primitive *primitive, wf_type type, wf_config *config) {
  const struct tuned_shapes *row = shapes_of(arch);
  if (!row)
    return false;
  const struct tuned_shape *by_width = primitive->id == WF_PRIMITIVE_SCAN     ? row->scan
                                       : primitive->id == WF_PRIMITIVE_REDUCE ? row->reduce
                                       : primitive->id == WF_PRIMITIVE_ADJACENT_DIFFERENCE
                                           ? row->adjacent_difference
                                           : NULL;
  if (!by_width)
    return false;
  const size_t item_bytes = wf_type_size(type);
  const struct tuned_shape shape =
      fit(by_width[__builtin_ctzl(item_bytes)], item_bytes, primitive->combines ? LEAST_TILE_BYTES : 0);
  *config = *WF_CONFIG(.block_size = shape.block_size, .items_per_thread = shape.items,
                       .load_method = WF_VECTORIZE, .store_method = WF_VECTORIZE);
  return true;
}
