// A work-item's place in its range.
#pragma once
#include "integers.hpp"
#include "launch_abi.h"

namespace wf {

struct logical_group;

namespace detail {
enum class range_kind { plain, nd, either };
template <int Dimensions, range_kind Kind> struct box_walker;
} // namespace detail

struct item {
  WF_DEVICE size_t global_id(int dimension) const { return offset(dimension) + pick(id, dimension); }
  WF_DEVICE size_t global_range(int dimension) const {
    return dimension == 0 ? first_size : pick(box->global, dimension);
  }
  WF_DEVICE size_t offset(int dimension) const { return pick(box->offset, dimension); }
  WF_DEVICE size_t global_linear_id() const { return linear(id, box->global); } // without the offset

  // In an nd-range. In a plain range each item is a group of its own.
  WF_DEVICE size_t local_id(int dimension) const { return pick(local, dimension); }
  WF_DEVICE size_t local_range(int dimension) const { return pick(box->local, dimension).divisor; }
  WF_DEVICE size_t local_linear_id() const { return grouped ? detail::thread_index() : 0; }
  WF_DEVICE size_t group_id(int dimension) const { return pick(group, dimension); }
  WF_DEVICE size_t group_range(int dimension) const {
    return grouped ? pick(box->groups, dimension) : global_range(dimension);
  }
  WF_DEVICE size_t group_linear_id() const { return linear(group, box->groups); }

  // In an nd-range only. Elsewhere these stop the kernel with a message.
  WF_DEVICE void *shared_memory() const {
    require_nd_range();
    return detail::dynamic_shared_memory();
  }
  WF_DEVICE void barrier() const {
    require_nd_range();
    detail::block_barrier();
  }

private:
  friend struct logical_group;
  template <int, detail::range_kind> friend struct detail::box_walker;
  const wfi_box *box;
  detail::u64 first_size; // of the range, as options.device_n leaves it
  detail::u64 id[3], group[3];
  detail::u32 local[3];
  int dimensions; // or 3, where it is not known at compile time
  bool grouped;

  // Not an index, which would move a GPU's array from registers to memory.
  template <class T> static WF_DEVICE T pick(const T (&values)[3], int dimension) {
    return dimension == 0 ? T(values[0]) : dimension == 1 ? T(values[1]) : T(values[2]);
  }

  WF_DEVICE size_t linear(const detail::u64 (&at)[3], const detail::u64 (&sizes)[3]) const {
    const size_t row = dimensions > 1 ? at[0] * sizes[1] + at[1] : at[0];
    return dimensions > 2 ? row * sizes[2] + at[2] : row;
  }

  WF_DEVICE void stop(unsigned fault, unsigned value) const {
    detail::tell_host(box->fault, fault | value << 8);
    detail::leave_kernel();
  }

  WF_DEVICE void require_nd_range() const {
    if (!grouped)
      stop(WFI_FAULT_NOT_ND_RANGE, 0);
  }
};

} // namespace wf
