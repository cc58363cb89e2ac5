// Host arrays of any built-in type, and exact conversions that share no code with the kernels'.
#pragma once
#include <cstring>
#include <gtest/gtest.h>
#include <vector>
#include <wavefold/types.h>

// Holds every value of every item type exactly.
using exact = long double;
static_assert(std::numeric_limits<exact>::digits >= 64);
constexpr exact infinity = std::numeric_limits<exact>::infinity();
constexpr exact not_a_number = std::numeric_limits<exact>::quiet_NaN();

inline bool is_float(wf_type type) { return type >= WF_F32; }
inline bool is_signed(wf_type type) { return type < WF_F32 && type % 2 == WF_I8 % 2; }

exact decode(wf_type type, uint64_t bits);
// Integers wrap. Floats round to the nearest, and ties to even.
uint64_t encode(wf_type type, exact value);

struct items {
  wf_type type;
  size_t width;
  std::vector<unsigned char> bytes;

  items(wf_type type, size_t n) : type(type), width(wf_type_size(type)), bytes(n * width) {}
  size_t size() const { return bytes.size() / width; }
  uint64_t bits(size_t i) const;
  void set_bits(size_t i, uint64_t bits) { std::memcpy(&bytes[i * width], &bits, width); }
  exact operator[](size_t i) const { return decode(type, bits(i)); }
  void set(size_t i, exact value) { set_bits(i, encode(type, value)); }
};

items items_of(wf_type type, const std::vector<exact> &values);
// Items that keep a running `op` changing to the end, and make a float sum's order show.
items random_items(wf_type type, wf_op op, size_t n, uint64_t seed);
// Any NaN equals any other, since payloads are not promised.
testing::AssertionResult same_bits(const items &got, const items &expected);

// SplitMix64: unlike <random>'s distributions, it draws the same under every standard library.
struct random_bits {
  uint64_t state;

  uint64_t operator()() {
    uint64_t z = state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
  }
  uint64_t below(uint64_t limit) { return (*this)() % limit; }
  double fraction() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
};
