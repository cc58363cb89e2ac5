#include "table/amd_shapes.h"

#include <string.h>

enum {
  ACCESS_BYTES = 16,
  MOST_ITEMS = 32,
  LEAST_TILE_BYTES = 8 << 10, /* each tile of a scan or reduce takes an atomic ticket */
  MOST_TILE_BYTES = 16 << 10, /* so that several blocks share a compute unit's 64 KiB */
};

static const struct tuned_shape *shapes_of(const char *arch, const struct primitive *primitive) {
  const char *tuned_on = strcmp(arch, "gfx950") == 0 ? "gfx942" : arch; /* rocPRIM has none for gfx950 */
  for (const struct rocprim_shapes *row = primitive->rocprim_shapes; row && row->arch; ++row)
    if (strcmp(row->arch, tuned_on) == 0)
      return row->by_width;
  return NULL;
}

const char *amd_basis(const char *arch) {
  const struct primitive *tuned = next_primitive(NULL);
  while (tuned && !shapes_of(arch, tuned))
    tuned = next_primitive(tuned);
  return tuned ? "a rule, not a measurement: rocPRIM's tuned shape for integers of the type's width "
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
  const struct tuned_shape *by_width = shapes_of(arch, primitive);
  if (!by_width)
    return false;
  const size_t item_bytes = wf_type_size(type);
  const struct tuned_shape shape =
      fit(by_width[__builtin_ctzl(item_bytes)], item_bytes, primitive->combines ? LEAST_TILE_BYTES : 0);
  *config = *WF_CONFIG(.block_size = shape.block_size, .items_per_thread = shape.items,
                       .load_method = WF_VECTORIZE, .store_method = WF_VECTORIZE);
  return true;
}
