// wf_sort and wf_sort_pairs: stable, and in one order on every platform.
#include "support/guarded.hpp"
#include "support/user_code.hpp"
#include <cmath>
#include <map>
#include <numeric>

namespace {

// Few enough values that many are equal. A float's NaNs have either sign, and any payload.
items keys_of(wf_type type, size_t n, random_bits &random) {
  items keys(type, n);
  const uint64_t sign = uint64_t{1} << (8 * keys.width - 1);
  for (size_t i = 0; i < n; ++i) {
    if (is_float(type))
      keys.set(i,
               random.pick({exact{0}, infinity, not_a_number, exact(random.below(50)) / 8, exact{1e-40L}}));
    else
      keys.set_bits(i, random_bits{random.below(200)}());
    if (std::isnan(keys[i]))
      keys.set_bits(i, encode(type, infinity) | random.pick({uint64_t{1}, ~uint64_t{0}, random() | 2}));
    keys.set_bits(i, (keys.bits(i) & ~sign) | random.below(2) * sign);
  }
  return keys;
}

// By dealing the places out to one pile for each key. The CPU's wf_sort is std::stable_sort, which would
// agree with itself.
std::vector<size_t> sorted_places(const items &keys, wf_order order) {
  std::map<std::pair<bool, exact>, std::vector<size_t>> piles;
  for (size_t i = 0; i < keys.size(); ++i)
    piles[{std::isnan(keys[i]), std::isnan(keys[i]) ? 0 : keys[i]}].push_back(i);
  std::vector<size_t> places;
  for (const auto &[key, pile] : piles)
    places.insert(order == WF_ASCENDING ? places.end() : places.begin(), pile.begin(), pile.end());
  return places;
}

void check(wf_queue *queue, wf_type key_type, wf_type value_type, size_t n, random_bits &random) {
  const wf_order order = random.pick({WF_ASCENDING, WF_DESCENDING});
  const bool keys_stay = random.below(2), values_stay = random.below(2);
  SCOPED_TRACE(testing::Message() << n << " with value type " << value_type << ", order " << order
                                  << ", in place " << keys_stay << values_stay);
  const items keys = keys_of(key_type, n, random);
  items values(value_type ? value_type : WF_U32, n);
  items right_keys = keys, right_values = values;
  const std::vector<size_t> places = sorted_places(keys, order);
  for (size_t i = 0; i < n; ++i) {
    values.set_bits(i, ~i);
    right_keys.set_bits(i, keys.bits(places[i]));
    right_values.set_bits(i, ~places[i]);
  }

  const guarded_array keys_in(queue, keys, 1), other_keys(queue, guarded_array::blank(key_type, n));
  const guarded_array values_in(queue, values), other_values(queue, guarded_array::blank(values.type, n), 1);
  const guarded_array &keys_out = keys_stay ? keys_in : other_keys;
  const guarded_array &values_out = values_stay ? values_in : other_values;
  require(value_type ? wf_sort_pairs(queue, key_type, value_type, order, keys_in.data(), keys_out.data(),
                                     values_in.data(), values_out.data(), n, nullptr)
                     : wf_sort(queue, key_type, order, keys_in.data(), keys_out.data(), n, nullptr));
  EXPECT_TRUE(keys_out.read().bytes == right_keys.bytes) << same_bits(keys_out.read(), right_keys).message();
  EXPECT_TRUE(!value_type || values_out.read().bytes == right_values.bytes);
  EXPECT_TRUE(keys_stay || keys_in.read().bytes == keys.bytes) << "the input changed";
  EXPECT_TRUE(values_stay || values_in.read().bytes == values.bytes) << "the input changed";
}

using Sort = device_rows<wf_type>;

// The vendors have one algorithm for a block, one for middling sizes, and one for the rest.
TEST_P(Sort, IsStableAndOrdersZerosAndNans) {
  random_bits random{static_cast<uint64_t>(GetParam())};
  for (const wf_type value_type : {wf_type{0}, wf_type{WF_F32}, wf_type{WF_I64}})
    for (const size_t n : {size_t{0}, size_t{1}, size_t{200}, size_t{200}, size_t{3000}, capped(9000)})
      check(queue, GetParam(), value_type, n, random);
  if (!on_cpu())
    check(queue, GetParam(), WF_U32, capped(1100000), random);
}
INSTANTIATE_TEST_SUITE_P(Keys, Sort, testing::Values(WF_I32, WF_U32, WF_I64, WF_U64, WF_F32, WF_F64));

using SortRefusal = device_test;

TEST_F(SortRefusal, NamesTheCauseAndWritesNothing) {
  std::vector<unsigned char> before(4096);
  std::iota(before.rbegin(), before.rend(), 0);
  const device_memory memory(queue, before);
  unsigned char *a = memory.data(), *b = a + 1024, *c = a + 2048, *d = a + 3072;
  const auto refuses = [&](wf_status status, const char *cause) {
    EXPECT_TRUE(refused(status, WF_ERROR_ARGUMENT, cause));
  };
  refuses(wf_sort(queue, WF_I16, WF_ASCENDING, a, b, 100, nullptr), "the key type is i16");
  refuses(wf_sort(queue, WF_F16, WF_ASCENDING, a, b, 100, nullptr), "the key type is f16");
  refuses(wf_sort(queue, WF_I32, WF_ASCENDING, a, a + 4, 100, nullptr), "overlap");
  refuses(wf_sort(queue, WF_I32, WF_ASCENDING, nullptr, b, 100, nullptr), "`in` is NULL");
  refuses(wf_sort(queue, WF_I32, WF_ASCENDING, a, b, 100, configured("block_size=64")), "options.config");
  refuses(wf_sort(nullptr, WF_I32, WF_ASCENDING, a, b, 100, nullptr), "`queue` is NULL");
  refuses(wf_sort_pairs(queue, WF_I32, WF_U8, WF_ASCENDING, a, b, c, d, 100, nullptr), "4 or 8 bytes");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, c, b, 100, nullptr), "overlap");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, b, d, 100, nullptr), "overlap");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, c, a, 100, nullptr), "overlap");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I64, WF_ASCENDING, a, b, c + 4, d, 100, nullptr), "aligned");
  EXPECT_TRUE(memory.read() == before);
}

} // namespace
