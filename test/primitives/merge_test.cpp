// wf_merge and wf_sort_by.
#include "support/call.hpp"
#include "support/sorts.hpp"
#include "support/structs.hpp"

namespace {

using Merge = device_test;

testing::AssertionResult merges(wf_queue *queue, wf_type key_type, wf_type value_type, size_t a_n, size_t b_n,
                                random_bits &random, const std::string &config = "") {
  const wf_order order = random.pick({WF_ASCENDING, WF_DESCENDING});
  const bool are_places = value_type >= WF_I32 && value_type <= WF_U64,
             drops_keys = value_type && random.below(4) == 0;
  const size_t n = a_n + b_n;
  items keys = drawn_keys(key_type, n, random);
  const items values = drawn_bytes(value_type ? value_type : WF_U8, n, random);
  for (auto [at, count] : {std::pair{size_t{0}, a_n}, {a_n, b_n}}) {
    const items side = slice(keys, at, count);
    for (const size_t place : sorted_places(side, order))
      copy_item(keys, at++, side, place);
  }
  items right_keys = guarded_array::blank(key_type, n), right_values = guarded_array::blank(values.type, n);
  const guarded_array keys_out(queue, right_keys, 1), values_out(queue, right_values);
  size_t at = 0;
  for (const size_t place : sorted_places(keys, order)) {
    if (!drops_keys)
      copy_item(right_keys, at, keys, place);
    if (are_places)
      right_values.set_bits(at, place);
    else if (value_type)
      copy_item(right_values, at, values, place);
    ++at;
  }
  const guarded_array a(queue, slice(keys, 0, a_n)), b(queue, slice(keys, a_n, b_n), 1);
  const guarded_array a_values(queue, slice(values, 0, a_n), 1), b_values(queue, slice(values, a_n, b_n));
  require(wf_merge(queue, key_type, value_type, order, a.data(), are_places ? nullptr : a_values.data(), a_n,
                   b.data(), are_places ? nullptr : b_values.data(), b_n,
                   drops_keys ? nullptr : keys_out.data(), value_type ? values_out.data() : nullptr,
                   configured(config)));
  const testing::AssertionResult result = holds(keys_out, right_keys, "keys");
  return result ? holds(values_out, right_values, "values") : result;
}

TEST_F(Merge, PutsTheFirstArraysEqualItemsFirst) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (const wf_type key_type : {WF_I32, WF_F64})
    for (const wf_type value_type : {wf_type{0}, wf_type{WF_F32}, wf_type{WF_I64}, wf_type{WF_U32},
                                     created<three>(three_texts, {}).type})
      for (const auto &[a_n, b_n] :
           {std::pair<size_t, size_t>{0, 0}, {0, 5000}, {4096, 0}, {30, 1}, {9000, 70}, {6000, 7000}})
        ASSERT_TRUE(merges(queue, key_type, value_type, capped(a_n), capped(b_n), random))
            << a_n << " and " << b_n;
}

// A few tiles search by waves. Thousands have a launch that searches for them.
TEST_F(Merge, FindsItsSplitsEitherWay) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (const auto &[a_n, b_n] : {std::pair<size_t, size_t>{1, 1100}, {1089, 33}, {700, 1200}}) {
    ASSERT_TRUE(merges(queue, WF_U32, WF_U32, a_n, b_n, random, shape(96, 3))) << a_n;
    EXPECT_EQ(queue.last_call().launches, 1);
    ASSERT_TRUE(merges(queue, WF_U32, WF_U32, 15 * a_n, 15 * b_n, random, shape(1, 3))) << a_n;
    EXPECT_EQ(queue.last_call().launches, 2);
  }
}

TEST_F(Merge, StaysInsideArraysThatAreNotSorted) {
  random_bits random{2};
  const items keys = drawn_bytes(WF_U32, capped(20000), random);
  const guarded_array in(queue, keys), out(queue, guarded_array::blank(WF_U32, 2 * keys.size()));
  for (const std::string &config : {std::string(), shape(1, 3)}) { // either way of finding the splits
    require(wf_merge(queue, WF_U32, WF_U32, WF_ASCENDING, in.data(), nullptr, keys.size(), in.data(), nullptr,
                     keys.size(), nullptr, out.data(), configured(config)));
    const items places = out.read();
    for (size_t i = 0; i < places.size(); ++i)
      ASSERT_LT(places.bits(i), places.size()) << config;
  }
}

using SortBy = device_test;

TEST_F(SortBy, IsStable) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (const size_t n : {0, 1, 2, 100, 3840, 4096, 4097, 9000, 20000, on_cpu() ? 33000 : 1100000})
    ASSERT_TRUE(sorts_by_remainder(queue, {capped(n)}, random));
  for (const uint64_t limit : {0, 100, 8200})
    for (const std::string &config : {std::string(), shape(1, 3)})
      ASSERT_TRUE(sorts_by_remainder(queue, {capped(20000), 0, {}, limit}, random, config));
}

// Whatever the comparison says, every output is one of the inputs, and nothing beside them is written.
TEST_F(SortBy, SortsStructsAndEndsWhateverTheComparison) {
  const wf_type type = created<moments>(moments_texts, {}).type;
  const size_t n = capped(9000);
  items in(type, n), right(type, n);
  for (size_t i = 0; i < n; ++i) {
    const moments item{{static_cast<float>(n - 1 - i), 1, 2}};
    std::memcpy(&in.bytes[i * sizeof item], &item, sizeof item);
    copy_item(right, n - 1 - i, in, i);
  }
  for (const int fault : {0, 1, 2}) {
    const guarded_array array(queue, in);
    const function less("[](const moments &a, const moments &b, int fault) {"
                        "  return fault == 1 || (fault ? int(a.v[0] + b.v[0]) % 3 == 0 : a.v[0] < b.v[0]); }",
                        fault);
    require(wf_sort_by(queue, type, less, array.data(), array.data(), n, nullptr));
    const items got = array.read();
    EXPECT_TRUE(fault != 0 || got.bytes == right.bytes);
    for (size_t i = 0; i < n; ++i)
      ASSERT_TRUE(std::equal(&in.bytes[4], &in.bytes[12], &got.bytes[i * got.width + 4])) << i;
  }
  const guarded_array array(queue, in);
  for (const std::string result : {"(a.v[0] > b.v[0]) - (a.v[0] < b.v[0])", "a.v[0] - b.v[0]"}) {
    const std::string as_for_qsort = "[](moments a, moments b) { return " + result + "; }";
    EXPECT_EQ(wf_sort_by(queue, type, function(as_for_qsort.c_str()), array.data(), array.data(), n, nullptr),
              WF_ERROR_ARGUMENT);
    EXPECT_TRUE(contains(wf_last_error(), "such as a < b"));
  }
  EXPECT_TRUE(array.read().bytes == in.bytes);
}

} // namespace
