// Structs and their operators, on the host and on the device alike.
#pragma once
#include "call.hpp"
#include <cstring>

// One text is both the host's code and the device's.
#define DEFINE_STRUCT(Name, members, ...) \
  struct Name members; \
  inline const auto Name##_combine = __VA_ARGS__; \
  constexpr const char *Name##_texts[] = {#Name, "struct " #Name " " #members ";", #__VA_ARGS__}

// clang-format off
DEFINE_STRUCT(affine, { uint32_t m; uint32_t c; }, [](affine a, affine b) { return affine{a.m * b.m, a.c * b.m + b.c}; });
DEFINE_STRUCT(rounded, { float m; float c; }, [](rounded a, rounded b) { return rounded{a.m * b.m, a.c * b.m + b.c}; });
DEFINE_STRUCT(three, { uint8_t v[3]; }, [](three a, three b) {
  return three{{uint8_t(a.v[0] + b.v[0]), uint8_t(a.v[1] + b.v[1]), uint8_t(a.v[2] + b.v[2] + a.v[0] * b.v[1])}};
});
DEFINE_STRUCT(moments, { float v[3]; }, [](const moments &a, const moments &b) {
  return moments{{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]}};
});
DEFINE_STRUCT(matrix, { uint32_t v[16]; }, [](matrix a, matrix b) {
  matrix c = {};
  for (int i = 0; i < 64; ++i) c.v[i / 4] += a.v[i / 16 * 4 + i % 4] * b.v[i % 4 * 4 + i / 4 % 4];
  return c;
});
// clang-format on

template <class T> struct created {
  wf_type type = 0;
  wf_op op = 0;
  T identity;

  created(const char *const (&texts)[3], T identity) : identity(identity) {
    require(wf_type_create(texts[0], texts[1], sizeof(T), &type));
    require(wf_op_create(type, texts[2], &identity, &op));
  }
};

template <class T, class Op> std::vector<T> pairwise(entry which, std::vector<T> values, T init, Op op) {
  const size_t n = values.size();
  std::vector<T> out = values;
  for (size_t i = 1; i < n && !combines(which); ++i)
    which == left_difference ? out[i] = op(values[i], values[i - 1])
                             : out[i - 1] = op(values[i - 1], values[i]);
  if (!combines(which))
    return out;
  for (size_t span = 1; span < n; span *= 2)
    for (size_t i = 0; i < n; ++i)
      if (i & span)
        out[i] = op(out[(i & ~(span - 1)) - 1], out[i]);
  for (T &value : out)
    value = op(init, value);
  if (which == exclusive_scan)
    out.insert(out.begin(), init), out.pop_back();
  return which == reduce ? std::vector<T>{out.back()} : out;
}

template <class T> bool same_bytes(std::vector<T> got, const std::vector<T> &right) {
  return got.size() >= right.size() && std::memcmp(got.data(), right.data(), right.size() * sizeof(T)) == 0;
}
