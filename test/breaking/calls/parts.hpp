// What the files of known calls build their inputs and answers from.
#pragma once
#include "../../support/reference.hpp"
#include "../calls.hpp"
#include <algorithm>

using std::vector;
constexpr unsigned char unwritten = 0xa5;

template <class T> bytes bytes_of(const vector<T> &values) {
  const auto *start = reinterpret_cast<const unsigned char *>(values.data());
  return {start, start + values.size() * sizeof(T)};
}

template <class T> vector<T> drawn(size_t n, uint64_t seed) {
  random_bits random{seed};
  vector<T> values(n);
  for (size_t i = 0; i < n; ++i)
    values[i] = std::is_integral_v<T> ? static_cast<T>(random()) : static_cast<T>(random.fraction() - 0.4);
  return values;
}

template <class T> constexpr wf_type type_of = 0;
template <> inline constexpr wf_type type_of<uint8_t> = WF_U8;
template <> inline constexpr wf_type type_of<uint32_t> = WF_U32;
template <> inline constexpr wf_type type_of<float> = WF_F32;
template <> inline constexpr wf_type type_of<double> = WF_F64;

template <class T> vector<T> running_sums(const vector<T> &in) {
  return running_totals(in, T{}, [](T a, T b) { return static_cast<T>(a + b); });
}

template <class T> vector<T> slice(const vector<T> &values, size_t first, size_t count) {
  return {values.begin() + first, values.begin() + first + count};
}

using maker = decltype(known_call::make);

inline known_call apart(bytes in, const bytes &out, maker make) {
  return {"", std::move(in), bytes(out.size(), unwritten), out, std::move(make)};
}

inline known_call in_place(bytes before, bytes after, maker make) {
  return {"", {}, std::move(before), std::move(after), std::move(make)};
}

// Arrays side by side, each at a multiple of 8 bytes.
inline size_t padded(size_t size) { return (size + 7) / 8 * 8; }

inline bytes joined(std::initializer_list<bytes> parts) {
  bytes all;
  for (const bytes &part : parts) {
    all.insert(all.end(), part.begin(), part.end());
    all.resize(padded(all.size()), unwritten);
  }
  return all;
}

template <class T> T *past(T *start, size_t size) {
  return static_cast<std::conditional_t<std::is_const_v<T>, const char, char> *>(start) + padded(size);
}

// `front`, and then what it leaves of `array`.
template <class T> bytes over(bytes array, const vector<T> &front) {
  const bytes written = bytes_of(front);
  std::copy(written.begin(), written.end(), array.begin());
  return array;
}

template <class T> bytes count_of(const vector<T> &outputs) {
  return bytes_of(vector<uint64_t>{outputs.size()});
}

// Mostly short and some empty, with a few that span many tiles.
inline vector<uint32_t> uneven_offsets(size_t n, uint64_t seed) {
  random_bits random{~seed};
  vector<uint32_t> offsets{0};
  while (offsets.back() < n)
    offsets.push_back(std::min<size_t>(n, offsets.back() + random.below(random.below(100) ? 20 : n / 2 + 1)));
  return offsets;
}

// Each segment's number, for each of its items.
inline vector<uint32_t> keys_of(const vector<uint32_t> &offsets) {
  vector<uint32_t> keys;
  for (uint32_t segment = 0; segment + 1 < offsets.size(); ++segment)
    keys.resize(offsets[segment + 1], segment);
  return keys;
}
