// Work-item t of a work-group of N, cut into groups of S: a power of two, at most the wave.
// A group's items all make the same collective call; other groups need not. T is any trivially copyable type.
#pragma once
#include "item.hpp"
#include "signature.hpp"
#include "wave.hpp"

namespace wf {

struct work_group;

struct logical_group {
  // Always inlined, so that a constant size is seen as one.
  __attribute__((always_inline)) WF_DEVICE logical_group(item parent, uint32_t size)
      : size(size), parent_size(parent.box->block_size) {
    parent.require_nd_range();
    if (detail::is_bad_group_size(size))
      parent.stop(WFI_FAULT_GROUP_SIZE, size < 0xffffff ? size : 0xffffff);
    lanes.first = detail::thread_index() & ~(size - 1);
    lanes.count = parent_size - lanes.first < size ? parent_size - lanes.first : size;
  }
  WF_DEVICE explicit logical_group(item parent) : logical_group(parent, detail::wave_size()) {} // whole waves

  WF_DEVICE uint32_t get_local_linear_id() const { return detail::thread_index() & (size - 1); }
  WF_DEVICE uint32_t get_group_linear_id() const { return lanes.first >> size_bits(); }
  WF_DEVICE uint32_t get_local_linear_range() const { return lanes.count; } // N mod S in a last, short group
  WF_DEVICE uint32_t get_group_linear_range() const { return (parent_size + size - 1) >> size_bits(); }

  // Where the item named is outside the group, these give x itself.
  template <class T> WF_DEVICE T select(T x, uint32_t lane) const { return fetch(x, lane & (size - 1)); }
  template <class T> WF_DEVICE T shift_left(T x, uint32_t by) const {
    return fetch(x, by < size ? id() + by : size);
  }
  template <class T> WF_DEVICE T shift_right(T x, uint32_t by) const {
    return fetch(x, by <= id() ? id() - by : size);
  }
  template <class T> WF_DEVICE T permute_xor(T x, uint32_t mask) const { return fetch(x, id() ^ mask); }

  WF_DEVICE uint64_t ballot(bool p) const { return detail::ballot(lanes, p); } // bit k is the group's item k
  WF_DEVICE bool any(bool p) const { return ballot(p) != 0; }
  WF_DEVICE bool all(bool p) const { return ballot(!p) == 0; }
  WF_DEVICE void barrier() const { detail::wave_barrier(lanes); }

  // In the pairwise order: an item takes the whole subtrees left of it, the smallest first.
  template <class T, class Op> WF_DEVICE T inclusive_scan(T x, Op op) const {
    static_assert(!detail::narrows<typename detail::plain<decltype(op(x, x))>::type, T>(),
                  "wavefold refuses: the operator gives a type that would narrow the group's values");
    for (uint32_t span = 1; span < size; span *= 2) {
      const bool takes = id() & span;
      const T left = detail::shuffle(lanes, x, takes ? (id() & ~(span - 1)) - 1 : id());
      if (takes)
        detail::overwrite(x, T(op(left, x)));
    }
    return x;
  }
  template <class T, class Op> WF_DEVICE T exclusive_scan(T x, T init, Op op) const {
    const T before = shift_right(inclusive_scan(x, op), 1);
    return id() == 0 ? init : T(op(init, before));
  }
  template <class T, class Op> WF_DEVICE T reduce(T x, Op op) const { // for every item
    return detail::shuffle(lanes, inclusive_scan(x, op), lanes.count - 1);
  }

private:
  friend struct work_group;
  uint32_t size, parent_size;
  detail::lane_range lanes{};

  WF_DEVICE uint32_t id() const { return get_local_linear_id(); }
  WF_DEVICE int size_bits() const { return detail::count_bits(size - 1); }
  template <class T> WF_DEVICE T fetch(const T &x, uint32_t lane) const {
    return detail::shuffle(lanes, x, lane < lanes.count ? lane : id());
  }
};

} // namespace wf
