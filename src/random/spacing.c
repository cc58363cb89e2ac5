#include "spacing.h"

#include "base/error.h"
#include "kinds.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { WORDS = 4, AMPLE_OFFSET_BITS = 40, MCG59_CORRELATED_MULTIPLE = 1 << 16, MCG59_WEAK_SEED_BITS = 27 };

__extension__ typedef unsigned __int128 two_words;

struct text {
  char chars[192];
};

struct wfi_outputs wfi_outputs_of(const uint64_t *words, size_t count) {
  struct wfi_outputs outputs = {0};
  for (size_t i = 0; i < count; ++i)
    if (i < WORDS - 1)
      outputs.word[i] = words[i];
    else
      outputs.word[WORDS - 1] |= words[i] != 0;
  return outputs;
}

static bool exceeds(struct wfi_outputs a, struct wfi_outputs b) {
  int i = WORDS - 1;
  while (i > 0 && a.word[i] == b.word[i])
    --i;
  return a.word[i] > b.word[i];
}

/* a * factor + b */
static struct wfi_outputs times_plus(struct wfi_outputs a, uint64_t factor, struct wfi_outputs b) {
  two_words carry = 0;
  for (int i = 0; i < WORDS; ++i, carry >>= 64) {
    carry += (two_words)a.word[i] * factor + b.word[i];
    a.word[i] = (uint64_t)carry;
  }
  return a;
}

static struct wfi_outputs power_of_two(int exponent) {
  struct wfi_outputs power = {0};
  power.word[exponent / 64] = UINT64_C(1) << exponent % 64;
  return power;
}

static struct text text_of(struct wfi_outputs n) {
  struct text text;
  int top = WORDS - 1;
  while (top > 0 && n.word[top] == 0)
    --top;
  if (top == 0)
    snprintf(text.chars, sizeof text.chars, "%" PRIu64, n.word[0]);
  else if (top == WORDS - 1)
    snprintf(text.chars, sizeof text.chars, "2^192 or more");
  else
    snprintf(text.chars, sizeof text.chars, "about 2^%.4g",
             64 * top + log2((double)n.word[top] + 0x1p-64 * (double)n.word[top - 1]));
  return text;
}

static struct wfi_outputs period_of(wf_engine_kind kind, uint64_t seed) {
  switch (kind) {
  case WF_PHILOX4X32_10:
    return power_of_two(130);
  case WF_MRG32K3A: /* (m1^3 - 1) (m2^3 - 1) / 2 */
    return (struct wfi_outputs){{0xa99e8fe8044fc6ce, 0xa67899fa918bef18, 0x7fff78df2ffa82f4}};
  case WF_MCG31M1:
    return (struct wfi_outputs){{0x7ffffffe}};
  default: /* each factor 2 of the seed halves it, and a multiple of the modulus stands for 1 */
    return power_of_two(seed << 5 == 0 ? 57 : 57 - __builtin_ctzll(seed | UINT64_C(1) << 57));
  }
}

/* Whether the last engine's part ends within the period. */
static bool fits(const struct wfi_spacing *spacing, struct wfi_outputs offset) {
  return !exceeds(offset, spacing->period) &&
         !exceeds(times_plus(offset, spacing->last, offset), spacing->period);
}

/* Half a period on, MCG31m1 gives 1 - u. Some sixteenths on, MCG59 gives u plus one of a few constants. */
static bool has_echoes(const struct wfi_spacing *spacing, uint64_t offset) {
  enum { MOST_LAG = 16, LAGS_AN_OFFSET = 1024 };
  if (spacing->kind != WF_MCG31M1 && spacing->kind != WF_MCG59)
    return false;
  const uint64_t parts = spacing->kind == WF_MCG31M1 ? 2 : 16;
  const uint64_t lag = offset / LAGS_AN_OFFSET < MOST_LAG ? offset / LAGS_AN_OFFSET : MOST_LAG;
  for (uint64_t part = 1; part < parts; ++part) {
    const uint64_t echo = spacing->period.word[0] / parts * part + lag;
    if (echo / offset >= 1 && echo / offset <= spacing->last && echo % offset <= 2 * lag)
      return true;
  }
  return false;
}

/* An MCG's outputs are related at simple fractions of its period, and the golden section is far from those.
 */
