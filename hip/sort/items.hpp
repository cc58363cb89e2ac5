// Keys and values as the sorts see them.
#pragma once
#include "arguments.h"
#include "core/operators.hpp"
#include "tile/block.hpp"

namespace wf::detail {

// A key is moved as its bits, and ordered by its code: an unsigned number, the same for keys that are equal.
template <class Key> using code_of_key = choose<sizeof(Key) == 8, u64, u32>;

template <class Key> struct integer_order {
  using Code = code_of_key<Key>;
  Code flip;

  WF_DEVICE explicit integer_order(const wfi_key_order &order) : flip(order.flip) {}
  WF_DEVICE Code operator()(Code key) const { return key ^ flip; }
};

// From -inf at 0, through both zeros at one code, to +inf. Every NaN is all ones.
template <class Key> struct float_order {
  using Code = code_of_key<Key>;
  static constexpr Code all = static_cast<Key>(~Key{0});
  Code flip, infinity;

  WF_DEVICE explicit float_order(const wfi_key_order &order) : flip(order.flip), infinity(order.infinity) {}
  WF_DEVICE Code operator()(Code key) const {
    const Code magnitude = key & all >> 1;
    const Code number = key > all >> 1 ? infinity - magnitude : infinity + magnitude;
    return (magnitude > infinity ? all : number) ^ flip;
  }
};

template <class Key, class Use> WF_DEVICE void with_order(const wfi_key_order &order, Use use) {
  if (sizeof(Key) > 1 && order.infinity)
    use(float_order<Key>(order));
  else
    use(integer_order<Key>(order));
}

WF_DEVICE u32 add_in_block(u32 *count, u32 more) { return fetch_merge_in_block<merge::add>(count, more); }

template <class Word> WF_DEVICE Word all_afresh(Word word) {
  if constexpr (sizeof(Word) == 8)
    return u64{afresh(word >> 32)} << 32 | afresh(word);
  else
    return afresh(word);
}

template <class Code> WF_DEVICE u32 digit_of(Code code, u32 pass) {
  return static_cast<u32>(code >> pass * WFI_RADIX_BITS) % WFI_DIGITS;
}

template <class Unit>
WF_DEVICE void copy_units(void *to, u64 to_index, const void *from, u64 from_index, u32 count) {
  WF_NO_UNROLL
  for (u32 i = 0; i < count; ++i)
    static_cast<Unit *>(to)[to_index * count + i] = static_cast<const Unit *>(from)[from_index * count + i];
}

WF_DEVICE void copy_value(wfi_value_size size, void *to, u64 to_index, const void *from, u64 from_index) {
  if (size.unit_bytes == 8)
    copy_units<u64>(to, to_index, from, from_index, size.count);
  else if (size.unit_bytes == 4)
    copy_units<u32>(to, to_index, from, from_index, size.count);
  else if (size.unit_bytes == 2)
    copy_units<u16>(to, to_index, from, from_index, size.count);
  else
    copy_units<u8>(to, to_index, from, from_index, size.count);
}

// What travels with a key: nothing; its value, as a u32 or u64; or its position in the tile, by which a value
// of any size is then fetched.
struct no_values {};
struct any_values {};
template <class Values> constexpr bool has_values = !same<Values, no_values>;
template <class Values> using carried = choose<is_integer<Values>, Values, u32>;

// Neighbouring items of one segment.
struct stretch {
  u64 first;
  u32 count;
};

// Where the items of a stretch come from, and where they go.
template <class Key, class Values> struct route {
  wfi_sort_arrays from, to;
  wfi_value_size value_size;
  u64 first;

  WF_DEVICE void put(u64 index, Key key, carried<Values> value) const {
    if (!has_values<Values> || to.keys)
      static_cast<Key *>(to.keys)[index] = key;
    if constexpr (is_integer<Values>)
      static_cast<Values *>(to.values)[index] = value;
    else if constexpr (has_values<Values>)
      copy_value(value_size, to.values, index, from.values, first + value);
  }
};

// A stretch in registers. Each wave has `rows` rows of it, and each lane an item of every row. Padding is the
// last key, which a stable sort leaves at the end.
template <class Block, class Key, class Values, int Rows = Block::items> struct held_items {
  code_of_key<Key> keys[Rows];
  carried<Values> values[has_values<Values> ? Rows : 1];
  int rows = Rows;
  bool is_fitted = false;

  WF_DEVICE u32 position(int row) const {
    return (Block::wave_index() * rows + row) * Block::lanes + Block::wave::lane();
  }
  WF_DEVICE carried<Values> value(int row) const { return has_values<Values> ? values[row] : 0; }
  WF_DEVICE void fit(u32 count) {
    rows = static_cast<int>((count + Block::size - 1) / Block::size);
    is_fitted = true;
  }

  // A loop that ends early would not be unrolled, and registers cannot be indexed.
  template <class Visit> WF_DEVICE void each_row(Visit visit) const {
    const int used = is_fitted ? static_cast<int>(uniform_afresh(Block::wave::lanes(), rows)) : Rows;
    WF_UNROLL
    for (int row = 0; row < (Block::size == 1 ? used : Rows); ++row)
      if (row < used)
        visit(row);
  }

  // `place` is that of the stretch's first item in its segment, counted from the index base.
  WF_DEVICE void load(wfi_sort_arrays from, stretch part, u64 place, const wfi_key_order &order) {
    load_rows(keys, static_cast<const Key *>(from.keys), part, order.last);
    if constexpr (is_integer<Values>) {
      if (from.values)
        return load_rows(values, static_cast<const Values *>(from.values), part, 0);
    }
    if constexpr (has_values<Values>)
      each_row([&](int row) { values[row] = (is_integer<Values> ? place : 0) + position(row); });
  }

private:
  template <class Held, class T>
  WF_DEVICE void load_rows(Held *held, const T *array, stretch part, u64 padding) {
    const T *own = array + part.first + position(0);
    if (part.count == static_cast<u32>(rows) * Block::size) {
      each_row([&](int row) { held[row] = own[row * Block::lanes]; });
    } else {
      const int left = static_cast<int>(afresh(part.count - position(0)));
      each_row([&](int row) { held[row] = row * Block::lanes < left ? own[row * Block::lanes] : padding; });
    }
  }
};

// A tile in shared memory.
template <class Block, class Key, class Values> struct staged_items {
  carried<Values> values[has_values<Values> ? Block::tile_items : 1];
  Key keys[Block::tile_items];

  WF_DEVICE carried<Values> value(u32 position) const { return has_values<Values> ? values[position] : 0; }
  WF_DEVICE void set(u32 position, Key key, carried<Values> value) {
    keys[position] = key;
    if constexpr (has_values<Values>)
      values[position] = value;
  }
};

template <class Room, class Block, class Key, class Values> WF_DEVICE Room &radix_shared_memory() {
  constexpr u32 item_bytes = sizeof(Key) + (has_values<Values> ? sizeof(carried<Values>) : 0);
  static_assert(sizeof(Room) <= wfi_radix_shared_bytes(Block::tile_items, Block::waves, item_bytes));
  return *static_cast<Room *>(dynamic_shared_memory());
}

} // namespace wf::detail
