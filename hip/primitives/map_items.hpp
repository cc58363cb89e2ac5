// Stores the items that a source gives, for a call that reads them more than once.
#pragma once
#include "core/operators.hpp"
#include "grid/tickets.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Arguments>
WF_DEVICE void map_items(const Arguments &arguments) {
  using io = tile_io<Block, Source, Sink, no_op>;
  const Source source(arguments);
  start_early<Block>(arguments.span, 1, source);
  const tile own = tile_at<Block>(arguments.span.first_tile + block_index(), arguments.span.n);
  accumulator<typename Sink::item> values[Block::items];
  io::load(source, own, values, dynamic_shared_memory());
  Block::barrier();
  io::store(Sink(arguments.span.out), own, values, dynamic_shared_memory());
}

} // namespace wf::detail
