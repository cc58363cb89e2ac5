// Poisson values of one mean, from a table of the distribution function. They are those of poisson_quantile:
// the table answers only where one output settles the value, which is nearly always.
#pragma once
#include "arguments.h"
#include "draw.hpp"
#include "tile/block.hpp"
#include <wavefold/device/distributions.hpp>

namespace wf::detail {

constexpr u32 guide_shift = 32 - log2_of<WFI_POISSON_GUIDES>;

// The first bound from `low` to `high` that is no less than a digit, or else `high`.
WF_DEVICE u32 bound_above(const u32 *bounds, u32 low, u32 high, u32 digit) {
  WF_NO_UNROLL
  while (low < high) {
    const u32 middle = (low + high) / 2;
    if (bounds[middle] < digit)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The guide of the digits that share their leading bits. Where they have one bound at most, it is a number
// that carries into its high bits just there, when a digit's eighth is added; those bits are the place, plus
// the number of guides. Otherwise it is negative, and has the first and the last place to search.
constexpr u32 place_shift = guide_shift - 3, is_range = 1U << 31;

WF_DEVICE u32 guide_of(const u32 *bounds, u32 count, u32 index) {
  const u32 first = index << guide_shift, last = first + (1U << guide_shift) - 1;
  const u32 low = bound_above(bounds, 0, count - 1, first);
  const u32 high = bound_above(bounds, 0, count - 1, last == ~0U ? last : last + 3);
  if (high - low > 1 || low == 0 || high == count - 1)
    return is_range | high << 16 | low;
  return ((WFI_POISSON_GUIDES + low + 1) << place_shift) - (bounds[low] < last ? bounds[low] : last) / 8 - 1;
}

// By one block.
template <class Block, class Scale>
WF_DEVICE void tabulate_poisson(const wfi_poisson_table &table, double mean) {
  u32 *bounds = table.words + WFI_POISSON_GUIDES;
  for (u32 i = Block::thread(); i < table.count; i += Block::size) {
    const double bound = poisson_cdf(table.first + i * table.step, mean) * Scale::radix + 1;
    bounds[i] = i + 1 < table.count && bound < 0x1p32 ? static_cast<u32>(bound) : ~0U;
  }
  Block::barrier();
  for (u32 i = Block::thread(); i < WFI_POISSON_GUIDES; i += Block::size)
    table.words[i] = guide_of(bounds, table.count, i);
}

// Draws by a block's copy of the table. Where that gives no single value, it only says so.
template <class T, class Scale> struct draw_tabled_poisson : distribution<T> {
  const u32 *words;
  u32 count;
  i64 first, step;
  u32 &nearest; // its high bits are under 2 once a digit has been within two eighths of a carry

  WF_DEVICE bool is_unsure() const { return step > 1 || nearest >> (32 - place_shift) < 2; }

  // Whether the value lies above that of the bound before `place`, and no higher than its own. The margin
  // is for the next output, and for rounding.
  WF_DEVICE bool brackets(u32 digit, u32 low, u32 high, u32 &place) const {
    const u32 *bounds = words + WFI_POISSON_GUIDES;
    place = bound_above(bounds, low, high, digit);
    return (place - 1 < count - 2) & (bounds[place] - digit > 2);
  }

  // Together, so that they share one branch.
  template <int N> WF_DEVICE void look_up(const u32 *digits, T *values) const {
    u32 guides[N], sums[N], all_guides = 0;
    WF_UNROLL
    for (int i = 0; i < N; ++i) {
      all_guides |= guides[i] = words[digits[i] >> guide_shift];
      sums[i] = guides[i] + digits[i] / 8;
    }
    if (all_guides & is_range) {
      WF_UNROLL
      for (int i = 0; i < N; ++i)
        if (u32 place = 0; guides[i] & is_range) {
          const bool is_sure = brackets(digits[i], guides[i] & 0xffff, (guides[i] ^ is_range) >> 16, place);
          sums[i] = (WFI_POISSON_GUIDES + place) << place_shift | (is_sure ? 0 : (1U << place_shift) - 1);
        }
    }
    WF_UNROLL
    for (int i = 0; i < N; ++i) {
      const u32 distance = (sums[i] + 2) << (32 - place_shift);
      nearest = distance < nearest ? distance : nearest;
      values[i] = static_cast<T>(first - WFI_POISSON_GUIDES + (sums[i] >> place_shift));
    }
  }

  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    const u32 digit = Scale::digit(next_output(engine));
    T value;
    look_up<1>(&digit, &value);
    return value;
  }
};

template <class Scale> struct draw_digit : distribution<u32> {
  template <class Engine> WF_DEVICE u32 operator()(Engine &engine) const {
    return Scale::digit(next_output(engine));
  }
};

template <class Engine, class T, class Scale>
WF_DEVICE void draw_four(Engine &engine, const draw_tabled_poisson<T, Scale> &tabled,
                         typename draw_tabled_poisson<T, Scale>::value *to) {
  u32 digits[4];
  draw_four(engine, draw_digit<Scale>{}, digits);
  tabled.template look_up<4>(digits, to);
}

// The same, with the rest worked out.
template <class T, class Scale> struct draw_mended_poisson : distribution<T> {
  const draw_tabled_poisson<T, Scale> &tabled;
  double mean;

  template <class Engine> WF_DEVICE T operator()(Engine &engine) const {
    const u32 digit = Scale::digit(next_output(engine));
    T value;
    tabled.nearest = ~0U;
    tabled.template look_up<1>(&digit, &value);
    if (!tabled.is_unsure())
      return value;
    u32 place = 0;
    const bool is_bracketed = tabled.brackets(digit, 0, tabled.count - 1, place);
    const i64 most = tabled.first + place * tabled.step;
    if (is_bracketed && tabled.step == 1)
      return static_cast<T>(most);
    return static_cast<T>(
        poisson_quantile(fraction_after<Scale>(digit, engine), mean, most, is_bracketed ? tabled.step : 0));
  }
};

} // namespace wf::detail
