// One order, so one result: stored vectors, and what follows from the order.
#include "support/call.hpp"
#include <jansson.h>

namespace {

using Order = device_test;
using json = std::unique_ptr<json_t, void (*)(json_t *)>;

json vectors() { return {json_loads(read_file(data_file("order.json")).c_str(), 0, nullptr), json_decref}; }
std::string text(const json_t *row, const char *key) { return json_string_value(json_object_get(row, key)); }
wf_type type_of(const json_t *row) { return text(row, "type") == "f32" ? WF_F32 : WF_F64; }

items numbers(const json_t *row, const char *key) {
  const json_t *list = json_object_get(row, key);
  items values(type_of(row), json_array_size(list));
  for (size_t i = 0; i < values.size(); ++i)
    values.set(i, std::stold(json_string_value(json_array_get(list, i))));
  return values;
}

template <class T> items large_input(wf_type type, size_t n) {
  items in(type, n);
  for (size_t i = 0; i < n; ++i) {
    const uint32_t hash = static_cast<uint32_t>(i + 1) * 2654435761U;
    in.set(i, static_cast<T>(static_cast<int32_t>(hash >> 8) - 8000000) / T{1000003});
  }
  return in;
}

uint64_t fnv1a(const items &values) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : values.bytes)
    hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

TEST_F(Order, GivesTheTinyVectors) {
  const json all = vectors();
  const json_t *rows = json_object_get(all.get(), "tiny");
  ASSERT_GT(json_array_size(rows), 0U);
  for (size_t i = 0; i < json_array_size(rows); ++i) {
    const json_t *row = json_array_get(rows, i);
    SCOPED_TRACE(text(row, "shows"));
    const items in = numbers(row, "in");
    const items init = items_of(in.type, {std::stold(text(row, "init"))});
    for (const std::string &config : {std::string(), shape(1, 1), shape(2, 2)}) {
      const call scan{inclusive_scan, in.type, WF_SUM, in.size(), config};
      EXPECT_TRUE(same_bits(expected(scan, in, init), numbers(row, "inclusive"))) << ", in the reference";
      EXPECT_TRUE(same_bits(run(queue, scan, in, init), numbers(row, "inclusive"))) << ", in " << scan;
    }
  }
}

TEST_F(Order, GivesTheLargeVectorsUnderEveryConfig) {
  const json all = vectors();
  const json_t *rows = json_object_get(all.get(), "large");
  ASSERT_GT(json_array_size(rows), 0U);
  for (size_t i = 0; i < json_array_size(rows); ++i) {
    const json_t *row = json_array_get(rows, i);
    const wf_type type = type_of(row);
    const size_t n = json_integer_value(json_object_get(row, "n"));
    if (capped(n) < n)
      GTEST_SKIP() << "WAVEFOLD_TEST_MAX_ITEMS is under " << n;
    const items in = type == WF_F32 ? large_input<float>(type, n) : large_input<double>(type, n);
    const items none(type, 0);
    const uint64_t hash = std::stoull(text(row, "fnv1a"), nullptr, 16);
    EXPECT_EQ(fnv1a(expected({inclusive_scan, type, WF_SUM}, in, none)), hash) << "in the reference";
    for (const std::string &config : {std::string(), std::string("size_limit=100000"), shape(64, 8),
                                      shape(128, 16, "size_limit=77777")}) {
      EXPECT_EQ(fnv1a(run(queue, {inclusive_scan, type, WF_SUM, n, config}, in, none)), hash) << config;
      EXPECT_EQ(run(queue, {reduce, type, WF_SUM, n, config}, in, none)[0], std::stold(text(row, "last")))
          << config;
    }
  }
}

TEST_F(Order, MakesASafeCumulativeDistribution) {
  random_bits random{7};
  items weights(WF_F32, capped(1 << 20));
  for (size_t i = 0; i < weights.size(); ++i)
    weights.set(i, random.below(10) == 0 ? 0 : random.fraction());
  const items sums = run(queue, {inclusive_scan, WF_F32, WF_SUM}, weights, items(WF_F32, 0));
  for (size_t i = 1; i < sums.size(); ++i)
    ASSERT_TRUE(weights[i] == 0 ? sums[i] == sums[i - 1] : sums[i] >= sums[i - 1]) << "at item " << i;
}

} // namespace
