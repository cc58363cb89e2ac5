// A device function's parameters, and how the host's values reach them: in order, each at a multiple of
// 8 bytes, after the kernel's own arguments.
#pragma once
#include "launch_abi.h"
#include "wave.hpp"

namespace wf::detail {

template <class T> struct plain { using type = T; };
template <class T> struct plain<const T> : plain<T> {};
template <class T> struct plain<T &> : plain<T> {};
template <class T> struct plain<T &&> : plain<T> {};

template <class T> constexpr int words_for = (sizeof(T) + 7) / 8;

template <class T> struct accessed_kind { static constexpr u8 value = 0; }; // but see engines.hpp

template <class... Values> struct value_list {
  static constexpr int words = (0 + ... + words_for<Values>);
  static_assert(sizeof...(Values) <= WFI_MAX_VALUES && words * 8 <= WFI_MAX_VALUE_BYTES,
                "a kernel takes at most 64 arguments, of 3584 bytes in all");
  static_assert((... && __is_trivially_copyable(Values)), "a kernel's arguments must be trivially copyable");

  static constexpr WF_DEVICE wfi_parameters describe(unsigned short in_alignment = 0,
                                                     unsigned short out_alignment = 0) {
    return {sizeof...(Values),
            {sizeof(Values)...},
            in_alignment,
            out_alignment,
            {accessed_kind<Values>::value...}};
  }

  template <class Function, class... Leading>
  static WF_DEVICE auto call(Function function, const u64 *values, Leading... leading) {
    return unpack<Function, Values..., void>::call(function, values, leading...);
  }

private:
  template <class Function, class Next, class... Rest> struct unpack {
    template <class... Ready>
    static WF_DEVICE auto call(Function &function, const u64 *values, Ready &...ready) {
      if constexpr (same<Next, void>) {
        return function(ready...);
      } else {
        Next next = from_bytes<Next>(values);
        return unpack<Function, Rest...>::call(function, values + words_for<Next>, ready..., next);
      }
    }
  };
};

template <class... Parameters> struct all_of {
  using type = value_list<typename plain<Parameters>::type...>;
};
template <int Skip, class... Parameters> struct all_after : all_of<Parameters...> {};
template <int Skip, class First, class... Rest>
struct all_after<Skip, First, Rest...>
    : choose<Skip == 0, all_of<First, Rest...>, all_after<Skip - 1, Rest...>> {};

template <int Skip, class Function> struct parameters_of;
template <int Skip, class R, class C, class... P>
struct parameters_of<Skip, R (C::*)(P...) noexcept> : all_after<Skip, P...> {};
template <int Skip, class R, class C, class... P>
struct parameters_of<Skip, R (C::*)(P...)> : all_after<Skip, P...> {};
template <int Skip, class R, class C, class... P>
struct parameters_of<Skip, R (C::*)(P...) const> : all_after<Skip, P...> {};
template <int Skip, class R, class C, class... P>
struct parameters_of<Skip, R (C::*)(P...) const noexcept> : all_after<Skip, P...> {};

// A lambda's call operator, best match first. Its first parameter may be `auto`, and then the second too.
template <class Lambda, class First> WF_DEVICE auto call_operator(int, int) -> decltype(&Lambda::operator());
template <class Lambda, class First>
WF_DEVICE auto call_operator(int, long) -> decltype(&Lambda::template operator()<First>);
template <class Lambda, class First>
WF_DEVICE auto call_operator(long, long) -> decltype(&Lambda::template operator()<First, u64>);

// The parameters of a lambda after the `Skip` that the library supplies.
template <class Lambda, class First, int Skip>
using extra_parameters = typename parameters_of<Skip, decltype(call_operator<Lambda, First>(0, 0))>::type;

template <class Own, class Parameters> struct with_values : Own {
  u64 values[Parameters::words > 0 ? Parameters::words : 1];
};

} // namespace wf::detail

#define WF_SIGNATURE_(name, ...) \
  extern "C" { \
  WF_EXPORTED_DATA wfi_signature name##_signature = {WFI_SIGNATURE_LABEL #name, __VA_ARGS__}; \
  }
