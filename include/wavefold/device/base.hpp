// What kernels would take from the standard library, which the runtime compilers do not have.
#pragma once

namespace wf::detail {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

template <bool Condition, class Yes, class No> struct choice { using type = Yes; };
template <class Yes, class No> struct choice<false, Yes, No> { using type = No; };
template <bool Condition, class Yes, class No> using choose = typename choice<Condition, Yes, No>::type;

template <int N> constexpr int log2_of = 1 + log2_of<N / 2>;
template <> inline constexpr int log2_of<1> = 0;

// What an atomic instruction does to an unsigned word.
enum class merge { add, max, bit_or, bit_xor };

// Work-items [first, first + count) of a block, all in one wave.
struct lane_range {
  u32 first, count;
};

} // namespace wf::detail
