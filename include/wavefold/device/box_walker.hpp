// The kernel around a user's function: from a flat grid of blocks to the items of a range.
#pragma once
#include "item.hpp"
#include "signature.hpp"

namespace wf::detail {

// A precompiled kernel learns its range at run time, so it has 3 dimensions and is of either kind.
template <int Dimensions, range_kind Kind> struct box_walker {
  template <class Visit> static WF_DEVICE void walk(const wfi_box &box, Visit visit) {
    const bool grouped = Kind == range_kind::either ? box.grouped : Kind == range_kind::nd;
    // In a plain range, neighbouring work-items take neighbouring units.
    const u32 turns = grouped ? 1 : box.items_per_thread;
    u64 size = box.global[0];
    u32 units = box.units;
    if (Kind != range_kind::nd && box.device_n) {
      size = up_to(size, box.device_n);
      units = least(units, size - least(size, box.origin[0]));
    }
    u32 unit = grouped ? block_index() : block_index() * box.block_size * turns + thread_index();
    if (Kind == range_kind::plain &&
        box.block_size == 1) { // the CPU's shape, as a loop that compilers can vectorise
      const u64 end = least(units, u64{unit} + turns);
      for (u64 each = unit; each < end; ++each)
        visit(locate(box, size, false, each));
      return;
    }
    for (u32 turn = 0; turn < turns && unit < units; ++turn, unit += box.block_size)
      visit(locate(box, size, grouped, unit));
  }

private:
  template <class Index> static WF_DEVICE void split(Index flat, const wfi_divisor *inner, Index (&at)[3]) {
    WF_UNROLL
    for (int d = 2; d > 0; --d) {
      const Index above =
          d < Dimensions ? (multiply_high(flat, inner[d - 1].multiplier) + flat) >> inner[d - 1].shift : flat;
      at[d] = d < Dimensions ? flat - above * inner[d - 1].divisor : 0;
      flat = above;
    }
    at[0] = flat;
  }

  template <class Index>
  static WF_DEVICE item locate(const wfi_box &box, u64 size, bool grouped, Index unit) {
    item it;
    Index at[3];
    split(unit, box.inner_extent, at);
    split(grouped ? thread_index() : 0, box.local + 1, it.local);
    WF_UNROLL
    for (int d = 0; d < 3; ++d) {
      it.group[d] = d < Dimensions ? box.origin[d] + at[d] : 0;
      it.id[d] = grouped ? it.group[d] * box.local[d].divisor + it.local[d] : it.group[d];
    }
    it.box = &box;
    it.first_size = size;
    it.dimensions = Dimensions;
    it.grouped = grouped;
    return it;
  }
};

template <class Parameters> using range_arguments = with_values<wfi_box, Parameters>;

// `arguments` is a copy that no call sees, so that on the CPU no store of the user's can seem to change it.
template <int Dimensions, range_kind Kind, class Parameters, class Function>
WF_INLINE_CALLS WF_DEVICE void for_each_item(const range_arguments<Parameters> arguments, Function function) {
  box_walker<Dimensions, Kind>::walk(
      arguments, [&](const item &it) { Parameters::call(function, arguments.values, it); });
}

// By deduction, since a kernel may share its name with a function of the platform's, such as norm or select.
template <class R, class... P> typename all_of<P...>::type kernel_parameters(R (*)(item, P...));
template <class R, class... P> typename all_of<P...>::type kernel_parameters(R (*)(item &, P...));
template <class R, class... P> typename all_of<P...>::type kernel_parameters(R (*)(const item &, P...));

} // namespace wf::detail

// The entry of a named kernel. `function` is called by name, through a lambda, so that it can be inlined.
#define WF_NAMED_KERNEL_(entry, function) \
  using entry##_parameters = decltype(::wf::detail::kernel_parameters(function)); \
  WF_SIGNATURE_(entry, entry##_parameters::describe()) \
  WF_ENTRY(entry, 1024, ::wf::detail::range_arguments<entry##_parameters>, \
           ::wf::detail::for_each_item<3, ::wf::detail::range_kind::either, entry##_parameters>( \
               arguments, [](auto &...wf_values) { function(wf_values...); }))
