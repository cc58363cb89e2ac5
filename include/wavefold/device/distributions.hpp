// The distributions, for users' kernels and for wf_generate alike.
//
// Each is a struct that gives `value`s from an engine. A value takes exactly `outputs` of the engine's
// outputs, so that a work-item can jump to any place in an array. Some give two values at a time.
#pragma once
#include "engines.hpp"
#include "platform_maths.hpp"
#include "poisson.hpp"

namespace wf {

template <class T> struct pair { T first, second; };

namespace detail {

template <class T> constexpr bool is_real = same<T, float> || same<T, double>;
template <class Engine> using scale_of = typename engine_facts<Engine>::scale;

WF_DEVICE float logarithm(float x) { return logf(x); }
WF_DEVICE double logarithm(double x) { return log(x); }
WF_DEVICE float exponential_of(float x) { return expf(x); }
WF_DEVICE double exponential_of(double x) { return exp(x); }

template <class T> WF_DEVICE T last_below(T x) {
  using Bits = choose<sizeof(T) == 4, u32, u64>;
  const Bits bits = bit_cast<Bits>(x), least_negative = ~(~Bits{0} >> 1) + 1;
  return bit_cast<T, Bits>(x > 0 ? bits - 1 : x < 0 ? bits + 1 : least_negative);
}

template <class T> WF_DEVICE T first_above(T x) { return -last_below(-x); }

// oneMKL's real on [a, b], operation for operation. Rounding can take it to b, or just below a.
template <class T, class Scale> struct real_of_output {
  T step, origin;

  WF_DEVICE real_of_output(T a, T b) : step((b - a) / static_cast<T>(Scale::modulus)), origin(a) {
    if constexpr (Scale::is_centred) {
      const T sum = a + b;
      // NOLINTNEXTLINE(misc-redundant-expression): it is NaN if the sum overflowed
      origin = sum - sum == 0 ? sum / 2 : a / 2 + b / 2;
    }
  }
  template <class Output> WF_DEVICE T operator()(Output output) const {
    if constexpr (Scale::is_centred)
      return rounded_product(static_cast<T>(static_cast<i32>(output)), step) + origin;
    else
      return rounded_product(static_cast<T>(output), step) + origin;
  }
};

// The same for [0, 1], in fewer operations.
template <class T, class Scale, class Output> WF_DEVICE T unit_real(Output output) {
  constexpr T step = 1 / static_cast<T>(Scale::modulus);
  if constexpr (Scale::is_centred)
    return exact_product_plus(static_cast<T>(static_cast<i32>(output)), step, T{0.5});
  else
    return rounded_product(static_cast<T>(output), step);
}

// How far from 0 or 1 a unit real lies that has rounded to it; always less than any other real's distance.
// A float has lost the output's low bits, which now place it in (0, 2^-25). A double takes half a step.
template <class T, class Scale, class Output> WF_DEVICE T lost_distance(Output output) {
  if constexpr (same<T, float>) // (bits + 1/2) / 2^32 with no conversion: 2^-9 has a last place of 2^-32
    return bit_cast<float, u32>(0x3b000000 | (Scale::digit(output) & 127)) - (0x1p-9F - 0x1p-33F);
  else
    return 0.5 / Scale::modulus;
}

// Only a centred output can give 0.
template <class T, class Scale, class Output> WF_DEVICE T positive_unit_real(Output output) {
  const T u = unit_real<T, Scale>(output);
  return Scale::is_centred ? at_least(u, lost_distance<T, Scale>(output)) : u;
}

template <class Engine> WF_DEVICE auto next_output(Engine &engine) {
  return engine_facts<Engine>::next(engine);
}

// (digit * (last + 1) + scaled) / radix. `IsNarrow` if `last` is below 2^32.
template <class Scale, bool IsNarrow> WF_DEVICE u64 shifted_in(u64 digit, u64 last, u64 scaled) {
  constexpr u64 half = 0xffffffff;
  const u64 low = digit * (last & half) + digit + (scaled & half);
  if constexpr (IsNarrow)
    return low / Scale::radix;
  const u64 high = digit * (last >> 32) + (scaled >> 32) + (low >> 32);
  return high / Scale::radix << 32 | (high % Scale::radix << 32 | (low & half)) / Scale::radix;
}

// (last + 1) times a fraction of `Digits` outputs, rounded down. The first output is the least significant.
// Rejection would have no bias at all, but no fixed number of outputs.
template <class Scale, int Digits, bool IsNarrow = false, class Engine>
WF_DEVICE u64 scaled_fraction(Engine &engine, u64 last) {
  u64 scaled = 0;
  WF_UNROLL
  for (int i = 0; i < Digits; ++i)
    scaled = shifted_in<Scale, IsNarrow>(Scale::digit(next_output(engine)), last, scaled);
  return scaled;
}

template <class T, int Outputs = 1, bool InPairs = false> struct distribution {
  using value = T;
  static constexpr int outputs = Outputs;
  static constexpr bool in_pairs = InPairs;
};

template <class T, class Scale> struct draw_bits : distribution<T> {
  WF_DEVICE draw_bits(double /*a*/, double /*b*/) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const { return next_output(engine); }
};

template <class T, class Scale> struct draw_uniform : distribution<T> {
  static_assert(is_real<T>, "this distribution gives a float or a double");
  real_of_output<T, Scale> real;
  T least, most;

  WF_DEVICE draw_uniform(T a, T b) : real(a, b), least(a), most(last_below(b)) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return clamped(real(next_output(engine)), least, most);
  }
};

// On [0, 1), a multiple of 2^-53. Its leading digit is the first output, as in a real from one output.
template <class T, class Scale> struct draw_uniform_53 : distribution<double, 2> {
  double least, width, most;

  WF_DEVICE draw_uniform_53(double a, double b) : least(a), width(b - a), most(last_below(b)) {}
  template <class Engine> WF_DEVICE double operator()(Engine &engine) const {
    constexpr u64 last = (u64{1} << 53) - 1;
    const u32 high = Scale::digit(next_output(engine)), low = Scale::digit(next_output(engine));
    const u64 steps = shifted_in<Scale, false>(high, last, shifted_in<Scale, false>(low, last, 0));
    return clamped(least + rounded_product(static_cast<double>(steps) * 0x1p-53, width), least, most);
  }
};

// From `least` to `least + last`. Two values' chances differ by a share of 2^-29 at most.
template <class T, class Scale> struct draw_integers : distribution<T, sizeof(T) <= 4 ? 2 : 3> {
  u64 least, last;

  WF_DEVICE draw_integers(u64 low, u64 high) : least(low), last(high - low) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return static_cast<T>(least +
                          scaled_fraction<Scale, draw_integers::outputs, sizeof(T) <= 4>(engine, last));
  }
};

