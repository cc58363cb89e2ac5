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
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    const auto output = engine_facts<Engine>::next(engine);
    if constexpr (Scale::is_centred)
      return rounded_product(static_cast<T>(static_cast<i32>(output)), step) + origin;
    else
      return rounded_product(static_cast<T>(output), step) + origin;
  }
};

template <class T, class Engine> WF_DEVICE T unit_real(Engine &engine) {
  return real_of_output<T, scale_of<Engine>>(0, 1)(engine);
}

// Only a centred output can give 0. It then stands for the middle of the reals that round to it.
template <class T, class Engine> WF_DEVICE T positive_unit_real(Engine &engine) {
  const T u = unit_real<T>(engine);
  if constexpr (scale_of<Engine>::is_centred)
    return clamped(u, static_cast<T>(same<T, float> ? 0x1p-27 : 0x1p-33), T{1});
  else
    return u;
}

template <class T, int Outputs = 1, bool InPairs = false> struct distribution {
  using value = T;
  static constexpr int outputs = Outputs;
  static constexpr bool in_pairs = InPairs;
};

template <class T, class Scale> struct draw_bits : distribution<T> {
  WF_DEVICE draw_bits(double /*a*/, double /*b*/) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return engine_facts<Engine>::next(engine);
  }
};

template <class T, class Scale> struct uniform_real : distribution<T> {
  real_of_output<T, Scale> real;
  T least, most;

  WF_DEVICE uniform_real(T a, T b) : real(a, b), least(a), most(last_below(b)) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return clamped(real(engine), least, most);
  }
};

// The range times a fraction of two or three digits, rounded down. Rejection would have no bias at all, but
// no fixed number of outputs; this way, two values' chances differ by a share of 2^-29 at most.
template <class T, class Scale> struct uniform_integer : distribution<T, sizeof(T) <= 4 ? 2 : 3> {
  u64 least, range;

  WF_DEVICE uniform_integer(i64 a, i64 b) : least(a), range(static_cast<u64>(b) - least) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    u64 scaled = 0;
    WF_UNROLL
    for (int i = 0; i < uniform_integer::outputs; ++i)
      scaled = shifted_in(Scale::digit(engine_facts<Engine>::next(engine)), scaled);
    return static_cast<T>(least + scaled);
  }

private:
  WF_DEVICE u64 shifted_in(u64 digit, u64 scaled) const { // (digit * range + scaled) / radix
    if constexpr (sizeof(T) <= 4)
      return (digit * range + scaled) / Scale::radix;
    constexpr u64 half = 0xffffffff;
    const u64 low = digit * (range & half) + (scaled & half);
    const u64 high = digit * (range >> 32) + (scaled >> 32) + (low >> 32);
    return high / Scale::radix << 32 | (high % Scale::radix << 32 | (low & half)) / Scale::radix;
  }
};

template <class T, class Scale>
using draw_uniform = choose<is_real<T>, uniform_real<T, Scale>, uniform_integer<T, Scale>>;

template <class T, class Scale> struct draw_bernoulli : distribution<T> {
  float probability;

  WF_DEVICE draw_bernoulli(double p, double /*b*/) : probability(static_cast<float>(p)) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return uniform_real<float, Scale>(0, 1)(engine) < probability;
  }
};

template <class T, class Scale> struct draw_gaussian : distribution<T, 1, true> {
  static_assert(is_real<T>, "this distribution gives a float or a double");
  T mean, deviation;

  WF_DEVICE draw_gaussian(T a, T b) : mean(a), deviation(b) {}
  template <class Engine> WF_DEVICE pair<T> operator()(Engine &engine) const {
    const T radius = gaussian_radius(positive_unit_real<T>(engine));
    T sine, cosine;
    sin_cos_of_turns(unit_real<T>(engine), sine, cosine);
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
  T displacement, scale;

  WF_DEVICE draw_exponential(T a, T b) : displacement(a), scale(b) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    return displacement - rounded_product(scale, logarithm(positive_unit_real<T>(engine)));
  }
};

template <class T, class Scale> struct draw_poisson : distribution<T, 2> {
  double mean;

  WF_DEVICE draw_poisson(double a, double /*b*/) : mean(a > 0 ? clamped(a, 0.0, 0x1p52) : 0) {}
  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    constexpr double radix = Scale::radix, most = sizeof(T) == 4 ? 0xffffffff : 0x1p53;
    const double low = Scale::digit(engine_facts<Engine>::next(engine));
    const double high = Scale::digit(engine_facts<Engine>::next(engine));
    const double u = clamped((high + (low + 0.5) / radix) / radix, 0.0, 1 - 0x1p-53);
    return static_cast<T>(clamped(poisson_quantile(u, mean), 0.0, most));
  }
};

} // namespace detail

// Each gives what wf_generate gives for n = 1; gaussian_pair, for n = 2.

template <class T, class Engine> WF_DEVICE T uniform(Engine &engine, T a, T b) {
  return detail::draw_uniform<T, detail::scale_of<Engine>>(a, b)(engine);
}
template <class Engine> WF_DEVICE bool bernoulli(Engine &engine, double p) {
  return detail::draw_bernoulli<bool, detail::scale_of<Engine>>(p, 0)(engine);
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
template <class Engine> WF_DEVICE uint32_t poisson(Engine &engine, double mean) {
  return detail::draw_poisson<uint32_t, detail::scale_of<Engine>>(mean, 0)(engine);
}

} // namespace wf
