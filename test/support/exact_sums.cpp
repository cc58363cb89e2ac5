#include "exact_sums.hpp"

#include <cmath>

void big_sum::add(exact value, uint64_t times) {
  if (!std::isfinite(value)) {
    non_finite += value;
    return;
  }
  int exponent = 0;
  const auto whole = static_cast<__int128>(std::ldexp(std::frexp(value, &exponent), 64));
  by_exponent[exponent - 64] += whole * times;
}

namespace {

// The binary digits of sign * the sum, lowest first. False if that is negative.
bool binary_digits(const std::map<int, __int128> &by_exponent, int sign, std::vector<bool> &digits) {
  __int128 carry = 0;
  auto next = by_exponent.begin();
  digits.clear();
  for (int exponent = next->first; next != by_exponent.end() || (carry != 0 && carry != -1); ++exponent) {
    if (next != by_exponent.end() && next->first == exponent)
      carry += sign * next++->second;
    digits.push_back(carry & 1);
    carry >>= 1;
  }
  return carry == 0;
}

} // namespace

// The top 64 digits, made odd if any below is set, round as the whole does.
uint64_t big_sum::rounded(wf_type type) const {
  if (non_finite != 0 || by_exponent.empty())
    return encode(type, non_finite);
  std::vector<bool> digits;
  const int sign = binary_digits(by_exponent, 1, digits) ? 1 : -1;
  if (sign < 0)
    binary_digits(by_exponent, sign, digits);
  uint64_t top = 0;
  int dropped = 0;
  for (size_t i = digits.size(); i-- > 0;) {
    dropped += static_cast<int>(top >> 63);
    top = (top >> 63 ? top : 2 * top) | digits[i];
  }
  return encode(type, sign * std::ldexp(static_cast<exact>(top), by_exponent.begin()->first + dropped));
}

items exact_sums(const items &in, const std::vector<uint64_t> &bins, const items &starts) {
  std::map<uint64_t, big_sum> sums;
  for (size_t i = 0; i < bins.size(); ++i)
    if (bins[i] < starts.size())
      sums[bins[i]].add(in[i]);
  items results = starts;
  for (auto &[bin, sum] : sums) {
    sum.add(starts[bin]);
    results.set_bits(bin, sum.rounded(starts.type));
  }
  return results;
}

items wild_items(wf_type type, size_t n, uint64_t seed, unsigned spread) {
  random_bits random{seed};
  items made(type, n);
  const int reach = (type == WF_F64 ? 1080 : type == WF_F16 ? 26 : 152) * static_cast<int>(spread) / 8;
  for (size_t i = 0; i < n; ++i) {
    if (!is_float(type)) {
      made.set_bits(i, random() >> random.below(64));
    } else if (i >= n - n / 2 && i % 8 != 0) {
      made.set(i, -made[i - n / 2]);
    } else {
      const int own_reach = i < n / 2 && (i + n / 2) % 8 != 0 ? reach : reach / 16;
      do
        made.set(i, std::ldexp(static_cast<exact>(random.fraction()) - 0.5L,
                               static_cast<int>(random.below(2 * own_reach + 1)) - own_reach));
      while (!std::isfinite(made[i]));
    }
  }
  return made;
}
