#include "distribution.h"

#include "base/error.h"
#include "user/types.h"
#include <inttypes.h>
#include <math.h>
#include <random/arguments.h>

#define LARGEST_BOUND 0x1p53 /* up to here a double holds every integer */
#define LARGEST_MEAN 0x1p52
enum { POISSON_DEVIATIONS = 11 }; /* no value lies further from the mean */

static bool is_real(wf_type type) { return type == WF_F32 || type == WF_F64; }

/* The types that would suit; NULL if this one does. */
static const char *types_instead(wf_distribution_kind kind, wf_engine_kind engine, wf_type type) {
  switch (kind) {
  case WF_BITS:
    if (engine == WF_MCG59)
      return type == WF_U64 ? NULL : "u64, from mcg59";
    return type == WF_U32 ? NULL : "u32, from this engine";
  case WF_UNIFORM:
    return is_real(type) || wfi_is_integer(type) ? NULL : "f32, f64 or an integer type";
  case WF_UNIFORM_53:
    return type == WF_F64 ? NULL : "f64";
  case WF_BERNOULLI:
  case WF_INTEGERS:
    return wfi_is_integer(type) ? NULL : "an integer type";
  case WF_POISSON:
    return type >= WF_I32 && type <= WF_U64 ? NULL : "a 32- or 64-bit integer type";
  default:
    return is_real(type) ? NULL : "f32 or f64";
  }
}

static double rounded(double x, wf_type type) { return type == WF_F32 ? (float)x : x; }

static double least_of(wf_type integer) {
  return wfi_unsigned(integer) == integer ? 0 : -ldexp(1, 8 * (int)wf_type_size(integer) - 1);
}
static double end_of(wf_type integer) { return least_of(integer) + ldexp(1, 8 * (int)wf_type_size(integer)); }

static wf_status check_finite(const char *name, double x, wf_type type) {
  if (isnan(x))
    return wfi_fail(WF_ERROR_ARGUMENT, "the distribution's %s is NaN; it must be a finite number", name);
  if (!isfinite(rounded(x, type)))
    return wfi_fail(WF_ERROR_ARGUMENT, "the distribution's %s is %g; it must be finite as %s", name, x,
                    type == WF_F32 ? "f32" : "a double");
  return WF_OK;
}

static wf_status check_uniform(double a, double b, wf_type type) {
  if (b <= a)
    return wfi_fail(WF_ERROR_ARGUMENT, "the range [%.17g, %.17g) is empty; uniform needs a < b", a, b);
  if (is_real(type)) {
    const double width = rounded(rounded(b, type) - rounded(a, type), type);
    if (width == 0)
      return wfi_fail(WF_ERROR_ARGUMENT, "the range [%.17g, %.17g) is empty once rounded to f32; use f64", a,
                      b);
    if (!isfinite(width))
      return wfi_fail(WF_ERROR_ARGUMENT, "the range [%g, %g) is too wide: b - a overflows %s", a, b,
                      wf_type_name(type));
    return WF_OK;
  }
  const double least = fmax(least_of(type), -LARGEST_BOUND);
  const double end = fmin(end_of(type), LARGEST_BOUND);
  if (a != floor(a) || b != floor(b) || a < least || b > end)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the range is [%.17g, %.17g); for %s its bounds must be whole numbers from %.0f to %.0f; "
                    "WF_INTEGERS takes any values of the type",
                    a, b, wf_type_name(type), least, end);
  return WF_OK;
}

static wf_status check_integers(const wf_distribution *given, wf_type type) {
  if (given->a != 0 || given->b != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "WF_INTEGERS takes `low` and `high`; leave a and b zero");
  const uint64_t last = UINT64_MAX >> (64 - 8 * wf_type_size(type));
  const bool is_signed = wfi_unsigned(type) != type;
  const uint64_t shift = is_signed ? last / 2 + 1 : 0; /* takes the type's least value to 0 */
  if (given->low + shift <= given->high + shift && given->high + shift <= last)
    return WF_OK;
  if (is_signed)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "low is %" PRId64 " and high is %" PRId64 "; both must be values of %s, with low <= high",
                    (int64_t)given->low, (int64_t)given->high, wf_type_name(type));
  return wfi_fail(WF_ERROR_ARGUMENT,
                  "low is %" PRIu64 " and high is %" PRIu64 "; both must be values of %s, with low <= high",
                  given->low, given->high, wf_type_name(type));
}

