// The right answers, from plain sequential code.
#pragma once
#include "items.hpp"

// Makes values[i] the pairwise combination of values[0..i], by its definition:
//   P(a, 1) = in[a]      P(a, n) = op(P(a, h), P(a + h, n - h)), h the largest power of two below n
template <class T, class Op> void pairwise_prefixes(T *values, size_t n, const Op &op) {
  if (n < 2)
    return;
  size_t half = 1;
  while (2 * half < n)
    half *= 2;
  pairwise_prefixes(values, half, op);
  pairwise_prefixes(values + half, n - half, op);
  for (size_t i = half; i < n; ++i)
    values[i] = op(values[half - 1], values[i]);
}

// n + 1 values, from init to the total. The first n are the exclusive scan, and the last n the inclusive.
template <class T, class Op>
std::vector<T> running_totals(std::vector<T> values, const T &init, const Op &op) {
  pairwise_prefixes(values.data(), values.size(), op);
  for (T &value : values)
    value = op(init, value);
  values.insert(values.begin(), init);
  return values;
}

items converted(const items &in, wf_type type);
// `init` has one item, or none for the default.
items running_totals(const items &in, wf_op op, const items &init);
items differences(const items &in, wf_op op, bool right);