static struct wfi_outputs mcg_offset_for(const struct wfi_spacing *spacing, struct wfi_outputs needed) {
  const double share = (double)spacing->period.word[0] / ((double)spacing->last + 1);
  const struct wfi_outputs golden = {{(uint64_t)(0.6180339887498949 * share)}};
  struct wfi_outputs offset = exceeds(needed, golden) ? needed : golden;
  offset.word[0] |= 1;
  while (fits(spacing, offset) && has_echoes(spacing, offset.word[0]))
    offset.word[0] += 2;
  return offset;
}

/* An offset that leaves each engine at least `needed` outputs. */
static struct text advice(const struct wfi_spacing *spacing, struct wfi_outputs needed) {
  int bits = AMPLE_OFFSET_BITS;
  while (bits < 192 && exceeds(needed, power_of_two(bits)))
    ++bits;
  const bool is_mcg = spacing->kind == WF_MCG31M1 || spacing->kind == WF_MCG59;
  const struct wfi_outputs offset = is_mcg ? mcg_offset_for(spacing, needed) : power_of_two(bits);
  struct text text;
  if (!fits(spacing, offset))
    snprintf(text.chars, sizeof text.chars, "no offset has room for that, so use fewer engines%s",
             is_mcg ? ", or philox4x32_10" : "");
  else if (is_mcg || bits < 64)
    snprintf(text.chars, sizeof text.chars, "an offset that works is %" PRIu64, offset.word[0]);
  else
    snprintf(text.chars, sizeof text.chars, "an offset that works is 2^%d", bits);
  return text;
}

wf_status wfi_space_engines(wf_engine_kind kind, uint64_t first, size_t count, uint64_t seed,
                            struct wfi_outputs offset, struct wfi_spacing *spacing) {
  const struct wfi_outputs none = {0};
  *spacing = (struct wfi_spacing){0};
  if (kind == WF_MCG59 && seed << 5 != 0 && __builtin_ctzll(seed) >= MCG59_WEAK_SEED_BITS)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the seed is a multiple of 2^%d, which cuts mcg59's period to %s; use an odd seed",
                    __builtin_ctzll(seed), text_of(period_of(kind, seed)).chars);
  if (wfi_is_vendor_engine(kind) || count == 0 || (count == 1 && first == 0))
    return WF_OK;
  *spacing = (struct wfi_spacing){kind, first + (count - 1), period_of(kind, seed), .offset = offset};
  if (!exceeds(offset, none))
    return wfi_fail(WF_ERROR_ARGUMENT, "the offset is 0, which makes all engines equal; %s",
                    advice(spacing, none).chars);
  if (!fits(spacing, offset))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "the offset is %s, so engines 0 to %" PRIu64 " wrap the period of %s%s, which is %s, and overlap; %s",
        text_of(offset).chars, spacing->last, wf_engine_name(kind), kind == WF_MCG59 ? " for this seed" : "",
        text_of(spacing->period).chars, advice(spacing, none).chars);
  if (kind == WF_MCG59 && offset.word[0] % MCG59_CORRELATED_MULTIPLE == 0)
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "the offset is %s, a multiple of 2^16, at which mcg59's engines are strongly correlated; %s",
        text_of(offset).chars, advice(spacing, none).chars);
  if (has_echoes(spacing, offset.word[0]))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "the offset is %s, which puts engines a simple fraction of %s's period apart, where they are "
        "strongly correlated; %s",
        text_of(offset).chars, wf_engine_name(kind), advice(spacing, none).chars);
  return WF_OK;
}

wf_status wfi_drawn_after(const struct wfi_spacing *spacing, struct wfi_outputs more,
                          struct wfi_outputs *drawn) {
  *drawn = times_plus(spacing->drawn, 1, more);
  if (spacing->last == 0 || !exceeds(*drawn, spacing->offset))
    return WF_OK;
  return wfi_fail(
      WF_ERROR_ARGUMENT,
      "each engine has given %s outputs, and %s more would pass the offset of %s, so that it would "
      "overlap the next engine; %s",
      text_of(spacing->drawn).chars, text_of(more).chars, text_of(spacing->offset).chars,
      advice(spacing, *drawn).chars);
}
