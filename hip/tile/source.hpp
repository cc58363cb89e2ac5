// Where a kernel's items come from. A source gives `item`s, N at a time, by their index in the array.
// The other kind, through a user's map, is in user/user_code.hpp.
#pragma once
#include "block.hpp"
#include "core/arguments.h"
#include "core/pack.hpp"
#include "core/types.hpp"

namespace wf::detail {

template <class In> struct array_source {
  using item = In;
  static constexpr int stored_bytes = sizeof(In);
  const In *in;

  template <class Arguments>
  WF_DEVICE explicit array_source(const Arguments &arguments)
      : in(static_cast<const In *>(arguments.span.in)) {}

  template <int N> WF_DEVICE bool fits(u64 index) const { return pack<In, N>::fits(in + index); }

  // A constant `offset` becomes part of the instruction.
  template <int N> WF_DEVICE auto load(u64 index, int offset) const {
    return pack<In, N>::load(in + index + offset);
  }

  WF_DEVICE void prefetch(tile tile) const { detail::prefetch(in + tile.first, tile.count * sizeof(In)); }
};

template <class Source> WF_DEVICE auto item_at(const Source &source, u64 index) {
  return bit_cast<typename Source::item>(source.template load<1>(index, 0));
}

} // namespace wf::detail