// oneMKL's way, whose float is too coarse for a chance near 0 or 1.
template <class T, class Scale> struct draw_bernoulli : distribution<T> {
  float probability;

  WF_DEVICE draw_bernoulli(double p, double /*b*/) : probability(static_cast<float>(p)) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return unit_real<float, Scale>(next_output(engine)) < probability;
  }
};

// Compares an integer that is uniform below 2^64 - 1, so that a chance of 1 has a threshold too.
template <class T, class Scale> struct draw_lopsided_bernoulli : distribution<T, 3> {
  static constexpr u64 certain = ~u64{0};
  u64 threshold;

  WF_DEVICE draw_lopsided_bernoulli(double p, double /*b*/)
      : threshold(p >= 1  ? certain
                  : p > 0 ? static_cast<u64>(p * 0x1p64)
                          : 0) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return scaled_fraction<Scale, 3>(engine, certain - 1) < threshold;
  }
};

template <class T, class Scale> struct draw_gaussian : distribution<T, 1, true> {
  static_assert(is_real<T>, "this distribution gives a float or a double");
  T mean, deviation;

  WF_DEVICE draw_gaussian(T a, T b) : mean(a), deviation(b) {}
  template <class Engine> WF_DEVICE pair<T> operator()(Engine &engine) const {
    const T radius = gaussian_radius(positive_unit_real<T, Scale>(next_output(engine)));
    T sine, cosine;
    sin_cos_of_turns(unit_real<T, Scale>(next_output(engine)), sine, cosine);
    return {mean + rounded_product(deviation, radius * sine),
            mean + rounded_product(deviation, radius * cosine)};
  }
};

