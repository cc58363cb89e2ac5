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

// The first of `Among` is at `Place`. 0 if T is not among them.
template <class T, int Place, class... Among> constexpr u16 place_of = 0;
template <class T, int Place, class First, class... Rest>
constexpr u16 place_of<T, Place, First, Rest...> = same<T, First> ? Place : place_of<T, Place + 1, Rest...>;

// The code of a type, as launch_abi.h defines it. The numbers are in the order of wf_type.
template <class T, bool = __is_enum(T)> struct code_of {
  static constexpr u16 value =
      same<T, bool> ? u16{WFI_BOOL} : place_of<T, 1, i8, u8, i16, u16, i32, u32, i64, u64, float, double>;
};
template <> struct code_of<char> : code_of<choose<(char(-1) < 0), i8, u8>> {};
template <> struct code_of<long> : code_of<i64> {};
template <> struct code_of<unsigned long> : code_of<u64> {};
template <class T> struct code_of<T, true> : code_of<__underlying_type(T)> {};
template <class T> struct code_of<T *> { static constexpr u16 value = WFI_POINTER + code_of<T>::value; };
template <class T, size_t N> struct code_of<T (*)[N]> : code_of<T *> {};
template <class T> struct code_of<T *__restrict__> : code_of<T *> {};
template <class T> struct code_of<const T, false> : code_of<T> {};
template <class T> struct code_of<volatile T, false> : code_of<T> {};
template <class T> struct code_of<const volatile T, false> : code_of<T> {};

template <class T> constexpr bool may_write = false;
template <class T> constexpr bool may_write<T *> = !same<T, const T>;
template <class T> constexpr bool may_write<T *__restrict__> = may_write<T *>;

// Whether one number's type is smaller than another's, or drops its fraction. A truth value is left alone.
template <class To, class From> constexpr WF_DEVICE bool narrows() {
  constexpr u16 to = code_of<To>::value, from = code_of<From>::value, first_float = code_of<float>::value;
  return to > 0 && to < WFI_BOOL && from > 0 && from < WFI_BOOL &&
         (sizeof(To) < sizeof(From) || (to < first_float && from >= first_float));
}

template <class T> constexpr int words_for = (sizeof(T) + 7) / 8;

template <class T> struct accessed_kind { static constexpr u8 value = 0; }; // but see engines.hpp

template <class... Values> struct value_list {
  static constexpr int words = (0 + ... + words_for<Values>);
  static_assert(sizeof...(Values) <= WFI_MAX_VALUES && words * 8 <= WFI_MAX_VALUE_BYTES,
                "a kernel takes at most 64 arguments, of 3584 bytes in all");
  static_assert((... && __is_trivially_copyable(Values)), "a kernel's arguments must be trivially copyable");

  // With a constant for `unused`, nvcc would drop each `...` from the code that it hands the host.
  static constexpr WF_DEVICE wfi_parameters describe(u32 unused = 0) {
    return {sizeof...(Values),
            {sizeof(Values)...},
            unused,
            {accessed_kind<Values>::value...},
            {WFI_TYPES_MARK,
             {u16(code_of<Values>::value + may_write<Values> * WFI_WRITES)...},
             0,
             0,
             {},
             {},
             0,
             0,
             0,
             0}};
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

template <class... Parameters> struct parameter_list {
  static constexpr int count = sizeof...(Parameters);
  template <int Skip> using after = typename all_after<Skip, Parameters...>::type;
  static constexpr WF_DEVICE u16 code(int position) {
    const u16 codes[] = {code_of<typename plain<Parameters>::type>::value..., 0, 0};
    return codes[position];
  }
};
template <class R, class C, class... P> WF_DEVICE parameter_list<P...> listed(R (C::*)(P...));
template <class R, class C, class... P> WF_DEVICE parameter_list<P...> listed(R (C::*)(P...) const);

// A lambda's parameters, best match first, with First and Second for those that are `auto`. An overloaded
// functor has none that can be known.
template <class Lambda, class First, class Second>
WF_DEVICE auto parameters_of(int, int, int) -> decltype(detail::listed(&Lambda::operator()));
template <class Lambda, class First, class Second>
WF_DEVICE auto parameters_of(int, int, long)
    -> decltype(detail::listed(&Lambda::template operator()<First, Second>));
template <class Lambda, class First, class Second>
WF_DEVICE auto parameters_of(int, long, long)
    -> decltype(detail::listed(&Lambda::template operator()<First>));
template <class Lambda, class First, class Second> WF_DEVICE parameter_list<> parameters_of(long, long, long);

template <class Lambda, class First, class Second = u64>
using all_parameters = decltype(parameters_of<Lambda, First, Second>(0, 0, 0));

// The parameters of a lambda after the `Skip` that the library supplies.
template <class Lambda, class First, int Skip>
using extra_parameters = typename all_parameters<Lambda, First>::template after<Skip>;

template <class Own, class Parameters> struct with_values : Own {
  u64 values[Parameters::words > 0 ? Parameters::words : 1];
};

} // namespace wf::detail

#define WF_SIGNATURE_(name, ...) \
  extern "C" { \
  WF_EXPORTED_DATA wfi_signature name##_signature = {WFI_SIGNATURE_LABEL #name, __VA_ARGS__}; \
  }
