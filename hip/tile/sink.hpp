// Where a kernel's items go. A sink takes `item`s, N at a time, by their offset from where it stands.
// The other kind, through options.store, is in user/user_code.hpp.
#pragma once
#include "core/pack.hpp"

namespace wf::detail {

template <class Out> struct array_sink {
  using item = Out;
  using unit = unit_of<Out>; // the smallest piece that it takes
  static constexpr bool is_array = true;
  Out *out;

  WF_DEVICE explicit array_sink(void *array) : out(static_cast<Out *>(array)) {}
  template <class Arguments> static WF_DEVICE array_sink of(const Arguments &arguments) {
    return array_sink(arguments.span.out);
  }

  WF_DEVICE array_sink from(u64 index) const { return array_sink(out + index); }
  template <class Unit> WF_DEVICE array_sink<Unit> as() const { return array_sink<Unit>(out); }
  template <int N> WF_DEVICE bool fits() const { return pack<Out, N>::fits(out); }
  // Its distance in items from the last multiple of `Items` of them in memory.
  template <int Items> WF_DEVICE u64 skew() const { return reinterpret_cast<u64>(out) / sizeof(Out) % Items; }

  // For items that stream out. A constant `offset` becomes part of the instruction.
  template <int N> WF_DEVICE void store(int offset, const Out *items) const {
    pack<Out, N>::store(out + offset, items);
  }
  // For a result by itself, and for loops that a CPU's compiler should vectorise.
  WF_DEVICE void put(u64 index, const Out &item) const { out[index] = item; }
};

} // namespace wf::detail
