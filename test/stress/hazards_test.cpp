// Faults that users of similar libraries have met: in size, alignment, races and stale scratch.
#include "support/call.hpp"
#include "support/user_code.hpp"
#include <future>
#include <numeric>

namespace {

using Hazard = device_test;
using EveryEntry = device_rows<entry>;
INSTANTIATE_TEST_SUITE_P(Hazard, EveryEntry, testing::ValuesIn(all_entries), row_name());

TEST_P(EveryEntry, TakesAnyAlignmentAndLeavesNeighboursAlone) {
  for (const wf_type type : {WF_U8, WF_F32}) {
    call row{GetParam(), type, usual_op(GetParam())};
    row.n = capped(tile_of(queue, row) + 5);
    for (row.in_offset = 0; row.in_offset < 16; ++row.in_offset)
      for (row.out_offset = 0; row.out_offset < 16; ++row.out_offset)
        ASSERT_TRUE(matches_reference(queue, row));
  }
}

TEST_P(EveryEntry, TakesNullForNoItems) {
  const device_memory result(queue, std::vector<int32_t>{7});
  void *out = GetParam() == reduce ? result.data() : nullptr;
  require(function_of(GetParam())(queue, WF_I32, usual_op(GetParam()), nullptr, out, 0, nullptr));
  EXPECT_EQ(result.read<int32_t>()[0], GetParam() == reduce ? 0 : 7);
  EXPECT_EQ(queue.last_call().launches, GetParam() == reduce ? 1U : 0U);
}

// Tables change their config with the size, and a GPU has many waves of blocks only here.
TEST_P(EveryEntry, IsRightForLargeArrays) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1) + GetParam()};
  for (const wf_type type : {WF_U8, WF_F32, WF_I64}) {
    const call row{GetParam(), type, usual_op(GetParam()), capped((on_cpu() ? 1 << 19 : 1 << 23) + 12345)};
    EXPECT_TRUE(matches_reference(queue, row));
    EXPECT_TRUE(matches_reference(queue, varied(row, tile_of(queue, row), random)));
  }
}

TEST_F(Hazard, IndicesPassTwoToThe32) {
  constexpr size_t n = (size_t{1} << 32) + 1;
  constexpr size_t piece = 251 << 16; // whole periods of the input
  if (capped(n) < n)
    GTEST_SKIP() << "WAVEFOLD_TEST_MAX_ITEMS is under " << n;
  if (device_info().memory_bytes < 3 * n)
    GTEST_SKIP() << "4 GiB is more than a third of this device's memory";

  // A period of 251 does not divide 2^32, so a wrapped index reads another value. Each period sums to 0.
  std::vector<uint8_t> in(251), sums(251);
  for (size_t i = 0; i < 251; ++i)
    sums[i] = i < 250 ? i * i + 1 : 0, in[i] = sums[i] - (i > 0 ? sums[i - 1] : 0);
  for (auto *bytes : {&in, &sums})
    for (size_t size = 251; size < piece; size *= 2)
      bytes->resize(2 * size), std::memcpy(bytes->data() + size, bytes->data(), size);

  const device_memory memory(queue, n + 1);
  uint8_t *const all = memory.data();
  std::vector<uint8_t> got(piece);
  const auto holds = [&](const std::vector<uint8_t> &right) {
    for (size_t first = 0; first < n; first += piece) {
      require(wf_copy(queue, got.data(), all + first, std::min(piece, n - first)));
      if (std::memcmp(got.data(), right.data(), std::min(piece, n - first)) != 0)
        return testing::AssertionFailure() << "wrong in the piece from " << first;
    }
    return testing::AssertionSuccess();
  };
  for (size_t first = 0; first < n; first += piece)
    require(wf_copy(queue, all + first, in.data(), std::min(piece, n - first)));

  require(wf_reduce(queue, WF_U8, WF_SUM, all, all + n, n, nullptr));
  require(wf_copy(queue, got.data(), all + n, 1));
  EXPECT_EQ(got[0], sums[(n - 1) % piece]);
  require(wf_inclusive_scan(queue, WF_U8, WF_SUM, all, all, n, nullptr));
  EXPECT_TRUE(holds(sums));
  require(wf_adjacent_difference(queue, WF_U8, WF_SUBTRACT, all, all, n, nullptr));
  EXPECT_TRUE(holds(in));
}

