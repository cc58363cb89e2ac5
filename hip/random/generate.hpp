// wf_generate. A work-item jumps once, to the start of its run, and draws the run's values in order. They
// pass through shared memory a row at a time, so that neighbouring lanes store neighbouring bytes.
#pragma once
#include "arguments.h"
#include "core/types.hpp"
#include "draw.hpp"
#include "grid/tagged_slots.hpp"
#include "jump.hpp"
#include "poisson_table.hpp"
#include "tile/block.hpp"

namespace wf::detail {

// A work-item's values on their way out. The 16 bytes after them also keep rows apart in the banks.
template <class Block> struct alignas(16) staged_row {
  static constexpr int bytes = WFI_ROW_BYTES / (Block::size <= 256   ? 1
                                                : Block::size <= 512 ? 2
                                                                     : 4); // 48 KiB a block
  u8 values[bytes];
  struct alignas(16) place {
    u64 offset; // in the output, in bytes
    u32 count, unused;
  } bound_for;
};

// N values at a time. `rows` are the wave's.
template <class Block, class T, int N> WF_DEVICE void store_rows(const staged_row<Block> *rows, void *out) {
  using Word = typename pack<T, N>::Word;
  constexpr u32 packs = staged_row<Block>::bytes / sizeof(Word); // of a row
  constexpr u32 across = packs < Block::lanes ? packs : Block::lanes, down = Block::lanes / across;
  const u32 lane = Block::wave::lane();
  const auto store_share = [&](const staged_row<Block> &row) {
    const auto place =
        bit_cast<typename staged_row<Block>::place>(*reinterpret_cast<const four_words *>(&row.bound_for));
    WF_UNROLL
    for (u32 first = 0; first < packs; first += across) {
      const u32 column = first + lane % across;
      const Word word = reinterpret_cast<const Word *>(row.values)[column];
      if (column * N + N <= place.count)
        store_once(reinterpret_cast<Word *>(static_cast<u8 *>(out) + column * sizeof(Word) + place.offset),
                   word);
    }
  };
  rows += lane / across;
  if constexpr (N > 1) {
    WF_UNROLL
    for (u32 row = 0; row < Block::lanes; row += down)
      store_share(rows[row]);
  } else {
    for (u32 row = 0; row < Block::lanes; row += down)
      store_share(rows[row]);
  }
}

struct run {
  u64 engine, start; // of its first value, among the engine's
  u32 count;         // 0 for a work-item that has none
};

template <class Block> WF_DEVICE run own_run(const wfi_generate_arguments &arguments) {
  const u64 index = (arguments.span.first_tile + block_index()) * arguments.runs_per_tile + Block::thread();
  const u64 engine = arguments.engines == 1 ? 0 : index / arguments.runs_per_engine;
  const u64 start = (index - engine * arguments.runs_per_engine) * arguments.run_values;
  if (Block::thread() >= arguments.runs_per_tile || engine >= arguments.engines || start >= arguments.span.n)
    return {0, 0, 0};
  const u64 left = arguments.span.n - start;
  return {engine, start, left < arguments.run_values ? static_cast<u32>(left) : arguments.run_values};
}

template <class Block> WF_DEVICE staged_row<Block> *rows_of_wave() {
  WF_SHARED shared_array<staged_row<Block>, Block::size> rows;
  return &rows[Block::wave_index() * Block::lanes];
}

template <class Block, bool Unrolled, class Engine, class Draw, class T>
WF_DEVICE void fill_row(Engine &engine, const Draw &draw, T *row, u32 count) {
  // With one lane, the row is the output itself, which has no alignment and no room to spare.
  constexpr int per_store = Block::lanes > 1 ? pack_items<sizeof(T), 4> : 1,
                row_values = staged_row<Block>::bytes / sizeof(T);
  constexpr int batch = row_values < 16 ? row_values : 16;
  // One ragged row keeps the whole wave from batches, or it would take the time of both ways.
  if constexpr (Block::lanes > 1 && same<Engine, philox4x32_10> && is_brief<Draw>)
    if (!Block::wave::vote(count % 4 != 0) && count > 4 &&
        draw_batches<per_store, batch>(engine, draw, row, count))
      return;
  draw_values<per_store, Unrolled>(engine, draw, row, count);
}

// `fill` is (T *row, u32 count), and gives the run's next values.
template <class Block, class Draw, class Fill>
WF_DEVICE void store_run(const wfi_generate_arguments &arguments, run run, Fill fill) {
  using T = typename Draw::value;
  T *const out = static_cast<T *>(arguments.span.out);
  u64 position = run.engine * arguments.span.n + run.start;
  if constexpr (Block::lanes == 1) {
    fill(out + position, run.count);
  } else {
    constexpr u32 row_values = staged_row<Block>::bytes / sizeof(T), per_pack = 16 / sizeof(T);
    staged_row<Block> *rows = rows_of_wave<Block>(), &own = rows[Block::wave::lane()];
    T *staged = reinterpret_cast<T *>(own.values);
    // In a long run a short first row brings the rest into line. Otherwise the cache would have to hold a
    // half-written line for every work-item of the device. A lone engine's runs share their skew, so there
    // it also repays fewer rows. No row may end inside a pair.
    constexpr u32 unit = Draw::in_pairs ? 2 : 1;
    const u32 skew = reinterpret_cast<u64>(out + position) % staged_row<Block>::bytes;
    u32 most = row_values;
    if (run.count > (skew % WFI_SECTOR_BYTES != 0 && arguments.engines == 1 ? 1 : 4) * row_values)
      most -= skew / sizeof(T) / unit * unit;
    do {
      const u32 count = run.count < most ? run.count : most;
      fill(staged, count);
      own.bound_for = {position * sizeof(T), count, 0};
      Block::wave::barrier();
      if (arguments.packed) {
        store_rows<Block, T, per_pack>(rows, out);
        if (const u32 rest = count % per_pack; rest > 0) // what fills no pack
          for (u32 i = 1; i < per_pack; ++i)
            if (i <= rest)
              out[position + count - i] = staged[count - i];
      } else {
        store_rows<Block, T, 1>(rows, out);
      }
      Block::wave::barrier();
      position += count;
      run.count -= count;
      most = row_values;
    } while (ballot(Block::wave::lanes(), run.count > 0) != 0);
  }
}

template <class Block, bool Unrolled, class Engine, class Draw>
WF_DEVICE void draw_run(const wfi_generate_arguments &arguments, run run, Engine &engine, const Draw &draw) {
  using T = typename Draw::value;
  store_run<Block, Draw>(arguments, run,
                         [&](T *row, u32 count) { fill_row<Block, Unrolled>(engine, draw, row, count); });
}

// By one work-item for all, so that the load has ended when this returns.
template <class Block, class State> WF_DEVICE State read_once(const State *state) {
  const auto read = [&] { return *state; };
  if constexpr (Block::size > 512) { // its rows may take all of the shared memory, and are not yet in use
    auto *rows = rows_of_wave<Block>() - Block::wave_index() * Block::lanes;
    const State found = Block::once(*reinterpret_cast<State *>(rows), read);
    Block::barrier();
    return found;
  } else {
    WF_SHARED shared_array<State, 1> shared;
    return Block::once(shared[0], read);
  }
}

// `fill` is (run, Engine &), and takes `outputs` for each value.
template <class Block, class Engine, class Fill>
WF_DEVICE void with_own_run(const wfi_generate_arguments &arguments, u32 outputs, Fill fill) {
  using facts = engine_facts<Engine>;
  using State = typename facts::state;
  auto *states = static_cast<State *>(arguments.states);
  auto *starts = static_cast<State *>(arguments.starts);
  if (arguments.phase == WFI_SAVE_STARTS) {
    const u64 i = (arguments.span.first_tile + block_index()) * Block::size + Block::thread();
    if (i < arguments.engines)
      starts[i] = states[i];
    return;
  }

  const run run = own_run<Block>(arguments);
  // A work-item with no run must not read a state that another block may be storing.
  State start = from_bytes<State>(words_of<State>().word);
  State *end = nullptr;
  if (arguments.readers) {
    // The last of a lone engine's blocks to have read its state moves it on.
    start = read_once<Block>(states);
    if (Block::thread() == 0 &&
        draw_ticket(arguments.readers, arguments.span.tiles) == arguments.span.tiles - 1)
      states[0] = facts::saved(jumped<Engine>(start, arguments.outputs));
  } else {
    if (run.count > 0)
      start = starts[run.engine];
    if (run.count > 0 && run.start + run.count == arguments.span.n)
      end = states + run.engine;
    if (starts == states && arguments.runs_per_engine > 1)
      Block::barrier(); // the block holds all of its engines' runs, and each has now read its start
  }
  Engine engine = jumped<Engine>(start, run.start * outputs);
  fill(run, engine);
  if (end)
    *end = facts::saved(engine);
}

template <class Draw> constexpr bool has_integer_bounds = false;
template <class T, class Scale> constexpr bool has_integer_bounds<draw_integers<T, Scale>> = true;

template <class Draw> WF_DEVICE Draw draw_of(const wfi_generate_arguments &arguments) {
  if constexpr (has_integer_bounds<Draw>)
    return Draw(arguments.low, arguments.high);
  else
    return Draw(arguments.a, arguments.b);
}

template <class Block, class Engine, class T>
WF_DEVICE void generate_poisson(const wfi_generate_arguments &arguments) {
  using Scale = scale_of<Engine>;
  const wfi_poisson_table &table = arguments.table;
  if (arguments.phase == WFI_TABULATE)
    return tabulate_poisson<Block, Scale>(table, arguments.a);
  u32 *words = static_cast<u32 *>(dynamic_shared_memory());
  for (u32 i = Block::thread(); i < WFI_POISSON_GUIDES + table.count; i += Block::size)
    words[i] = table.words[i];
  Block::barrier();
  with_own_run<Block, Engine>(arguments, 1, [&](run run, Engine &engine) {
    // The rare way is long, so it stays out of the unrolled code, and goes over the row again.
    store_run<Block, draw_poisson<T, Scale>>(arguments, run, [&](T *row, u32 count) {
      u32 nearest = ~0U;
      const draw_tabled_poisson<T, Scale> tabled{{}, words, table.count, table.first, table.step, nearest};
      Engine again = engine;
      fill_row<Block, true>(engine, tabled, row, count);
      if (tabled.is_unsure())
        draw_singly(again, draw_mended_poisson<T, Scale>{{}, tabled, arguments.a}, row, count);
    });
  });
}

template <class Block, class Engine, template <class, class> class Drawing, class T>
WF_DEVICE void generate(const wfi_generate_arguments &arguments) {
  using Draw = Drawing<T, scale_of<Engine>>;
  wait_for_earlier_kernels();
  if constexpr (same<Draw, draw_poisson<T, scale_of<Engine>>>)
    generate_poisson<Block, Engine, T>(arguments);
  else
    with_own_run<Block, Engine>(arguments, Draw::outputs, [&](run run, Engine &engine) {
      draw_run<Block, true>(arguments, run, engine, draw_of<Draw>(arguments));
    });
}

} // namespace wf::detail
