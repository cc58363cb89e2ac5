// How an array of rows is shared out. A work-item takes consecutive rows of one column. A team is `across`
// columns by `down` work-items, and takes a chunk of one segment, counted from the segment's start:
//
//   across 3, down 2, and 2 items a work-item        row 0   0 1 2        row 2   3 4 5
//                                                    row 1   0 1 2        row 3   3 4 5
//
// The host sizes teams by the segments' mean length, so that short segments leave few work-items idle. All
// segments' first chunks come before any later ones, which thus wait only for teams that have started.
#pragma once
#include "columns_arguments.h"
#include "segment_check.hpp"
#include "segment_plan.hpp"

namespace wf::detail {

// A work-item's place in its team, and its team's work.
struct column_chunk {
  u64 segment, segment_start, column;
  u64 index, first_row; // of the chunk
  u32 rows, depth;      // `depth` counts down the team
  bool exists, is_last;
};

template <class Block> class column_plan {
  const wfi_column_arguments &arguments;
  u64 count, rows; // of segments; and of one of them, or of all under offsets

public:
  WF_DEVICE explicit column_plan(const wfi_column_arguments &arguments)
      : arguments(arguments), count(up_to(arguments.segments.count, arguments.device_count)),
        rows(up_to(arguments.segments.offsets ? arguments.span.n : arguments.segments.row_items,
                   arguments.span.device_n)) {
    if (u32 bad = 0; has_bad_block(arguments, bad))
      count = good_segments(arguments, u64{bad} * wfi_checked_by_a_block(Block::size),
                            arguments.span.first_tile + block_index() + Block::thread() == 0);
  }

  WF_DEVICE u32 chunk_bits() const { return log2_of<Block::items> + arguments.teams.down_bits; }
  WF_DEVICE bool may_wait() const {
    return arguments.segments.offsets || (rows - (rows > 0)) >> chunk_bits() != 0;
  }

  // Of this launch's blocks, those that have work now that the counts are known.
  WF_DEVICE u32 busy_blocks() const {
    const wfi_launch_span &span = arguments.span;
    if (!span.device_n && !arguments.device_count)
      return span.launch_tiles;
    const u64 blocks = (teams() + arguments.teams.in_block - 1) / arguments.teams.in_block;
    return least(span.launch_tiles, blocks - least(blocks, span.first_tile));
  }

  WF_DEVICE column_chunk chunk_in(u64 block) const {
    const wfi_teams &shape = arguments.teams;
    const u32 line = divided(Block::thread(), shape.across), own_team = line >> shape.down_bits;
    const u64 team = block * shape.in_block + own_team, place = team / shape.strips;
    column_chunk chunk = {};
    chunk.depth = line - (own_team << shape.down_bits);
    chunk.column =
        (team - place * shape.strips) * shape.across.divisor + Block::thread() - line * shape.across.divisor;
    if (own_team >= shape.in_block || team >= teams() || chunk.column >= shape.width)
      return chunk;

    u64 length = rows;
    if (arguments.segments.offsets) {
      const segment_list segments(arguments.segments, count);
      chunk.segment = place;
      if (place >= count) {
        const wfi_cut cut = cut_before(place - count, (rows >> chunk_bits()) + 1, chunk_bits(), segments);
        if (cut.chunk == 0)
          return chunk;
        chunk.segment = cut.segment;
        chunk.index = cut.chunk;
      }
      chunk.segment_start = segments.start(chunk.segment);
      length = segments.start(chunk.segment + 1) - chunk.segment_start;
    } else {
      chunk.index = place / count;
      chunk.segment = place - chunk.index * count;
      chunk.segment_start = chunk.segment * rows;
    }
    const u64 done = chunk.index << chunk_bits();
    chunk.first_row = chunk.segment_start + done;
    chunk.rows = least(length - done, 1U << chunk_bits());
    chunk.is_last = done + chunk.rows == length;
    chunk.exists = true;
    return chunk;
  }

private:
  WF_DEVICE u64 teams() const {
    return wfi_chunk_places(arguments.segments.offsets != nullptr, count, rows, chunk_bits()) *
           arguments.teams.strips;
  }
};

// As start_early, for the one case in which a block's rows lie side by side, and its id says where.
template <class Block, class Source>
WF_DEVICE void start_columns_early(const wfi_column_arguments &arguments, const Source &source) {
  const wfi_launch_span &span = arguments.span;
  const wfi_teams &teams = arguments.teams;
  if (!span.prefetch)
    return;
  if (Block::thread() == 0 && !arguments.segments.offsets && arguments.segments.count == 1 &&
      teams.strips == 1) {
    const u64 rows = teams.in_block * Block::items << teams.down_bits,
              first = (span.first_tile + block_index()) * rows;
    source.prefetch({first * teams.width, static_cast<u32>(least(span.n - first, rows) * teams.width)});
  }
  wait_for_earlier_kernels();
}

// A launch before the chunks'.
template <class Block> WF_DEVICE void check_row_offsets(const wfi_column_arguments &arguments) {
  constexpr u32 checked = wfi_checked_by_a_block(Block::size);
  const u64 block = arguments.span.first_tile + block_index();
  if (check_segments<Block>(arguments, block * checked,
                            least(arguments.segments.count - block * checked, checked), [](u64, u64) {}))
    note_bad_block(arguments, block);
}

} // namespace wf::detail
