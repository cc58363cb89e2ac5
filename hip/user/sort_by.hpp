// Users' comparisons, fitted to the merge sort.
#pragma once
#include "user_code.hpp"

namespace wf::detail {

template <class T, class Code> struct by_lambda {
  using item = T;
  using Shown = decltype(shown(T{}));
  using parameters = typename all_parameters<decltype(Code::function()), Shown, Shown>::template after<2>;
  static constexpr bool sorts = true;
  const u64 *values;

  template <class Arguments>
  WF_DEVICE explicit by_lambda(const Arguments &arguments) : values(arguments.values) {}

  WF_DEVICE bool operator()(const T &a, const T &b) const {
    const auto comes_first = parameters::call(Code::function(), values, shown(a), shown(b));
    static_assert(same<decltype(comes_first), const bool>,
                  "wavefold refuses: the comparison must return a bool that is true if a comes before b, "
                  "such as a < b, and not a number as for qsort");
    return comes_first;
  }
};

template <class T, class Code>
constexpr WF_DEVICE void note_types(wfi_parameter_types &types, by_lambda<T, Code> * /*part*/) {
  using Shown = decltype(shown(T{}));
  for (int i = 0; i < 2; ++i)
    types.operands[i] = all_parameters<decltype(Code::function()), Shown, Shown>::code(i);
}

} // namespace wf::detail
