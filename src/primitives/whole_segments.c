#include "whole_segments.h"

/* An owner, which is a wave or a block, takes its items a load at a time. These come from an H100. */
enum {
  WAVES_A_UNIT = 32,     /* that run at once, so that this many owners cost no more than one */
  ITEMS_AN_OWNER = 320,  /* past those, it costs what staging this many items does, */
  BYTES_AN_OWNER = 1536, /* or this many bytes */
  LOADS_BY_WAVE = 3,     /* past these a block is the better owner, even of many segments */
  LOADS_TO_SHARE = 8,    /* take as long as it does to gather a segment's chunks */
  MOST_LOADS = 16,       /* of a block, which may be the last to start */
  TILES_A_UNIT = 8       /* that make a call's end even */
};

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }
static unsigned bits_to_reach(uint64_t items) { return 64 - (unsigned)__builtin_clzll(items - 1); }

bool wfi_plan_whole_segments(struct wfi_call *call, struct wfi_whole_segments *whole) {
  const struct wfi_device *device = &call->queue->device;
  const uint64_t count = ((const wf_segments *)call->details)->count;
  const uint64_t units = device->info.compute_units;
  const uint64_t lanes = least(call->config.block_size, device->limits.wave_size);
  const uint64_t waves = call->config.block_size / lanes;
  const unsigned item_bytes = (unsigned)wf_type_size(call->type);
  const uint64_t affordable =
      units * WAVES_A_UNIT + most(call->n / ITEMS_AN_OWNER, call->n * item_bytes / BYTES_AN_OWNER);
  *whole = (struct wfi_whole_segments){0};
  if (lanes == 1 || count == 0 || call->n == 0 || count > affordable)
    return false;

  const struct wfi_wave_load load =
      wfi_load_by_wave(call->config.items_per_thread, item_bytes, call->options.map != NULL);
  const uint64_t wave_items = lanes * load.items;
  const uint64_t shared_bytes = (load.transposes ? waves * wfi_in_bank_rows(wave_items * item_bytes) : 0) +
                                waves * lanes * wfi_accumulator_size(call->out_type);
  if (shared_bytes > most(call->shared_bytes, device->limits.shared_bytes / 2))
    return false;

  const uint64_t mean = call->n / count;
  whole->by_waves = mean <= (count <= units * WAVES_A_UNIT * LOADS_BY_WAVE ? 1 : LOADS_BY_WAVE) * wave_items;
  const uint64_t owners_a_block = whole->by_waves ? waves : 1;
  const uint64_t at_once = waves * wave_items / owners_a_block;
  const uint64_t fair_share = call->n / (units * owners_a_block);
  const uint64_t longest = (whole->by_waves ? lanes : least(lanes, MOST_LOADS)) * at_once;
  whole->owned_items = 1U << bits_to_reach(least(most(fair_share, LOADS_TO_SHARE * at_once), longest));
  whole->owning_blocks = (count - 1) / owners_a_block + 1;

  /* Where long segments are rare, the fewer tiles the better. */
  const uint64_t even_tile = most(fair_share / TILES_A_UNIT, waves * wave_items);
  const uint64_t widest =
      least(whole->owned_items, waves * lanes * wave_items / 2); /* a block may take two */
  whole->tile_bits = bits_to_reach(4 * mean <= whole->owned_items ? widest : least(even_tile, widest));
  call->shared_bytes = (uint32_t)shared_bytes;
  call->tile_items = UINT64_C(1) << whole->tile_bits;
  call->tiles = ((call->n - 1) >> whole->tile_bits) + 1;
  return true;
}

/* Rows that leave most of a team's registers empty are better staged. */
bool wfi_has_short_rows(const struct wfi_call *call) {
  const wf_segments *segments = call->details;
  const struct wfi_wave_load load =
      wfi_load_by_wave(call->config.items_per_thread, (unsigned)wf_type_size(call->type), false);
  if (segments->offsets || segments->count == 0 || call->options.map || load.transposes ||
      least(call->config.block_size, call->queue->device.limits.wave_size) < WFI_ROW_TEAM)
    return false;
  const uint64_t row = call->n / segments->count, room = (uint64_t)WFI_ROW_TEAM * load.items;
  return row <= room && 4 * row >= room;
}