template <class T, class Scale> struct draw_lognormal : distribution<T, 1, true> {
  draw_gaussian<T, Scale> normal;

  WF_DEVICE draw_lognormal(T a, T b) : normal(a, b) {}
  template <class Engine> WF_DEVICE pair<T> operator()(Engine &engine) const {
    const pair<T> z = normal(engine);
    return {exponential_of(z.first), exponential_of(z.second)};
  }
};

template <class T, class Scale> struct draw_exponential : distribution<T> {
  static_assert(is_real<T>, "this distribution gives a float or a double");
  T displacement, scale, least;

  WF_DEVICE draw_exponential(T a, T b) : displacement(a), scale(b), least(b > 0 ? first_above(a) : a) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    const auto output = next_output(engine);
    // -ln(1 - d) is d, for a d that small.
    const T standard =
        at_least(-logarithm(positive_unit_real<T, Scale>(output)), lost_distance<T, Scale>(output));
    return at_least(displacement + rounded_product(scale, standard), least);
  }
};

// One output nearly always settles the value. For the rest, such as the far tails, the next one is looked at
// and left in the engine.
template <class Scale, class Engine> WF_DEVICE double fraction_after(u32 digit, Engine ahead) {
  constexpr double radix = Scale::radix;
  return clamped((digit + (Scale::digit(next_output(ahead)) + 0.5) / radix) / radix, 0.0, 1 - 0x1p-53);
}

template <class T, class Scale> struct draw_poisson : distribution<T> {
  double mean;

  WF_DEVICE draw_poisson(double a, double /*b*/) : mean(a > 0 ? clamped(a, 0.0, 0x1p63) : 0) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    const u32 digit = Scale::digit(next_output(engine));
    return static_cast<T>(poisson_quantile(fraction_after<Scale>(digit, engine), mean));
  }
};

} // namespace detail

// Each gives what wf_generate gives for n = 1; gaussian_pair, for n = 2.

template <class T, class Engine> WF_DEVICE T uniform(Engine &engine, T a, T b) {
  if constexpr (detail::is_real<T>)
    return detail::draw_uniform<T, detail::scale_of<Engine>>(a, b)(engine);
  else
    return detail::draw_integers<T, detail::scale_of<Engine>>(a, a < b ? b - 1 : a)(engine);
}
template <class Engine> WF_DEVICE double uniform_53(Engine &engine, double a, double b) {
  return detail::draw_uniform_53<double, detail::scale_of<Engine>>(a, b)(engine);
}
template <class T, class Engine> WF_DEVICE T integer(Engine &engine, T low, T high) {
  return detail::draw_integers<T, detail::scale_of<Engine>>(low, high)(engine);
}
template <class Engine> WF_DEVICE bool bernoulli(Engine &engine, double p) {
  const auto rounded = static_cast<float>(p); // as oneMKL takes it; wf_generate chooses alike
  return rounded >= 0.01F && rounded <= 0.99F
             ? detail::draw_bernoulli<bool, detail::scale_of<Engine>>(p, 0)(engine)
             : detail::draw_lopsided_bernoulli<bool, detail::scale_of<Engine>>(p, 0)(engine);
}
template <class T, class Engine> WF_DEVICE pair<T> gaussian_pair(Engine &engine, T mean, T deviation) {
  return detail::draw_gaussian<T, detail::scale_of<Engine>>(mean, deviation)(engine);
}
template <class T, class Engine> WF_DEVICE T gaussian(Engine &engine, T mean, T deviation) {
  return gaussian_pair(engine, mean, deviation).first;
}
template <class T, class Engine> WF_DEVICE T lognormal(Engine &engine, T mean, T deviation) {
  return detail::draw_lognormal<T, detail::scale_of<Engine>>(mean, deviation)(engine).first;
}
template <class T, class Engine> WF_DEVICE T exponential(Engine &engine, T displacement, T scale) {
  return detail::draw_exponential<T, detail::scale_of<Engine>>(displacement, scale)(engine);
}
template <class Engine> WF_DEVICE uint64_t poisson(Engine &engine, double mean) {
  return detail::draw_poisson<uint64_t, detail::scale_of<Engine>>(mean, 0)(engine);
}

} // namespace wf