TEST_F(Hazard, DifferencesInPlaceDoNotRace) {
  items in(WF_I32, capped(1 << 20));
  items out = in;
  for (size_t i = 0; i < in.size(); ++i)
    in.set_bits(i, 3 * i + 5), out.set_bits(i, i == 0 ? 5 : 3);
  for (const uint64_t schedule : {0, 1, 2}) {
    for (const char *config : {"", "size_limit=50000"}) {
      call row{left_difference, WF_I32, WF_SUBTRACT, in.size(), config};
      row.in_place = true;
      EXPECT_TRUE(same_bits(run(test_queue(32, schedule), row, in, items(WF_I32, 0)), out))
          << ", in " << row << ", schedule " << schedule;
    }
  }
}

TEST_F(Hazard, ReduceMayOverwriteItsFirstItem) {
  const size_t n = capped(100000);
  queue = test_queue(32, 1);
  const device_memory ones(queue, std::vector<int32_t>(n, 1));
  require(wf_reduce(queue, WF_I32, WF_SUM, ones.data(), ones.data(), n, nullptr));
  EXPECT_EQ(ones.read<int32_t>()[0], static_cast<int32_t>(n));
}

TEST_F(Hazard, ScratchIsNeverStale) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  queue = test_queue(32, 2);
  for (int i = 0; i < 1000; ++i) {
    const entry which = random.pick({inclusive_scan, inclusive_scan, reduce, left_difference});
    call row{which, random.pick({WF_U8, WF_I16, WF_I32, WF_U64, WF_F32, WF_F64}), usual_op(which)};
    const size_t tile = tile_of(queue, row);
    row.n = capped(random.below(tile << random.below(5)));
    ASSERT_TRUE(matches_reference(queue, varied(row, tile, random))) << "call " << i;
  }
}

// A block that took its tile from its id would wait for ever for one that has not started.
TEST_F(Hazard, BlocksMayStartInReverse) {
  for (const unsigned wave_size : {32, 64})
    for (const char *depth : {"", "pipeline_depth=3"})
      EXPECT_TRUE(matches_reference(test_queue(wave_size, 1), {inclusive_scan, WF_F32, WF_SUM,
                                                               capped(200 * 128), shape(64, 2, depth)}));
}

TEST_F(Hazard, OneThreadRunsAnyGrid) {
  if (!takes_cpu_settings())
    GTEST_SKIP() << "only the cpu platform has a number of threads";
  const scoped_variable threads("WAVEFOLD_CPU_THREADS", "1");
  for (const char *depth : {"", "pipeline_depth=3"})
    EXPECT_TRUE(matches_reference(test_queue(32, 1),
                                  {inclusive_scan, WF_F32, WF_SUM, capped(70 * 128), shape(64, 2, depth)}));
}

TEST_F(Hazard, QueuesRunAtOnce) {
  const auto scans = [](const test_queue &own, const char *depth) {
    call row{inclusive_scan, WF_F32, WF_SUM, capped(200 * 128), shape(64, 2, depth)};
    auto result = testing::AssertionSuccess();
    for (row.seed = 0; result && row.seed < 5; ++row.seed)
      result = matches_reference(own, row);
    return result;
  };
  const test_queue queues[] = {{32, 1}, {32, 2}, {32, 0}, {32, 3}};
  std::vector<std::future<testing::AssertionResult>> results;
  for (const test_queue &own : queues)
    results.push_back(
        std::async(std::launch::async, scans, own, results.size() < 2 ? "" : "pipeline_depth=3"));
  for (auto &result : results)
    EXPECT_TRUE(result.get());
}

// Nothing waits between these, so each reuses or outgrows scratch that the last may still be reading. The
// tiles are small, or their totals would all fit in a queue's first scratch.
TEST_F(Hazard, CallsFollowEachOtherWithNoWait) {
  const configured small_tiles(on_cpu() ? shape(1, 2) : shape(32, 2));
  std::vector<uint32_t> right(on_cpu() ? 1 << 18 : 1 << 23, 1);
  const device_memory memory(queue, right);
  std::vector<size_t> sizes;
  for (size_t n = 1000; n < right.size(); n = n * 3 / 2)
    sizes.push_back(n);
  unsigned allocations = 0;
  for (const size_t n : sizes) {
    require(wf_inclusive_scan(queue, WF_U32, WF_SUM, memory.data(), memory.data(), n, small_tiles));
    allocations += queue.last_call().allocations;
  }
  for (const size_t n : sizes)
    std::partial_sum(right.data(), right.data() + n, right.data());
  EXPECT_TRUE(memory.read<uint32_t>() == right);
  EXPECT_GE(allocations, 5U) << "the scratch hardly grew";
}

} // namespace
