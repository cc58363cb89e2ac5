// A user's lambda over a range. One kernel serves every block size up to its bound.
#pragma once
#include "core/arguments.h"
#include "tile/block.hpp"
#include <wavefold/device/box_walker.hpp>

namespace wf::detail {

template <int Dimensions, range_kind Kind> struct range_form {
  static constexpr int dimensions = Dimensions;
  static constexpr range_kind kind = Kind;
};

template <class Code> struct functor : Code {
  using parameters = extra_parameters<decltype(Code::function()), item, 1>;
};

template <class Bound, class Range, class Functor, class Arguments>
WF_DEVICE void parallel_for(const Arguments &arguments) {
  if (arguments.units <= WFI_MOST_EARLY_ITEMS)
    wait_for_earlier_kernels();
  for_each_item<Range::dimensions, Range::kind, typename Functor::parameters>(arguments, Functor::function());
}

} // namespace wf::detail
