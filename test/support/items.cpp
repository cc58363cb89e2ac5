#include "items.hpp"

#include <cmath>

namespace {

template <class To, class From> To copy_bits(From from) {
  To to{};
  std::memcpy(&to, &from, std::min(sizeof to, sizeof from));
  return to;
}

// IEEE 754's definition of a 16-bit float, in arithmetic.
struct short_float {
  int fraction_bits, bias;

  explicit short_float(wf_type type)
      : fraction_bits(type == WF_F16 ? 10 : 7), bias(type == WF_F16 ? 15 : 127) {}
  uint64_t infinity_bits() const { return static_cast<uint64_t>(2 * bias + 1) << fraction_bits; }

  exact decode(uint64_t bits) const {
    const uint64_t magnitude = bits & 0x7fff;
    const int exponent = std::max(static_cast<int>(magnitude >> fraction_bits), 1);
    const uint64_t steps = magnitude - (static_cast<uint64_t>(exponent - 1) << fraction_bits);
    const exact value = magnitude > infinity_bits()    ? not_a_number
                        : magnitude == infinity_bits() ? infinity
                                                       : std::ldexp(steps, exponent - bias - fraction_bits);
    return bits >> 15 ? -value : value;
  }

  uint64_t encode(exact value) const {
    const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value))
      return sign | infinity_bits() | std::isnan(value);
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    const auto steps =
        static_cast<uint64_t>(std::llrint(std::ldexp(std::fabs(value), fraction_bits - exponent)));
    return sign |
           std::min(infinity_bits(), (static_cast<uint64_t>(exponent + bias - 1) << fraction_bits) + steps);
  }
};

// `progress` runs from 0 to 1 over the array.
exact random_float(wf_op op, double progress, size_t n, random_bits &random) {
  const double noise = 2 * random.fraction() - 1;
  if (op == WF_MIN || op == WF_MAX)
    return (op == WF_MIN ? -100 : 100) * (progress - 0.5) + noise;
  if (op == WF_PRODUCT)
    return (random() % 2 ? -1 : 1) * (random.below(n / 256 + 1) == 0 ? std::exp2(noise / 4) : 1);
  return noise * 16 / static_cast<double>(1 << random.below(10));
}

uint64_t random_integer(wf_type type, wf_op op, double progress, size_t n, random_bits &random) {
  const size_t bits = 8 * wf_type_size(type);
  if (op == WF_MIN || op == WF_MAX) {
    const double share = 0.95 * (op == WF_MIN ? 1 - progress : progress) + 0.04 * random.fraction();
    const uint64_t from_lowest = (static_cast<uint64_t>(share * 0x1p64) ^ random() >> 40) >> (64 - bits);
    return from_lowest ^ uint64_t { is_signed(type) } << (bits - 1);
  }
  if (op == WF_AND || op == WF_OR) {
    const uint64_t rare_bit = random.below(n) < bits ? uint64_t{1} << random.below(bits) : 0;
    return op == WF_AND ? ~rare_bit : rare_bit;
  }
  return random() | (op == WF_PRODUCT); // even factors would soon make it 0
}

} // namespace

exact decode(wf_type type, uint64_t bits) {
  if (type == WF_F32)
    return copy_bits<float>(bits);
  if (type == WF_F64)
    return copy_bits<double>(bits);
  if (is_float(type))
    return short_float(type).decode(bits);
  const size_t unused = 64 - 8 * wf_type_size(type);
  if (is_signed(type))
    return static_cast<exact>(static_cast<int64_t>(bits << unused) >> unused);
  return static_cast<exact>(bits << unused >> unused);
}

uint64_t encode(wf_type type, exact value) {
  if (type == WF_F32)
    return copy_bits<uint64_t>(static_cast<float>(value));
  if (type == WF_F64)
    return copy_bits<uint64_t>(static_cast<double>(value));
  if (is_float(type))
    return short_float(type).encode(value);
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
}

uint64_t items::bits(size_t i) const {
  uint64_t value = 0;
  std::memcpy(&value, &bytes[i * width], width);
  return value;
}

items items_of(wf_type type, const std::vector<exact> &values) {
  items made(type, values.size());
  for (size_t i = 0; i < values.size(); ++i)
    made.set(i, values[i]);
  return made;
}

items random_items(wf_type type, wf_op op, size_t n, uint64_t seed) {
  random_bits random{seed};
  items made(type, n);
  for (size_t i = 0; i < n; ++i) {
    const double progress = static_cast<double>(i) / static_cast<double>(n);
    if (is_float(type))
      made.set(i, random_float(op, progress, n, random));
    else
      made.set_bits(i, random_integer(type, op, progress, n, random));
  }
  return made;
}

testing::AssertionResult same_bits(const items &got, const items &expected) {
  if (got.type != expected.type || got.size() != expected.size())
    return testing::AssertionFailure() << got.size() << " " << wf_type_name(got.type) << ", not "
                                       << expected.size() << " " << wf_type_name(expected.type);
  if (got.bytes == expected.bytes)
    return testing::AssertionSuccess();
  for (size_t i = 0; i < got.size(); ++i)
    if (got.bits(i) != expected.bits(i) && !(std::isnan(got[i]) && std::isnan(expected[i])))
      return testing::AssertionFailure()
             << "item " << i << " of " << got.size() << " is " << got[i] << ", not " << expected[i];
  return testing::AssertionSuccess();
}
