// Where a kernel's items come from. A source has an array of `stored` values, and makes an `item` of each.
// The other kind, through a user's map, is in user/user_code.hpp.
#pragma once
#include "block.hpp"
#include "core/arguments.h"
#include "core/pack.hpp"
#include "core/types.hpp"

namespace wf::detail {

template <class In> struct array_source {
  using stored = In;
  using item = In;
  static constexpr bool maps = false;
  const In *in;

  template <class Arguments>
  WF_DEVICE explicit array_source(const Arguments &arguments)
      : in(static_cast<const In *>(arguments.span.in)) {}

  WF_DEVICE bool has_array() const { return true; }
  WF_DEVICE In make(const In &value, u64 /*index*/) const { return value; }
  WF_DEVICE void prefetch(tile tile) const { detail::prefetch(in + tile.first, tile.count * sizeof(In)); }
};

template <class Source> WF_DEVICE auto item_at(const Source &source, u64 index) {
  using Stored = typename Source::stored;
  return source.make(source.has_array() ? load_one(source.in + index) : Stored{}, index);
}

} // namespace wf::detail
