// wf_runs, and the small cases of the scans by key.
#include "support/call.hpp"
#include "support/guarded.hpp"
#include "support/user_code.hpp"

namespace {

struct found_runs {
  items keys, offsets, lengths;
  uint64_t count = 0;
};

struct runs_call {
  items keys;
  wf_type index_type = WF_I32;
  std::string config{};
  size_t capacity = 0, taken = SIZE_MAX; // as options.device_n says

  size_t room() const { return capacity > 0 ? std::min(capacity, keys.size()) : keys.size(); }
  found_runs blank() const {
    return {guarded_array::blank(keys.type, room()), guarded_array::blank(index_type, room() + 1),
            guarded_array::blank(index_type, room())};
  }

  found_runs run(wf_queue *queue) const {
    const guarded_array in(queue, keys, 1), firsts(queue, blank().keys), offsets(queue, blank().offsets),
        lengths(queue, blank().lengths);
    const device_memory count(queue, std::vector<uint64_t>{taken});
    configured options(config);
    options.capacity = capacity;
    options.device_n = taken < SIZE_MAX ? count.data<uint64_t>() : nullptr;
    require(wf_runs(queue, keys.type, index_type, in.data(), firsts.data(), offsets.data(), lengths.data(),
                    keys.size(), count.data<uint64_t>(), options));
    return {firsts.read(), offsets.read(), lengths.read(), count.read<uint64_t>()[0]};
  }

  found_runs expected() const {
    found_runs right = blank();
    const size_t n = std::min(taken, keys.size());
    right.offsets.set(0, 0);
    for (size_t start = 0, end = 1; start < n; start = end++, ++right.count) {
      while (end < n && keys[end] == keys[end - 1])
        ++end;
      if (right.count < room()) {
        right.keys.set_bits(right.count, keys.bits(start));
        right.offsets.set(right.count + 1, end);
        right.lengths.set(right.count, end - start);
      }
    }
    return right;
  }
};

void expect_same(const found_runs &got, const found_runs &right) {
  EXPECT_EQ(got.count, right.count);
  EXPECT_TRUE(same_bits(got.keys, right.keys));
  EXPECT_TRUE(same_bits(got.offsets, right.offsets));
  EXPECT_TRUE(same_bits(got.lengths, right.lengths));
}

using Runs = device_test;

TEST_F(Runs, HaveKnownAnswers) {
  runs_call call{items_of(WF_F32, {not_a_number, not_a_number, -0.0L, 0})};
  call.capacity = 3;
  expect_same(call.run(queue), {items_of(WF_F32, {not_a_number, not_a_number, -0.0L}),
                                items_of(WF_I32, {0, 1, 2, 4}), items_of(WF_I32, {1, 1, 2}), 3});
  call = {items_of(WF_U64, {0, 0, 5, 6, 7, 7, 8}), WF_U64, "", 2};
  expect_same(call.run(queue),
              {items_of(WF_U64, {0, 5}), items_of(WF_U64, {0, 2, 3}), items_of(WF_U64, {2, 1}), 5});
  expect_same(runs_call{items(WF_I32, 0)}.run(queue),
              {items(WF_I32, 0), items_of(WF_I32, {0}), items(WF_I32, 0), 0});
}

TEST_F(Runs, RefuseAnIndexTypeThatCannotServe) {
  const device_memory memory(queue, 64);
  auto *words = memory.data<uint64_t>();
  EXPECT_TRUE(refused(wf_runs(queue, WF_U8, WF_U32, words, nullptr, nullptr, words + 1, (size_t{1} << 32) + 5,
                              words + 2, nullptr),
                      WF_ERROR_ARGUMENT, "u32 does not hold"));
  EXPECT_TRUE(
      refused(wf_runs(queue, WF_U8, WF_I16, words, nullptr, nullptr, words + 1, 1, words + 2, nullptr),
              WF_ERROR_ARGUMENT, "index_type is i16"));
  EXPECT_TRUE(refused(wf_runs(queue, WF_U8, WF_I32, words, words, nullptr, nullptr, 1, words + 2, nullptr),
                      WF_ERROR_ARGUMENT, "overlap"));
}

TEST_F(Runs, StartAScanFromInit) {
  const device_memory keys(queue, std::vector<int>{1, 1, 2}), values(queue, std::vector<int>{1, 2, 3});
  const int ten = 10;
  configured options;
  options.init = &ten;
  require(wf_exclusive_scan_by_key(queue, WF_I32, WF_I32, WF_SUM, keys.data(), values.data(), values.data(),
                                   3, options));
  EXPECT_EQ(values.read<int>(), (std::vector<int>{10, 11, 10}));
}

TEST_F(Runs, OfAnyLengthTakeLittleScratch) {
  const size_t n = capped(1 << 22);
  const device_memory keys(queue, std::vector<int>(n)), values(queue, std::vector<float>(n));
  require(wf_inclusive_scan_by_key(queue, WF_I32, WF_F32, WF_SUM, keys.data(), values.data(), values.data(),
                                   n, nullptr));
  constexpr size_t fixed_part = 384 << 10;
  EXPECT_LT(queue.last_call().scratch_bytes, fixed_part + n * sizeof(float) / 10);
}

struct keyed : named {
  wf_type type;
  std::string config;
  unsigned wave_size = 32;
};
using RunsOf = device_rows<keyed>;

TEST_P(RunsOf, AreThoseOfAPlainLoop) {
  const keyed &row = GetParam();
  queue = test_queue(row.wave_size, 0);
  runs_call{items(row.type, 1), WF_I32, row.config}.run(queue);
  const size_t tile =
      size_t{queue.last_config().block_size} * std::max(32U, queue.last_config().items_per_thread);
  random_bits random{tile};
  for (const size_t n : {size_t{1}, tile - 1, tile, capped(3 * tile + 33)}) {
    for (const size_t longest : {size_t{1}, size_t{6}, tile - 1, n}) {
      SCOPED_TRACE(testing::Message() << n << " keys, in runs of up to " << longest);
      runs_call call{items(row.type, n), random.pick({WF_I32, WF_U64}), row.config};
      for (size_t i = 0, run = 0; i < n; ++run)
        for (size_t left = random.below(2) ? longest : 1 + random.below(longest); left > 0 && i < n; --left)
          call.keys.set(i++, static_cast<exact>(run % 101) - 1);
      call.capacity = random.below(3) ? 0 : 1 + random.below(call.expected().count + 1);
      call.taken = random.below(3) ? SIZE_MAX : random.pick({size_t{0}, tile, random.below(n)});
      expect_same(call.run(queue), call.expected());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Keys, RunsOf,
    testing::Values(keyed{{"i32"}, WF_I32, ""}, keyed{{"f64"}, WF_F64, ""},
                    keyed{{"in_waves_of_64"}, WF_U64, shape(128, 32, "size_limit=1,prefetch=on"), 64}),
    row_name{});
INSTANTIATE_TEST_SUITE_P(FullKeys, RunsOf,
                         testing::Values(keyed{{"bytes"}, WF_I8, shape(64, 64)},
                                         keyed{{"halves_in_small_waves"}, WF_F16, shape(4, 2)}),
                         row_name{});

} // namespace
