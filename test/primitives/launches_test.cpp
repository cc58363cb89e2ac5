// What a call costs: launches, scratch and allocations, and when the vendor's kernel runs.
#include "support/call.hpp"

namespace {

using Launches = device_rows<entry>;
INSTANTIATE_TEST_SUITE_P(Entries, Launches, testing::ValuesIn(all_entries), row_name());

TEST_P(Launches, AreOneOnAWarmQueueWithNoAllocationOrClearing) {
  call row{GetParam(), WF_I32, usual_op(GetParam()), capped(1 << 20)};
  ASSERT_TRUE(matches_reference(queue, row));
  for (; row.n > 0; row.n /= 4) {
    ASSERT_TRUE(matches_reference(queue, row));
    const wf_call_report report = queue.last_call();
    EXPECT_EQ(report.launches, 1U) << row;
    EXPECT_EQ(report.allocations + report.clears, 0U) << row;
  }
}

TEST_P(Launches, FollowTheSizeLimitInWholeTiles) {
  constexpr size_t tile = 64 * 8;
  const std::pair<uint64_t, uint64_t> launches_by_limit[] = {
      {1, 11},        {tile, 11},     {2 * tile - 1, 11}, {2 * tile, 6}, {10 * tile + 1, 2},
      {11 * tile, 1}, {UINT64_MAX, 1}};
  for (const auto &[limit, launches] : launches_by_limit) {
    const call row{GetParam(), WF_F32, usual_op(GetParam()), 10 * tile + 1,
                   shape(64, 8, "size_limit=" + std::to_string(limit))};
    EXPECT_TRUE(matches_reference(queue, row));
    EXPECT_EQ(queue.last_call().launches, launches) << row;
  }
}

TEST_P(Launches, AreNoneWhenOnlyPreparing) {
  const std::vector<int32_t> ones(capped(100000), 1);
  const device_memory memory(queue, ones);
  const auto call_with = [&](uint32_t prepare_only) {
    auto options = sized<wf_options>();
    options.prepare_only = prepare_only;
    require(function_of(GetParam())(queue, WF_I32, usual_op(GetParam()), memory.data(), memory.data(),
                                    ones.size(), &options));
    return queue.last_call();
  };
  const wf_call_report prepared = call_with(1);
  EXPECT_EQ(prepared.launches, 0U);
  EXPECT_EQ(prepared.kernel_origin, WF_KERNEL_BUILT_IN);
  EXPECT_TRUE(memory.read<int32_t>() == ones);
  const wf_call_report ran = call_with(0);
  EXPECT_EQ(ran.allocations + ran.clears, 0U);
  EXPECT_FALSE(memory.read<int32_t>() == ones);
}

TEST_P(Launches, NeedLittleScratch) {
  if (on_cpu())
    GTEST_SKIP() << "the bound is for GPUs; the CPU's tiles are small enough for its first-level cache";
  constexpr size_t bytes = 1 << 30;
  const device_memory memory(queue, bytes);
  auto options = sized<wf_options>();
  options.prepare_only = 1;
  for (wf_type type = WF_I8; type <= WF_F64; ++type) {
    const test_queue fresh;
    require(function_of(GetParam())(fresh, type, usual_op(GetParam()), memory.data(), memory.data(),
                                    bytes / wf_type_size(type), &options));
    EXPECT_LT(fresh.last_call().scratch_bytes, bytes / 200 + (1 << 20)) << wf_type_name(type);
  }
}

TEST_P(Launches, OfTheVendorGiveOurIntegers) {
  auto build = sized<wf_build_info>();
  require(wf_build_describe(queue, &build));
  if (!build.vendor)
    GTEST_SKIP() << "this platform has no vendor's library";
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (wf_type type = WF_I8; type <= WF_U64; ++type) {
    for (const size_t n : {1, 1000, 300007}) {
      for (const wf_op op : {WF_SUM, WF_MIN, WF_MAX}) {
        call row{GetParam(), type, combines(GetParam()) ? op : WF_SUBTRACT, capped(n), "use_vendor=1"};
        row.in_offset = row.out_offset = random.below(3);
        row.in_place = random.below(2);
        row.has_init = (row.which == exclusive_scan || row.which == reduce) && random.below(2);
        EXPECT_TRUE(matches_reference(queue, row));
        EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_VENDOR) << row;
      }
    }
  }
}

TEST_P(Launches, AreOursWhereTheVendorHasNoKernel) {
  EXPECT_TRUE(matches_reference(queue, {GetParam(), WF_I32, WF_XOR, 5000, "use_vendor=1"}));
  EXPECT_EQ(queue.last_call().launches, 1U);
}

using Pipeline = device_rows<unsigned>;

TEST_P(Pipeline, KeepsItsDepthInSharedMemoryAndChangesNoBit) {
  for (const std::string prefetch : {"off", "on"}) {
    const std::string rest = "pipeline_depth=" + std::to_string(GetParam()) + ",prefetch=" + prefetch;
    EXPECT_TRUE(matches_reference(
        queue, {exclusive_scan, WF_F32, WF_SUM, capped(on_cpu() ? 30001 : 5000001), shape(64, 8, rest)}));
    EXPECT_GE(queue.last_call().shared_bytes, GetParam() * 64 * 8 * sizeof(float));
  }
}
INSTANTIATE_TEST_SUITE_P(Depths, Pipeline, testing::Range(1U, 7U), row_name());

} // namespace
