// A tile that one work-item has to itself: the CPU's shape. It is too large for registers, so its items
// stream through them, in loops that a compiler can vectorise.
#pragma once
#include "block_reduce.hpp"
#include "source.hpp"

namespace wf::detail {

// No GPU's work-item may hold this many.
template <class Block> constexpr bool is_serial = Block::size == 1 && Block::items > 256;

// A float minimum may take any order too, but a chain of them is slow, and does not vectorise.
template <class Out, class Op> constexpr bool scans_in_a_row = !is_float<Out> && Op::any_order;

// Wide vectors compile the work a second time, and only floats gain by them.
template <class Out, class Work> WF_DEVICE void with_serial_vectors(Work work) {
  if constexpr (is_float<Out>)
    with_wide_vectors(work);
  else
    work();
}

// Calls use(item), where item(i) reads the tile, and is the identity past its end.
template <class Block, class Out, class Op, class Source, class Use>
WF_DEVICE auto with_items(const Source source, tile tile, Use use) {
  const auto item = [=](u64 i) {
    return convert<accumulator<Out>>(convert<Out>(item_at(source, tile.first + i)));
  };
  if (tile.count == Block::tile_items)
    return use(item);
  return use([=](u64 i) { return i < tile.count ? item(i) : Op::identity(); });
}

template <class Block, class Out, class Op, class Source>
WF_DEVICE accumulator<Out> serial_total(const Source &source, tile tile) {
  return with_items<Block, Out, Op>(source, tile, [](auto item) {
    const Op op{};
    if constexpr (scans_in_a_row<Out, Op>) {
      accumulator<Out> total = Op::identity();
      for (u64 i = 0; i < Block::items; ++i)
        total = op(total, item(i));
      return total;
    } else {
      accumulator<Out> quads[Block::items / 4];
      for (u64 i = 0; i < Block::items / 4; ++i)
        quads[i] = op(op(item(4 * i), item(4 * i + 1)), op(item(4 * i + 2), item(4 * i + 3)));
      return reduce_pairwise<Block::items / 4>(quads, op);
    }
  });
}

} // namespace wf::detail
