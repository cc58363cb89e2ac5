// The atomics that CUDA or some release of HIP lacks. Templates, so that the compiler's own take precedence.
#pragma once
#include "platform.hpp"

namespace wf::detail {

template <class T> struct atomic_word {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need a type of 4 or 8 bytes");
  using value = T; // keeps an argument out of template deduction
  using bits = choose<sizeof(T) == 8, u64, u32>;
  static constexpr bool is_float = same<T, float> || same<T, double>;

  static WF_DEVICE bits *at(T *address) { return reinterpret_cast<bits *>(address); }
  static WF_DEVICE bits of(T x) {
    bits word;
    copy_bytes(&word, &x, sizeof x);
    return word;
  }
  static WF_DEVICE T from(bits word) {
    T x;
    copy_bytes(&x, &word, sizeof x);
    return x;
  }

  template <bool Least> static WF_DEVICE T keep_extreme(T *address, T x) {
    bits seen = *static_cast<volatile bits *>(at(address));
    while (Least ? x < from(seen) : x > from(seen)) {
      const bits expected = seen;
      seen = atomicCAS(at(address), expected, of(x));
      if (seen == expected)
        break;
    }
    return from(seen);
  }
};

} // namespace wf::detail

#define WF_FILL_IN_(name, ...) \
  template <class T, class Word = wf::detail::atomic_word<T>> \
  WF_DEVICE T name(T *address, typename wf::detail::atomic_word<T>::value value) { \
    return __VA_ARGS__; \
  }
#define WF_ON_BITS_(name) WF_FILL_IN_(name, Word::from(name(Word::at(address), Word::of(value))))
WF_ON_BITS_(atomicAdd) // integers only: both have the floats'
WF_ON_BITS_(atomicExch)
WF_ON_BITS_(atomicAnd)
WF_ON_BITS_(atomicOr)
WF_ON_BITS_(atomicXor)
WF_FILL_IN_(atomicSub, atomicAdd(address, Word::is_float ? -value : Word::from(0 - Word::of(value))))
WF_FILL_IN_(atomicMin, Word::template keep_extreme<true>(address, value))
WF_FILL_IN_(atomicMax, Word::template keep_extreme<false>(address, value))
#undef WF_ON_BITS_
#undef WF_FILL_IN_

template <class T, class Word = wf::detail::atomic_word<T>>
WF_DEVICE T atomicCAS(T *address, typename wf::detail::atomic_word<T>::value expected,
                      typename wf::detail::atomic_word<T>::value value) {
  return Word::from(atomicCAS(Word::at(address), Word::of(expected), Word::of(value)));
}
