// MRG32k3a, MCG31m1 and MCG59, with oneMKL's streams. Each skips ahead by raising its step to a power.
#pragma once
#include "integers.hpp"
#include "platform_maths.hpp"

namespace wf {
namespace detail {

// Not words[at]: an index known only at run time puts the array in a GPU's scratch memory.
WF_DEVICE u64 word_at(const uint64_t *words, int count, int at) {
  u64 found = 0;
  for (int i = 0; i < count; ++i)
    found |= words[i] & (0 - static_cast<u64>(i == at));
  return found;
}

// Ring::one(), stepped as many times as the exponent says. Its words come least significant first.
template <class Ring> WF_DEVICE auto power_of_step(const uint64_t *exponent, int count) {
  auto power = Ring::one();
  int words = count;
  while (words > 0 && word_at(exponent, count, words - 1) == 0)
    --words;
  if (words == 0)
    return power;
  const u64 top = word_at(exponent, count, words - 1);
  int bit = top >> 32 ? 63 - leading_zeros(top >> 32) : 31 - leading_zeros(static_cast<u32>(top));
  for (; words-- > 0; bit = 63)
    for (const u64 word = word_at(exponent, count, words); bit >= 0; --bit) {
      power = Ring::squared(power);
      if (word >> bit & 1)
        power = Ring::stepped(power);
    }
  return power;
}

// x[n] = A1 x[n-1] + A2 x[n-2] - A3 x[n-3], modulo 2^32 - Gap.
template <u32 Gap, u32 A1, u32 A2, u32 A3> struct recurrence {
  static constexpr u32 modulus = 0 - Gap;
  u32 x0, x1, x2; // the oldest first

  static WF_DEVICE recurrence seeded(u64 s0, u64 s1, u64 s2) {
    const recurrence made = {static_cast<u32>(s0 % modulus), static_cast<u32>(s1 % modulus),
                             static_cast<u32>(s2 % modulus)};
    return made.x0 | made.x1 | made.x2 ? made : recurrence{1, 0, 0};
  }

  WF_DEVICE u32 next() {
    *this = {x1, x2, reduced(times<A1>(x2) + times<A2>(x1) + times<A3>(modulus - x0))};
    return x2;
  }

  // If z^n = c0 + c1 z + c2 z^2 modulo the characteristic polynomial, x[n] = c0 x[0] + c1 x[1] + c2 x[2].
  // Squaring that takes 6 products, where a step matrix takes 27.
  struct polynomial {
    u32 c0, c1, c2;
  };

  WF_DEVICE void skip(const uint64_t *count, int words) { skip_by(power_of_step<recurrence>(count, words)); }
  WF_DEVICE void skip_by(polynomial p) {
    const u32 y0 = dot(p);
    next();
    const u32 y1 = dot(p);
    next();
    *this = {y0, y1, dot(p)};
  }

  static WF_DEVICE polynomial one() { return {1, 0, 0}; }
  static WF_DEVICE polynomial stepped(polynomial p, u64 plus = 0) { // p z + plus
    return {reduced(times<A3>(modulus - p.c2) + plus), A2 != 0 ? reduced(times<A2>(p.c2) + p.c0) : p.c0,
            A1 != 0 ? reduced(times<A1>(p.c2) + p.c1) : p.c1};
  }
  static WF_DEVICE polynomial squared(polynomial p) {
    const polynomial upper = {reduced(2 * product(p.c0, p.c2) + product(p.c1, p.c1)),
                              reduced(2 * product(p.c1, p.c2)), reduced(product(p.c2, p.c2))};
    return stepped(stepped(upper, 2 * product(p.c0, p.c1)), product(p.c0, p.c0));
  }
  static WF_DEVICE polynomial multiplied(polynomial p, polynomial q) {
    const polynomial upper = {reduced(product(p.c0, q.c2) + product(p.c1, q.c1) + product(p.c2, q.c0)),
                              reduced(product(p.c1, q.c2) + product(p.c2, q.c1)),
                              reduced(product(p.c2, q.c2))};
    return stepped(stepped(upper, product(p.c0, q.c1) + product(p.c1, q.c0)), product(p.c0, q.c0));
  }

private:
  template <u32 Factor> static WF_DEVICE u64 times(u32 x) {
    return Factor == 0 ? 0 : wide_product(x, Factor);
  }
  static WF_DEVICE u64 folded(u64 x) { return times<Gap>(x >> 32) + static_cast<u32>(x); }
  static WF_DEVICE u64 product(u32 a, u32 b) { return folded(wide_product(a, b)); } // below 2^47

  static WF_DEVICE u32 reduced(u64 x) { // from below 2^54
    if constexpr (Gap >= 512)
      x = folded(x);
    const u32 low = static_cast<u32>(x), sum = low + static_cast<u32>(x >> 32) * Gap;
    return sum < low || sum >= modulus ? sum + Gap : sum;
  }

  WF_DEVICE u32 dot(polynomial p) const {
    return reduced(product(p.c0, x0) + product(p.c1, x1) + product(p.c2, x2));
  }
};

struct modulo_2_31_less_1 {
  using word = uint32_t;
  static constexpr u64 modulus = 0x7fffffff, multiplier = 1132489760;
  static WF_DEVICE word times(word a, word b) {
    const u64 product = wide_product(a, b);
    const u32 sum = static_cast<u32>(product & modulus) + static_cast<u32>(product >> 31);
    return sum >= modulus ? sum - static_cast<u32>(modulus) : sum;
  }
};

struct modulo_2_59 {
  using word = uint64_t;
  static constexpr u64 modulus = u64{1} << 59, multiplier = 302875106592253; // 13^13
  static WF_DEVICE word times(word a, word b) { return a * b % modulus; }
};

// Output n is the seed times the multiplier to the n, so the first is the seed itself.
template <class Modulo> class multiplicative {
  using word = typename Modulo::word;
  word x;

  struct ring {
    static WF_DEVICE word one() { return 1; }
    static WF_DEVICE word squared(word p) { return Modulo::times(p, p); }
    static WF_DEVICE word stepped(word p) { return Modulo::times(p, Modulo::multiplier); }
  };
  WF_DEVICE void skip(const uint64_t *count, int words) {
    x = Modulo::times(x, power_of_step<ring>(count, words));
  }

public:
  WF_DEVICE multiplicative(uint64_t seed, uint64_t offset)
      : x(seed % Modulo::modulus ? static_cast<word>(seed % Modulo::modulus) : 1) {
    skip_ahead(offset);
  }
  template <size_t S, size_t O>
  WF_DEVICE multiplicative(const uint64_t (&seed)[S], const uint64_t (&offset)[O])
      : multiplicative(seed[0], 0) {
    skip(offset, O);
  }

  WF_DEVICE word bits() {
    const word output = x;
    x = ring::stepped(x);
    return output;
  }
  WF_DEVICE void skip_ahead(uint64_t outputs) { skip(&outputs, 1); }
  template <size_t N> WF_DEVICE void skip_ahead(const uint64_t (&outputs)[N]) { skip(outputs, N); }
};

} // namespace detail

struct mcg31m1 : detail::multiplicative<detail::modulo_2_31_less_1> {
  using multiplicative::multiplicative;
};

struct mcg59 : detail::multiplicative<detail::modulo_2_59> {
  using multiplicative::multiplicative;
};

struct alignas(8) mrg32k3a {
  WF_DEVICE mrg32k3a(uint64_t seed, uint64_t offset) : x(first_::seeded(seed, 1, 1)), y{1, 1, 1} {
    skip_ahead(offset);
  }

