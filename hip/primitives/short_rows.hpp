// The reduction of equal rows that a few lanes can load at once. Such a team has a row in its registers, so
// nothing is staged and no block waits.
#pragma once
#include "reduce_chunks.hpp"
#include "whole_segments.hpp"

namespace wf::detail {

template <class Block, class Source>
constexpr bool has_row_teams =
    Block::lanes >= WFI_ROW_TEAM && !Source::maps && !wave_load<Block, Source>.transposes;

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_short_rows(const Arguments &arguments, const Source &source) {
  using Team =
      block<WFI_ROW_TEAM, wave_load<Block, Source>.items, WFI_ROW_TEAM, method::vectorize, method::direct>;
  using io = tile_io<Team, Source, Sink, Op>;
  const u64 row =
      (arguments.span.first_tile + block_index()) * (Block::size / Team::size) + Block::thread() / Team::size;
  if (row >= arguments.segments.count)
    return;
  const u32 items = arguments.segments.row_items;
  const auto total = io::with_values(source, {row * items, items}, Op::identity(), nullptr, [](auto value) {
    return wave_total<Team, typename io::held>(value, Op{});
  });
  if (Team::thread() == 0)
    put_reduction<Sink, Op>(arguments, row, total);
}

} // namespace wf::detail
