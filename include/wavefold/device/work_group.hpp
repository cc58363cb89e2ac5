// All the work-items of an nd-range's group, of any size and shape, in the order of their local linear ids.
// Every one of them makes each call. T is any trivially copyable type.
#pragma once
#include "logical_group.hpp"

namespace wf {

namespace detail {

// A value for each wave of the largest group. Every call ends with a barrier, after which these are free
// again.
template <int Words> WF_DEVICE u32 (*wave_slots())[Words] {
  WF_SHARED u32 slots[1024 / 32][Words];
  return slots;
}

} // namespace detail

struct work_group {
  WF_DEVICE explicit work_group(item parent) : wave(parent) {}

  // In the pairwise order: an item takes the whole subtrees left of it, the smallest first.
  template <class T, class Op> WF_DEVICE T inclusive_scan(T x, Op op) const {
    detail::overwrite(x, wave.inclusive_scan(x, op));
    if (waves() == 1)
      return x;
    make_subtrees(x, op);
    for (uint32_t left = wave_id(); left > 0; left &= left - 1)
      detail::overwrite(x, T(op(take<T>(left - 1), x)));
    detail::block_barrier();
    return x;
  }

  template <class T, class Op> WF_DEVICE T exclusive_scan(T x, T init, Op op) const {
    const T own = inclusive_scan(x, op);
    T before = wave.shift_right(own, 1);
    if (ends_wave())
      put(wave_id(), own);
    detail::block_barrier();
    if (lane() == 0 && wave_id() > 0)
      detail::overwrite(before, take<T>(wave_id() - 1));
    detail::block_barrier();
    if (detail::thread_index() > 0)
      detail::overwrite(init, T(op(init, before)));
    return init;
  }

  template <class T, class Op> WF_DEVICE T reduce(T x, Op op) const { // for every item
    if (waves() == 1)
      return wave.reduce(x, op);
    make_subtrees(wave.inclusive_scan(x, op), op);
    T total = take<T>(waves() - 1);
    for (uint32_t left = waves() & (waves() - 1); left > 0; left &= left - 1)
      detail::overwrite(total, T(op(take<T>(left - 1), total)));
    detail::block_barrier();
    return total;
  }

  // All name the same item. If that is outside the group, each gets its own x.
  template <class T> WF_DEVICE T broadcast(T x, uint32_t local_linear_id) const {
    if (detail::thread_index() == local_linear_id)
      put(0, x);
    detail::block_barrier();
    if (local_linear_id < wave.parent_size)
      detail::overwrite(x, take<T>(0));
    detail::block_barrier();
    return x;
  }

  WF_DEVICE bool any(bool p) const {
    const bool in_wave = wave.any(p);
    if (lane() == 0)
      put(wave_id(), in_wave);
    detail::block_barrier();
    bool found = false;
    for (uint32_t other = 0; other < waves(); ++other)
      found |= take<bool>(other);
    detail::block_barrier();
    return found;
  }
  WF_DEVICE bool all(bool p) const { return !any(!p); }

private:
  logical_group wave;

  WF_DEVICE uint32_t lane() const { return wave.get_local_linear_id(); }
  WF_DEVICE uint32_t wave_id() const { return wave.get_group_linear_id(); }
  WF_DEVICE uint32_t waves() const { return wave.get_group_linear_range(); }
  WF_DEVICE bool ends_wave() const { return lane() + 1 == wave.get_local_linear_range(); }

  template <class T> static WF_DEVICE void put(uint32_t slot, const T &value) {
    const detail::words_of<T> words(value);
    WF_UNROLL
    for (int i = 0; i < detail::words_of<T>::count; ++i)
      detail::wave_slots<detail::words_of<T>::count>()[slot][i] = words.word[i];
  }
  template <class T> static WF_DEVICE T take(uint32_t slot) {
    detail::words_of<T> words;
    WF_UNROLL
    for (int i = 0; i < detail::words_of<T>::count; ++i)
      words.word[i] = detail::wave_slots<detail::words_of<T>::count>()[slot][i];
    return words.value();
  }

  // From each wave's scan, slot w gets the total of the largest whole subtree of waves that ends with wave w.
  //
  //   slot    0    1      2    3          4    5
  //   waves   0    0-1    2    0-3        4    4-5
  template <class T, class Op> WF_DEVICE void make_subtrees(const T &scanned, Op op) const {
    if (ends_wave())
      put(wave_id(), scanned);
    detail::block_barrier();
    const uint32_t slot = detail::thread_index();
    if (slot < waves()) { // all in the first wave
      T total = take<T>(slot);
      for (uint32_t span = 1; 2 * span <= waves(); span *= 2) {
        const bool closes = (~slot & (2 * span - 1)) == 0;
        const T left = detail::shuffle(detail::lane_range{0, waves()}, total, closes ? slot - span : slot);
        if (closes)
          detail::overwrite(total, T(op(left, total)));
      }
      put(slot, total);
    }
    detail::block_barrier();
  }
};

} // namespace wf