  // The seed's words are the last three values of each recurrence, the oldest first. Missing ones are 1.
  template <size_t S, size_t O>
  WF_DEVICE mrg32k3a(const uint64_t (&seed)[S], const uint64_t (&offset)[O])
      : x(first_::seeded(seed[0], word<1>(seed), word<2>(seed))),
        y(second_::seeded(word<3>(seed), word<4>(seed), word<5>(seed))) {
    skip_ahead(offset);
  }

  WF_DEVICE uint32_t bits() {
    const detail::u32 a = x.next(), b = y.next();
    return a > b ? a - b : a - b + first_::modulus;
  }

  WF_DEVICE void skip_ahead(uint64_t outputs) {
    if (outputs == 0)
      return;
    x.skip(&outputs, 1);
    y.skip(&outputs, 1);
  }
  template <size_t N> WF_DEVICE void skip_ahead(const uint64_t (&outputs)[N]) {
    x.skip(outputs, N);
    y.skip(outputs, N);
  }

  // For wf_generate, which has the powers of each step in a table.
  using first_ = detail::recurrence<209, 0, 1403580, 810728>;
  using second_ = detail::recurrence<22853, 527612, 0, 1370589>;
  WF_DEVICE void skip_by_(first_::polynomial p, second_::polynomial q) {
    x.skip_by(p);
    y.skip_by(q);
  }

private:
  first_ x;
  second_ y;

  template <size_t I, size_t N> static WF_DEVICE detail::u64 word(const uint64_t (&words)[N]) {
    if constexpr (I < N)
      return words[I];
    else
      return 1;
  }
};

} // namespace wf
