#include "distribution.h"

#include "base/error.h"
#include "user/types.h"
#include <math.h>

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
  case WF_BERNOULLI:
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
                    "the range is [%.17g, %.17g); for %s its bounds must be whole numbers from %.0f to %.0f",
                    a, b, wf_type_name(type), least, end);
  return WF_OK;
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

static wf_status check_parameters(wf_distribution_kind kind, double a, double b, wf_type type) {
  WFI_TRY(check_finite("a", a, type));
  WFI_TRY(check_finite("b", b, type));
  if (kind == WF_UNIFORM)
    return check_uniform(a, b, type);
  if (kind == WF_POISSON)
    return check_poisson(a, type);
  if (kind == WF_BERNOULLI && (a < 0 || a > 1))
    return wfi_fail(WF_ERROR_ARGUMENT, "the probability (a) is %g; it must be from 0 to 1", a);
  if (is_real(type) && b < 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the %s (b) is %g; it must not be negative",
                    kind == WF_EXPONENTIAL ? "scale" : "standard deviation", b);
  return WF_OK;
}

wf_status wfi_check_distribution(const wf_distribution *distribution, wf_engine_kind engine, wf_type type) {
  const char *name = wf_distribution_name(distribution->kind);
  if (!name)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "distribution kind %d is unknown; the kinds run from WF_BITS (%d) to WF_POISSON (%d)",
                    (int)distribution->kind, WF_BITS, WF_POISSON);
  WFI_TRY(wfi_check_type("type", type));
  const char *instead = types_instead(distribution->kind, engine, type);
  if (instead)
    return wfi_fail(WF_ERROR_ARGUMENT, "the type %s does not suit the distribution %s, which gives %s",
                    wf_type_name(type), name, instead);
  return check_parameters(distribution->kind, distribution->a, distribution->b, type);
}