static wf_status check_poisson(double mean, wf_type type) {
  if (mean < 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the mean (a) is %g; it must not be negative", mean);
  if (mean > LARGEST_MEAN)
    return wfi_fail(WF_ERROR_ARGUMENT, "the mean (a) is %g; the limit is 2^52", mean);
  if (mean + POISSON_DEVIATIONS * sqrt(mean) + 1 >= end_of(type))
    return wfi_fail(WF_ERROR_ARGUMENT, "the mean (a) is %g, so values could overflow %s; use a 64-bit type",
                    mean, wf_type_name(type));
  return WF_OK;
}

/* For a gaussian, its exponential, or an exponential distribution. */
static wf_status check_spread(const wf_distribution *given, wf_engine_kind engine, wf_type type) {
  const double a = given->a;
  const double b = given->b;
  const bool is_exponential = given->kind == WF_EXPONENTIAL;
  const char *name = is_exponential ? "scale" : "standard deviation";
  if (rounded(b, type) <= 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the %s (b) is %g; it must be above 0 as %s", name, b,
                    wf_type_name(type));

  const double deepest = engine == WF_MCG59 ? 41 : 23; /* -ln of the engine's least real */
  const double reach = b * (is_exponential ? deepest : sqrt(2 * deepest));
  const bool fits =
      given->kind == WF_LOGNORMAL
          ? isfinite(rounded(exp(a + reach), type)) && rounded(exp(a - reach), type) > 0
          : isfinite(rounded(reach, type)) && isfinite(rounded((is_exponential ? a : fabs(a)) + reach, type));
  if (!fits)
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "a is %g and the %s (b) is %g, so values in the tails would overflow or underflow %s; use %s", a,
        name, b, wf_type_name(type), type == WF_F32 ? "f64" : "smaller parameters");
  return WF_OK;
}

static wf_status check_first_is_given(const wf_distribution *given) {
  if (given->a == 0 && given->b != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "a is 0 and b is %g; %s takes its one parameter in a", given->b,
                    wf_distribution_name(given->kind));
  return WF_OK;
}

static wf_status check_parameters(const wf_distribution *given, wf_engine_kind engine, wf_type type) {
  WFI_TRY(check_finite("a", given->a, type));
  WFI_TRY(check_finite("b", given->b, type));
  if (given->kind != WF_INTEGERS && (given->low != 0 || given->high != 0))
    return wfi_fail(WF_ERROR_ARGUMENT, "`low` and `high` are for WF_INTEGERS; %s takes a and b",
                    wf_distribution_name(given->kind));
  switch (given->kind) {
  case WF_BITS:
    return WF_OK;
  case WF_UNIFORM:
  case WF_UNIFORM_53:
    return check_uniform(given->a, given->b, type);
  case WF_INTEGERS:
    return check_integers(given, type);
  case WF_POISSON:
    WFI_TRY(check_first_is_given(given));
    return check_poisson(given->a, type);
  case WF_BERNOULLI:
    WFI_TRY(check_first_is_given(given));
    if (given->a < 0 || given->a > 1)
      return wfi_fail(WF_ERROR_ARGUMENT, "the probability (a) is %g; it must be from 0 to 1", given->a);
    return WF_OK;
  default:
    return check_spread(given, engine, type);
  }
}

wf_status wfi_check_distribution(const wf_distribution *distribution, wf_engine_kind engine, wf_type type) {
  const char *name = wf_distribution_name(distribution->kind);
  if (!name)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "distribution kind %d is unknown; the kinds run from WF_BITS (%d) to WF_INTEGERS (%d)",
                    (int)distribution->kind, WF_BITS, WF_INTEGERS);
  WFI_TRY(wfi_check_type("type", type));
  const char *instead = types_instead(distribution->kind, engine, type);
  if (instead)
    return wfi_fail(WF_ERROR_ARGUMENT, "the type %s does not suit the distribution %s, which gives %s",
                    wf_type_name(type), name, instead);
  return check_parameters(distribution, engine, type);
}

/* The numbers of outputs are those of <wavefold/device/distributions.hpp>. */
struct wfi_draw wfi_plan_draw(const wf_distribution *distribution, wf_type type, uint64_t n) {
  const wf_distribution_kind kind = distribution->kind;
  const uint64_t for_integers = n * (wf_type_size(type) <= 4 ? 2 : 3);
  if (kind == WF_INTEGERS)
    return (struct wfi_draw){WF_INTEGERS, distribution->low, distribution->high, for_integers};
  if (kind == WF_UNIFORM && !is_real(type))
    return (struct wfi_draw){WF_INTEGERS, (int64_t)distribution->a, (int64_t)distribution->b - 1,
                             for_integers};
  if (kind == WF_BERNOULLI && ((float)distribution->a < 0.01F || (float)distribution->a > 0.99F))
    return (struct wfi_draw){WFI_LOPSIDED_BERNOULLI, .outputs = 3 * n};
  if (kind == WF_GAUSSIAN || kind == WF_LOGNORMAL)
    return (struct wfi_draw){kind, .outputs = n + n % 2};
  return (struct wfi_draw){kind, .outputs = kind == WF_UNIFORM_53 ? 2 * n : n};
}
