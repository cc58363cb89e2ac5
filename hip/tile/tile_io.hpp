// The five ways to move a tile between memory and registers, for every kernel.
#pragma once
#include "shared_tile.hpp"
#include "sink.hpp"
#include "source.hpp"
#include "tile_loads.hpp"

namespace wf::detail {

// How a method touches an array of T, whose items are cut into `unit`s if `AsUnits`. `Widest` is the size by
// which it counts the units that fit one access.
template <class Block, method Method, class T, bool AsUnits, int Widest> struct accesses {
  using unit = choose<AsUnits, unit_of<T>, T>;
  static constexpr int per_item = sizeof(T) / sizeof(unit), units = Block::items * per_item;
  static constexpr int at_once = Method == method::direct || Method == method::striped ? 1
                                 : pack_items < AsUnits                                ? sizeof(unit)
                                                                                       : Widest,
                       units > ;

  using shape = choose<AsUnits, block<Block::size, units, Block::lanes, Method, Method>, Block>;
  template <int N>
  using order = choose<Method == method::direct, blocked<shape>,
                       arrangement<shape, N, Method == method::transpose ? Block::size : Block::lanes>>;
};

// `buffer` is shared memory for one tile. It is touched only where layout.h says, and a block barrier must
// stand between two uses of it.
template <class Block, class Source, class Sink, class Op> class tile_io {
  using Stored = typename Source::stored;
  using In = typename Source::item;
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  static constexpr int items = Block::items;

  // Items that are stored as they were loaded must come in runs that suit both types.
  static constexpr bool keeps_runs = Block::load == method::vectorize && Block::store == method::vectorize;
  static constexpr int widest = is_compound<Stored> || (!is_compound<Out> && sizeof(Stored) > sizeof(Out))
                                    ? sizeof(Stored)
                                    : sizeof(Out);
  static constexpr bool transposes_loads = wfi_transposes(Block::size, static_cast<int>(Block::load));
  static constexpr bool transposes_stores = wfi_transposes(Block::size, static_cast<int>(Block::store));

  // A compound item spans or straddles accesses, and comes together in shared memory.
  static constexpr bool loads_units = is_compound<In> && !Source::maps && transposes_loads;
  using loads = accesses<Block, Block::load, Stored, loads_units, keeps_runs ? widest : sizeof(Stored)>;
  using stores = accesses<Block, Block::store, Out, is_compound<Out> && transposes_stores && Sink::is_array,
                          keeps_runs ? widest : sizeof(Out)>;
  using loaded = typename loads::template order<loads::at_once>;
  using parked = shared_tile<Block, items * sizeof(In)>;

  template <bool Aligned>
  static constexpr bool has_buffer = wfi_exchanges_tiles(Block::size, static_cast<int>(Block::load),
                                                         static_cast<int>(Block::store), Aligned);

public:
  static constexpr u32 buffer_bytes =
      wfi_in_bank_rows(Block::tile_items * (sizeof(In) > sizeof(Out) ? sizeof(In) : sizeof(Out)));

  // The arrangement in which the kernel works. A wave holds consecutive items.
  using held = choose<transposes_loads, blocked<Block>, loaded>;

  using arriving = tile_loads<typename loads::unit, loads::units, loads::at_once, loaded>;

  static WF_DEVICE void fetch(const Source &source, tile tile, arriving &coming) {
    if (source.has_array())
      coming.fetch(reinterpret_cast<const typename loads::unit *>(source.in + tile.first),
                   tile.count * loads::per_item, tile.count == Block::tile_items);
    else
      coming = {};
  }

  static WF_DEVICE void park(const Source &source, tile tile, const arriving &coming, void *buffer) {
    choose<loads_units, typename loads::unit, In> made[loads::units];
    make_all(source, tile, coming, made);
    parked(buffer).template write<loaded>(made);
    parked::template barrier<loaded, held>();
  }

  template <class Order = held> static WF_DEVICE void unpark(void *buffer, T *values) {
    In raw[items];
    parked(buffer).template read<Order>(raw);
    widen_all(raw, values);
  }

  // Items past the tile's end are unspecified.
  static WF_DEVICE void load(const Source &source, tile tile, T *values, void *buffer) {
    // The CPU's shape, whose tile is too large for extra copies.
    if (Block::size == 1 && tile.count == items) {
      for (int slot = 0; slot < items; ++slot)
        values[slot] = convert<T>(convert<Out>(item_at(source, tile.first + slot)));
      return;
    }
    arriving coming;
    fetch(source, tile, coming);
    if constexpr (same<loaded, held>) {
      In raw[items];
      make_all(source, tile, coming, raw);
      widen_all(raw, values);
    } else {
      park(source, tile, coming, buffer);
      unpark(buffer, values);
    }
  }

  // Calls use(value), where value(slot) gives a held item, or `padding` past the tile's end. Nothing is
  // mapped or widened before it is asked for, so wide items need not all be in registers at once.
  template <class Use>
  static WF_DEVICE T with_values(const Source &source, tile tile, const T &padding, void *buffer, Use use) {
    constexpr bool maps_late = Source::maps && same<loaded, held>;
    choose<maps_late, Stored, In> raw[items];
    arriving coming;
    fetch(source, tile, coming);
    if constexpr (same<loaded, held>) {
      coming.unpack(raw);
    } else {
      park(source, tile, coming, buffer);
      parked(buffer).template read<held>(raw);
    }
    const u64 start = tile.first + held::start();
    const auto value = [&](int slot) {
      if constexpr (maps_late)
        return convert<T>(source.make(raw[slot], start + held::offset(slot)));
      else
        return widened(raw, slot);
    };
    // A map's own loads wait for each other where each is in a branch, so only one wave goes that way.
    const u32 wave_end = (Block::wave_index() + 1) * Block::lanes * items;
    if (Source::maps ? wave_end <= tile.count : tile.count == Block::tile_items)
      return use(value);
    const int left = static_cast<int>(tile.count - held::start());
    return use([&](int slot) { return held::offset(slot) < left ? value(slot) : T(padding); });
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

  // An aligned tile goes in packs of up to 16 bytes. Any other goes a unit at a time, and so striped unless
  // the method is direct.
  static WF_DEVICE void store(const Sink &sink, tile tile, const T *values, void *buffer) {
    if (Block::size == 1 && tile.count == items) {
      for (int slot = 0; slot < items; ++slot)
        sink.put(tile.first + slot, convert<Out>(values[slot]));
      return;
    }
    constexpr int at_once = stores::at_once;
    const shared_tile<Block, items * sizeof(Out)> shared(buffer);
    const auto to = sink.from(tile.first).template as<typename stores::unit>();
    Out raw[items];
    typename stores::unit units[stores::units];
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      raw[slot] = convert<Out>(values[slot]);
    if constexpr (Sink::is_array) {
      if (to.template fits<at_once>()) {
        constexpr bool as_held = Block::store == method::vectorize && held::run % at_once == 0;
        using target = choose<as_held, held, typename stores::template order<at_once>>;
        static_assert(has_buffer<true> || same<held, target>);
        shared.template rearrange<held, target>(raw, units);
        if (tile.count == Block::tile_items) {
          WF_UNROLL
          for (int slot = 0; slot < stores::units; slot += at_once)
            to.from(target::start()).template store<at_once>(target::offset(slot), units + slot);
        } else {
          store_short<target>(to, tile.count * stores::per_item, units);
        }
        return;
      }
    }
    using target = typename stores::template order<1>;
    static_assert(has_buffer<false> || same<held, target>);
    shared.template rearrange<held, target>(raw, units);
    store_singly<target::width>(to.from(target::start()),
                                static_cast<int>(tile.count * stores::per_item - target::start()), units);
  }

private:
  // In the arrangement that they were loaded in. A map sees nothing past the tile's end.
  template <class Made>
  static WF_DEVICE void make_all(const Source &source, tile tile, const arriving &coming, Made *made) {
    if constexpr (Source::maps) {
      Stored stored[items];
      coming.unpack(stored);
      const u64 start = tile.first + loaded::start();
      const int left = static_cast<int>(tile.count - loaded::start());
      const auto make = [&](auto is_inside) {
        WF_UNROLL
        for (int slot = 0; slot < items; ++slot)
          made[slot] = is_inside(loaded::offset(slot))
                           ? source.make(stored[slot], start + loaded::offset(slot))
                           : In{};
      };
      if (tile.count == Block::tile_items)
        make([](int /*offset*/) { return true; });
      else
        make([&](int offset) { return offset < left; });
    } else {
      coming.unpack(made);
    }
  }

  // Only the pack in which the tile ends goes a unit at a time.
  template <class Order, class To, class Unit>
  static WF_DEVICE void store_short(const To &to, u32 count, const Unit *units) {
    constexpr int at_once = stores::at_once;
    using packed = pack<Unit, at_once>;
    const u32 in_packs = count / at_once * at_once;
    const int left = static_cast<int>(in_packs - Order::start());
    typename packed::Word end = {};
    bool has_end = false;
    WF_UNROLL
    for (int slot = 0; slot < stores::units; slot += at_once) {
      if (Order::offset(slot) < left)
        to.from(Order::start()).template store<at_once>(Order::offset(slot), units + slot);
      has_end |= Order::offset(slot) == left;
      end = pick(Order::offset(slot) == left, packed::join(units + slot), end);
    }
    Unit last[at_once];
    packed::split(end, last);
    WF_UNROLL
    for (int i = 0; i + 1 < at_once; ++i)
      if (has_end && in_packs + i < count)
        to.from(in_packs).template store<1>(i, last + i);
  }

  // Unit `slot` goes to to[slot * Stride], if that is among the `left`. Stores that straddle cache lines are
  // slow. So the lanes past an aligned boundary run one slot behind, and each of a wave's stores is aligned.
  template <int Stride, class To, class Unit>
  static WF_DEVICE void store_singly(const To to, int left, const Unit *units) {
    constexpr int count = stores::units;
    const bool behind = Stride == Block::lanes && To::is_array && pack<Unit, 1>::is_word &&
                        to.template skew<Stride>() < Block::wave::lane();
    const int lag = behind ? Stride : 0;
    if (!behind && 0 < left)
      to.template store<1>(0, units);
    WF_UNROLL
    for (int slot = 1; slot <= count; ++slot) {
      const Unit unit = pick(behind, units[slot - 1], units[slot < count ? slot : 0]);
      if ((behind || slot < count) && slot * Stride < left + lag)
        to.template store<1>(slot * Stride - lag, &unit);
    }
  }

  static WF_DEVICE T widened(const In *raw, int slot) {
    constexpr int per_word = sizeof(In) < 4 ? 4 / sizeof(In) : 1;
    // The high bits never reach a result, so a narrow item may keep its neighbours there: a shift and an
    // add are one instruction, and a mask would be a second.
    if constexpr (Op::wraps && same<In, Out> && per_word > 1 && loads::at_once % per_word == 0 &&
                  Block::size > 1)
      return pack<In, per_word>::join(raw + slot - slot % per_word) >> slot % per_word * 8 * sizeof(In);
    else
      return convert<T>(convert<Out>(raw[slot]));
  }

  static WF_DEVICE void widen_all(const In *raw, T *values) {
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      values[slot] = widened(raw, slot);
  }
};

} // namespace wf::detail
