// From a tile in memory to its pairwise total, with one block barrier.
#pragma once
#include "block_reduce.hpp"
#include "serial_tile.hpp"
#include "tile_io.hpp"

namespace wf::detail {

template <class Block, class Sink, class Op, class Source, class T = accumulator<typename Sink::item>>
WF_DEVICE T tile_total(const Source &source, tile tile, wave_values<Block, T> &wave_totals) {
  using Out = typename Sink::item;
  using io = tile_io<Block, Source, Sink, Op>;
  T total;
  if constexpr (is_serial<Block>) {
    with_serial_vectors<Out>([&] { total = serial_total<Block, Out, Op>(source, tile); });
  } else {
    total = io::with_values(source, tile, Op::identity(), dynamic_shared_memory(),
                            [](auto value) { return wave_total<Block, typename io::held>(value, Op{}); });
  }
  return block_reduce<Block>(total, Op{}, wave_totals);
}

} // namespace wf::detail
