#include "reference.hpp"

#include <cmath>

namespace {

// Each arithmetic reads items into the type in which they accumulate, combines them, and writes them back.
template <class Float> struct float_arithmetic {
  using value = Float;
  wf_op op;

  Float read(const items &from, size_t i) const { return static_cast<Float>(from[i]); }
  void write(items &to, size_t i, Float x) const { to.set(i, x); }
  Float start() const { return op == WF_MIN ? infinity : op == WF_MAX ? -infinity : op == WF_PRODUCT; }

  Float operator()(Float a, Float b) const {
    if (op != WF_MIN && op != WF_MAX)
      return op == WF_SUM ? a + b : op == WF_PRODUCT ? a * b : a - b;
    if (std::isnan(a) || std::isnan(b))
      return not_a_number;
    const bool a_is_lower = a == b ? std::signbit(a) : a < b;
    return a_is_lower == (op == WF_MIN) ? a : b;
  }
};

struct integer_arithmetic {
  using value = uint64_t;
  wf_op op;
  uint64_t sign_bit; // 0 for an unsigned type

  uint64_t read(const items &from, size_t i) const { return from.bits(i); }
  void write(items &to, size_t i, uint64_t x) const { to.set_bits(i, x); }
  uint64_t start() const {
    const uint64_t highest = sign_bit != 0 ? sign_bit - 1 : UINT64_MAX;
    return op == WF_MIN ? highest : op == WF_MAX ? sign_bit : op == WF_AND ? UINT64_MAX : op == WF_PRODUCT;
  }

  uint64_t operator()(uint64_t a, uint64_t b) const {
    switch (op) {
    case WF_SUM:
      return a + b;
    case WF_SUBTRACT:
      return a - b;
    case WF_PRODUCT:
      return a * b;
    case WF_AND:
      return a & b;
    case WF_OR:
      return a | b;
    case WF_XOR:
      return a ^ b;
    default:
      return ((a ^ sign_bit) < (b ^ sign_bit)) == (op == WF_MIN) ? a : b;
    }
  }
};

template <class Work> items with_arithmetic(wf_type type, wf_op op, Work work) {
  if (type == WF_F64)
    return work(float_arithmetic<double>{op});
  if (is_float(type))
    return work(float_arithmetic<float>{op});
  return work(integer_arithmetic{op, uint64_t{is_signed(type)} << (8 * wf_type_size(type) - 1)});
}

} // namespace

items converted(const items &in, wf_type type) {
  if (in.type == type)
    return in;
  items out(type, in.size());
  for (size_t i = 0; i < in.size(); ++i)
    out.set(i, in[i]);
  return out;
}

items running_totals(const items &in, wf_op op, const items &init) {
  return with_arithmetic(in.type, op, [&](auto arithmetic) {
    std::vector<typename decltype(arithmetic)::value> values(in.size());
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = arithmetic.read(in, i);
    const auto start = init.size() > 0 ? arithmetic.read(init, 0) : arithmetic.start();
    values = running_totals(std::move(values), start, arithmetic);
    items out(in.type, values.size());
    for (size_t i = 0; i < values.size(); ++i)
      arithmetic.write(out, i, values[i]);
    return out;
  });
}

items differences(const items &in, wf_op op, bool right) {
  return with_arithmetic(in.type, op, [&](auto arithmetic) {
    items out = in;
    for (size_t pair = 1; pair < in.size(); ++pair) {
      const size_t own = right ? pair - 1 : pair;
      const size_t neighbour = right ? pair : pair - 1;
      arithmetic.write(out, own, arithmetic(arithmetic.read(in, own), arithmetic.read(in, neighbour)));
    }
    return out;
  });
}
