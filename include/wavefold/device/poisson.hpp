// The inverse of the Poisson distribution function: the least k with u < CDF(k), in bounded time.
#pragma once
#include "builtins.hpp"

namespace wf::detail {

template <class T> WF_DEVICE T polynomial_at(T /*x*/, T c) { return c; }
template <class T, class... Higher> WF_DEVICE T polynomial_at(T x, T c, Higher... higher) {
  return c + x * polynomial_at(x, higher...);
}

// CDF(k) is the incomplete gamma function Q(k + 1, mean), here by Temme's uniform expansion. k is `whole`,
// the mean's whole part, plus `step`: past 2^53 no double holds their sum.
WF_DEVICE double poisson_cdf_of_large_mean(double whole, double step, double mean) {
  const double a = whole + step + 1, mu = (mean - whole - (step + 1)) / a;
  // mu - ln(1 + mu), whose terms cancel near 0.
  const double excess =
      fabs(mu) < 0.01
          ? mu * mu * polynomial_at(-mu, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8, 1. / 9)
          : mu - log1p(mu);
  const double eta = copysign(sqrt(2 * excess), mu);
  const double c0 = polynomial_at(eta, -1. / 3, 1. / 12, -2. / 135, 1. / 864, 1. / 2835, -139. / 777600,
                                  1. / 25515, -571. / 261273600, -281. / 151559100);
  const double c1 = polynomial_at(eta, -1. / 540, -1. / 288, 1. / 378, -77. / 77760, 1. / 4860);
  const double c2 = polynomial_at(eta, 25. / 6048, -139. / 51840, 1. / 1296);
  constexpr double two_pi = 6.283185307179586;
  return erfc(eta * sqrt(a / 2)) / 2 + exp(-a * excess) / sqrt(two_pi * a) * polynomial_at(1 / a, c0, c1, c2);
}

constexpr double least_large_mean = 128; // from here on the expansion is within 2e-11

WF_DEVICE double poisson_cdf(i64 k, double mean) {
  if (mean >= least_large_mean)
    return poisson_cdf_of_large_mean(floor(mean), static_cast<double>(k - static_cast<i64>(mean)), mean);
  double sum = 0, term = exp(-mean);
  for (i64 i = 1; i <= k + 1; term *= mean / static_cast<double>(i++))
    sum += term;
  return sum;
}

constexpr float normal_quantile_error = 4.5e-4F;

// Abramowitz and Stegun's formula 26.2.23.
WF_DEVICE float rough_normal_quantile(double u) {
  const float t = sqrtf(-2 * logf(static_cast<float>(u < 0.5 ? u : 1 - u)));
  const float z = t - polynomial_at(t, 2.515517F, 0.802853F, 0.010328F) /
                          polynomial_at(t, 1.F, 1.432788F, 0.189269F, 0.001308F);
  return u < 0.5 ? -z : z;
}

// u is in (0, 1), and the mean at most 2^63. The answer may be known to be among the `among` up to `most`.
WF_DEVICE u64 poisson_quantile(double u, double mean, i64 most = 0, i64 among = 0) {
  if (mean < least_large_mean) {
    double k = 0, term = exp(-mean);
    // Rounding may leave the whole sum below u, so the terms' end is an end too.
    for (double sum = term; u >= sum && (k < mean || term > 0x1p-60); sum += term)
      term *= mean / ++k;
    return static_cast<u32>(k);
  }
  // No u reaches 11 deviations from the mean.
  const double whole = floor(mean);
  double above = among ? static_cast<double>(most - static_cast<i64>(whole)) : ceil(11 * sqrt(mean));
  double below = among ? above - static_cast<double>(among) : -above;
  // The search first tries either side of a skewed normal's value, which mostly ends it.
  const float z = rough_normal_quantile(u), deviation = sqrtf(static_cast<float>(mean));
  const float guess = static_cast<float>(mean - whole) + deviation * z + (z * z - 1) / 6 - 0.5F;
  const float doubt = normal_quantile_error * deviation;
  float next = ceilf(guess + doubt);
  const float second = ceilf(guess - doubt) - 1;
  for (; above - below > 1; next = second) {
    const double middle = !among && below < next && next < above ? next : below + floor((above - below) / 2);
    if (u < poisson_cdf_of_large_mean(whole, middle, mean))
      above = middle;
    else
      below = middle;
  }
  return static_cast<u64>(whole) + static_cast<i64>(above);
}

} // namespace wf::detail
