// The five ways to move a tile between memory and registers, for every kernel.
//
// A whole, aligned tile moves in packs of up to 16 bytes. Any other moves item by item, and so striped
// unless the method is direct. Both end in the same arrangement.
#pragma once
#include "shared_tile.hpp"
#include "sink.hpp"
#include "source.hpp"

namespace wf::detail {

// `buffer` is shared memory for one tile. It is touched only where wfi_exchanges_tiles says, and a block
// barrier must stand between two uses of it.
template <class Block, class Source, class Sink, class Op> class tile_io {
  using Out = typename Sink::item;
  using In = typename Source::item;
  using T = accumulator<Out>;
  static constexpr int items = Block::items;
  static constexpr int widest = Source::stored_bytes > sizeof(Out) ? Source::stored_bytes : sizeof(Out);
  static constexpr bool odd_size = 16 % Source::stored_bytes != 0 || 16 % sizeof(Out) != 0;

  template <method Method>
  static constexpr int per_access =
      Method == method::direct || Method == method::striped || odd_size ? 1 : pack_items<widest, items>;

  // The arrangement in which a method touches memory, N items at a time.
  template <method Method, int N>
  using accessed = choose<Method == method::direct, blocked<Block>,
                          arrangement<Block, N, Method == method::transpose ? Block::size : Block::lanes>>;

  static constexpr int per_load = per_access<Block::load>, per_store = per_access<Block::store>;
  using in_pack = pack<In, per_load>;
  using packed_order = accessed<Block::load, per_load>;
  using single_order = accessed<Block::load, 1>;

  template <method Store, bool Regular>
  static constexpr bool has_buffer = wfi_exchanges_tiles(Block::size, static_cast<int>(Block::load),
                                                         static_cast<int>(Store), Regular);

public:
  static constexpr u32 buffer_bytes = wfi_in_bank_rows(Block::tile_items * widest);

  // The arrangement in which the kernel works. A wave holds consecutive items.
  using held = choose<Block::load == method::transpose || Block::load == method::warp_transpose,
                      blocked<Block>, packed_order>;

  static_assert(has_buffer<Block::load, true> || same<packed_order, held>);
  static_assert(has_buffer<Block::load, false> || same<single_order, held>);

  // A tile whose loads have been issued. Nothing waits for them until it is parked or unpacked.
  struct arriving {
    typename in_pack::Word words[items / per_load];
    bool packed;
  };

  static WF_DEVICE void fetch(const Source &source, tile tile, arriving &loads) {
    loads.packed = tile.count == Block::tile_items && source.template fits<per_load>(tile.first);
    if (loads.packed) {
      const u64 start = tile.first + packed_order::start();
      WF_UNROLL
      for (int slot = 0; slot < items; slot += per_load)
        loads.words[slot / per_load] = source.template load<per_load>(start, packed_order::offset(slot));
      return;
    }
    const u64 start = tile.first + single_order::start();
    const int left = static_cast<int>(tile.count - single_order::start());
    WF_UNROLL
    for (int first = 0; first < items; first += per_load) {
      In singles[per_load] = {};
      WF_UNROLL
      for (int i = 0; i < per_load; ++i)
        if (const int offset = single_order::offset(first + i); offset < left)
          pack<In, 1>::split(source.template load<1>(start, offset), singles + i);
      loads.words[first / per_load] = in_pack::join(singles);
    }
  }

  static WF_DEVICE void park(const arriving &loads, void *buffer) {
    const shared_tile<Block, In> shared{buffer};
    if (loads.packed) {
      WF_UNROLL
      for (int slot = 0; slot < items; slot += per_load)
        shared.template write_word<packed_order, per_load>(slot, loads.words[slot / per_load]);
    } else {
      In raw[items];
      unpack(loads, raw);
      shared.template write<single_order>(raw);
    }
    shared.template barrier<single_order, held>();
  }

  template <class Order = held> static WF_DEVICE void unpark(void *buffer, T *values) {
    In raw[items];
    shared_tile<Block, In>{buffer}.template read<Order>(raw);
    widen(raw, values);
  }

  // Items past the tile's end are unspecified.
  static WF_DEVICE void load(const Source &source, tile tile, T *values, void *buffer) {
    // The CPU's shape, whose tile is too large for extra copies.
    if (Block::size == 1 && tile.count == items) {
      for (int slot = 0; slot < items; ++slot)
        values[slot] = convert<T>(convert<Out>(item_at(source, tile.first + slot)));
      return;
    }
    arriving loads;
    In raw[items];
    if (per_load > 4 && tile.count < Block::tile_items && source.template fits<per_load>(tile.first))
      fetch_short(source, tile, loads);
    else
      fetch(source, tile, loads);
    if (!(loads.packed ? same<packed_order, held> : same<single_order, held>)) {
      park(loads, buffer);
      shared_tile<Block, In>{buffer}.template read<held>(raw);
      // Back into words: where the two ways join, narrow items would otherwise take a register each.
      WF_UNROLL
      for (int slot = 0; slot < items; slot += per_load)
        loads.words[slot / per_load] = in_pack::join(raw + slot);
    }
    unpack(loads, raw);
    widen(raw, values);
  }

  static WF_DEVICE void pad(tile tile, T *values, const T &padding) {
    if (tile.count == Block::tile_items)
      return;
    const int left = static_cast<int>(tile.count - held::start());
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      if (held::offset(slot) >= left)
        values[slot] = padding;
  }

  static WF_DEVICE void store(const Sink &sink, tile tile, const T *values, void *buffer) {
    const shared_tile<Block, Out> shared{buffer};
    const Sink to = sink.from(tile.first);
    if (Block::size == 1 && tile.count == items) {
      for (int slot = 0; slot < items; ++slot)
        to.put(slot, convert<Out>(values[slot]));
      return;
    }
    Out raw[items];
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      raw[slot] = convert<Out>(values[slot]);
    if (tile.count == Block::tile_items && to.template fits<per_store>()) {
      constexpr bool as_held = Block::store == method::vectorize && held::run % per_store == 0;
      using target = choose<as_held, held, accessed<Block::store, per_store>>;
      static_assert(has_buffer<Block::store, true> || same<held, target>);
      shared.template rearrange<held, target>(raw);
      WF_UNROLL
      for (int slot = 0; slot < items; slot += per_store)
        to.from(target::start()).template store<per_store>(target::offset(slot), raw + slot);
    } else {
      using target = accessed<Block::store, 1>;
      static_assert(has_buffer<Block::store, false> || same<held, target>);
      shared.template rearrange<held, target>(raw);
      store_singly<target::width>(to.from(target::start()), static_cast<int>(tile.count - target::start()),
                                  raw);
    }
  }

private:
  // Narrow items one at a time would make a short tile take microseconds, and it may be the only one.
  // So only the pack in which the tile ends is loaded that way.
  static WF_DEVICE void fetch_short(const Source &source, tile tile, arriving &loads) {
    const u64 start = tile.first + packed_order::start();
    const int whole = static_cast<int>(tile.count / per_load * per_load - packed_order::start());
    bool has_end = false;
    WF_UNROLL
    for (int slot = 0; slot < items; slot += per_load)
      has_end |= packed_order::offset(slot) == whole;
    In end[per_load] = {};
    WF_UNROLL
    for (u32 i = 0; i < per_load; ++i)
      if (has_end && i < tile.count % per_load)
        end[i] = item_at(source, start + whole + i);
    WF_UNROLL
    for (int slot = 0; slot < items; slot += per_load) {
      const int offset = packed_order::offset(slot);
      loads.words[slot / per_load] =
          offset < whole ? source.template load<per_load>(start, offset) : in_pack::join(end);
    }
    loads.packed = true;
  }

  // Item `slot` goes to to[slot * Stride], if that is among the `left`. Stores that straddle cache lines are
  // slow. So the lanes past an aligned boundary run one slot behind, and each of a wave's stores is aligned.
  template <int Stride> static WF_DEVICE void store_singly(const Sink to, int left, const Out *raw) {
    const bool behind =
        Stride == Block::lanes && pack<Out, 1>::is_word && to.template skew<Stride>() < Block::wave::lane();
    const int lag = behind ? Stride : 0;
    if (!behind && 0 < left)
      to.template store<1>(0, raw);
    WF_UNROLL
    for (int slot = 1; slot <= items; ++slot) {
      Out item = raw[slot < items ? slot : 0];
      if (behind) // not a choice of indices, which would put `raw` in memory
        item = raw[slot - 1];
      if ((behind || slot < items) && slot * Stride < left + lag)
        to.template store<1>(slot * Stride - lag, &item);
    }
  }

  static WF_DEVICE void unpack(const arriving &loads, In *raw) {
    WF_UNROLL
    for (int slot = 0; slot < items; slot += per_load)
      in_pack::split(loads.words[slot / per_load], raw + slot);
  }

  static WF_DEVICE void widen(const In *raw, T *values) {
    constexpr int per_word = sizeof(In) < 4 ? 4 / sizeof(In) : 1;
    if constexpr (Op::wraps && same<In, Out> && per_word > 1 && per_load % per_word == 0 && Block::size > 1) {
      // The high bits never reach a result, so a narrow item may keep its neighbours there: a shift and
      // an add are one instruction, and a mask would be a second.
      WF_UNROLL
      for (int slot = 0; slot < items; ++slot)
        values[slot] =
            pack<In, per_word>::join(raw + slot - slot % per_word) >> slot % per_word * 8 * sizeof(In);
    } else {
      WF_UNROLL
      for (int slot = 0; slot < items; ++slot)
        values[slot] = convert<T>(convert<Out>(raw[slot]));
    }
  }
};

} // namespace wf::detail
