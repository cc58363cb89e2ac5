// Fill and sequence. Tiles start from the aligned address at or before the output, so that all but the first
// and the last are stored in whole packs.
#pragma once
#include "core/pack.hpp"
#include "fill_arguments.h"
#include "grid/tickets.hpp"

namespace wf::detail {

// make(place, units) gives a pack's units. `place` counts from the tile's `first`, which may be negative.
template <class Block, class Unit, class Make>
WF_DEVICE void store_packs(const wfi_fill_arguments &arguments, i64 first, Make make) {
  constexpr int in_pack = WFI_FILL_PACK_BYTES / sizeof(Unit);
  const u64 count = up_to(arguments.span.n, arguments.span.device_n) * arguments.period;
  const u32 tile_units = arguments.packs_per_thread * Block::size * in_pack;
  Unit *out = static_cast<Unit *>(arguments.span.out) + first;
  const auto each_pack = [&](auto store) {
    WF_NO_UNROLL
    for (u32 turn = 0; turn < arguments.packs_per_thread; ++turn) {
      const u32 place = (turn * Block::size + Block::thread()) * in_pack;
      Unit units[in_pack];
      make(place, units);
      store(place, units);
    }
  };
  // Two loops, or a compiler would merge both ways into stores of single units.
  if (first >= 0 && static_cast<i64>(count - first - tile_units) >= 0)
    return each_pack([&](u32 place, const Unit *units) {
      store_once(reinterpret_cast<four_words *>(out) + place / in_pack, pack<Unit, in_pack>::join(units));
    });
  each_pack([&](u32 place, const Unit *units) {
    WF_UNROLL
    for (u32 i = 0; i < in_pack; ++i)
      if (static_cast<u64>(first + place + i) < count)
        out[place + i] = units[i];
  });
}

template <class Block, class Unit, class Arguments> WF_DEVICE void fill(const Arguments &arguments) {
  constexpr u32 in_pack = WFI_FILL_PACK_BYTES / sizeof(Unit), pattern_words = sizeof arguments.pattern / 8;
  start_early<Block>(arguments.span, 0);
  const u64 skew = reinterpret_cast<u64>(arguments.span.out) / sizeof(Unit) % in_pack;
  const u64 first =
      (arguments.span.first_tile + block_index()) * (Block::size * arguments.packs_per_thread * in_pack) -
      skew;
  if (arguments.period == 1) {
    const Unit step = arguments.step, at_first = arguments.first + first * arguments.step;
    return store_packs<Block, Unit>(arguments, first, [&](u32 place, Unit *units) {
      WF_UNROLL
      for (u32 i = 0; i < in_pack; ++i)
        units[i] = at_first + (place + i) * step;
    });
  }

  // A work-item's place in the pattern differs from its neighbours', which suits shared memory.
  WF_SHARED u64 pattern[pattern_words];
  if (Block::thread() == 0) {
    WF_UNROLL
    for (u32 i = 0; i < pattern_words; ++i)
      pattern[i] = arguments.pattern[i];
  }
  Block::barrier();
  const u32 phase = (first + in_pack * arguments.period) % arguments.period;
  store_packs<Block, Unit>(arguments, first, [&](u32 place, Unit *units) {
    const Unit *from = reinterpret_cast<const Unit *>(pattern) + (phase + place) % arguments.period;
    WF_UNROLL
    for (u32 i = 0; i < in_pack; ++i)
      units[i] = from_bytes<Unit>(from + i);
  });
}

} // namespace wf::detail
