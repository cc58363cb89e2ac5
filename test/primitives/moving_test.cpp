// Gather, fill and sequence.
#include "support/call.hpp"
#include "support/guarded.hpp"
#include "support/user_code.hpp"
#include <deque>

namespace {

using Gather = device_test;

TEST_F(Gather, MovesColumnsOfAnySizeAtAnyAddress) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (const std::string &config : {std::string(), shape(48, 3, "size_limit=300,prefetch=on")}) {
    for (const size_t count : {0, 1, 5, 20}) {
      const size_t n = 1 + random.below(500), m = capped(random.pick({1, 2049, 5000})),
                   taken = random.pick({m, m / 2});
      items indices(random.pick({WF_I32, WF_U32, WF_I64, WF_U64}), m);
      for (size_t j = 0; j < m; ++j)
        indices.set_bits(j, j < taken ? random.below(n) : n);
      std::deque<guarded_array> arrays;
      std::vector<wf_column> columns;
      std::vector<items> right;
      for (size_t i = 0; i < count; ++i) {
        const size_t bytes = random.pick({1, 2, 3, 4, 8, 12, 16, 40, 272});
        const items in = random_items(WF_U8, WF_SUM, n * bytes, random());
        right.push_back(guarded_array::blank(WF_U8, m * bytes));
        const void *from = arrays.emplace_back(queue, in, random.pick({0, 0, 1, 4})).data();
        columns.push_back(
            {from, arrays.emplace_back(queue, right[i], random.pick({0, 0, 0, 2})).data(), bytes});
        for (size_t j = 0; j < taken; ++j)
          overwrite(right[i], j * bytes, slice(in, indices.bits(j) * bytes, bytes));
      }
      const device_memory list(queue, indices.bytes), limit(queue, std::vector<uint64_t>{taken});
      configured options(config);
      options.device_n = taken < m ? limit.data<uint64_t>() : nullptr;
      require(wf_gather(queue, indices.type, list.data(), m, columns.data(), count, n, options));
      require(wf_queue_wait(queue));
      for (size_t i = 0; i < count; ++i)
        EXPECT_TRUE(same_bits(arrays[2 * i + 1].read(), right[i]))
            << "items of " << columns[i].item_bytes << " bytes, " << config;
    }
  }
}

TEST_F(Gather, ReportsABadIndexAndMovesTheRest) {
  const guarded_array in(queue, items_of(WF_F32, {10, 11, 12})), out(queue, guarded_array::blank(WF_F32, 3));
  const wf_column column{in.data(), out.data(), sizeof(float)};
  for (const wf_type type : {WF_I32, WF_I64}) {
    for (const int bad : {-1, 3}) {
      const device_memory indices(queue, items_of(type, {2, static_cast<exact>(bad), 0}).bytes);
      require(wf_gather(queue, type, indices.data(), 3, &column, 1, 3, nullptr));
      EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT,
                          "wf_gather was given the bad value " + std::to_string(bad)));
      EXPECT_EQ(out.read()[0], 12);
      EXPECT_EQ(out.read()[2], 10);
    }
  }
}

TEST_F(Gather, RefusesBadColumns) {
  const device_memory memory(queue, 256);
  unsigned char *bytes = memory.data();
  const auto gather = [&](std::vector<wf_column> columns) {
    return wf_gather(queue, WF_I32, bytes, 4, columns.data(), columns.size(), 4, nullptr);
  };
  const wf_column good{bytes + 16, bytes + 32, 4};
  EXPECT_TRUE(refused(gather({good, {bytes + 32, bytes + 64, 4}}), WF_ERROR_ARGUMENT,
                      "`columns[0].out` and `columns[1].in` overlap"));
  EXPECT_TRUE(
      refused(gather({{bytes + 16, bytes, 4}}), WF_ERROR_ARGUMENT, "`indices` and `columns[0].out` overlap"));
  EXPECT_TRUE(
      refused(gather({good, {nullptr, bytes + 64, 4}}), WF_ERROR_ARGUMENT, "`columns[1].in` is NULL"));
  EXPECT_TRUE(refused(gather({{bytes + 16, bytes + 32, 0}}), WF_ERROR_ARGUMENT, "item_bytes is 0"));
  EXPECT_TRUE(refused(gather(std::vector<wf_column>(65, good)), WF_ERROR_ARGUMENT, "the limit is 64"));
}

using Fill = device_test;

TEST_F(Fill, WritesEachItemAndNothingElse) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  std::vector<wf_type> types{WF_I8, WF_BF16, WF_F32, WF_U64};
  for (const size_t bytes : {3, 6, 12, 40, 63, 64}) {
    const std::string name = "filler" + std::to_string(bytes),
                      source = "struct " + name + " { char bytes[" + std::to_string(bytes) + "]; };";
    require(wf_type_create(name.c_str(), source.c_str(), bytes, &types.emplace_back()));
  }
  for (const wf_type type : types) {
    for (const size_t n : {size_t{0}, size_t{1}, size_t{17}, capped(40001)}) {
      const size_t bytes = wf_type_size(type), taken = random.pick({n, n - n / 3});
      const items value = random_items(WF_U8, WF_SUM, bytes, random());
      items right = guarded_array::blank(WF_U8, n * bytes);
      const guarded_array out(queue, right, random.below(16) * (type > WF_BF16 ? 1 : bytes));
      const device_memory limit(queue, std::vector<uint64_t>{taken});
      configured options;
      options.device_n = taken < n ? limit.data<uint64_t>() : nullptr;
      require(wf_fill(queue, type, value.bytes.data(), out.data(), n, options));
      for (size_t i = 0; i < taken; ++i)
        overwrite(right, i * bytes, value);
      EXPECT_TRUE(same_bits(out.read(), right)) << n << " of " << wf_type_name(type);
    }
  }
}

TEST_F(Fill, CountsInAnIntegerTypeAndWraps) {
  const size_t n = capped(70001);
  for (wf_type type = WF_I8; type <= WF_U64; ++type) {
    for (const int64_t step : {int64_t{1}, int64_t{-3}, INT64_MAX}) {
      items right(type, n);
      const guarded_array out(queue, right, type % 3);
      require(wf_sequence(queue, type, -5, step, out.data(), n, nullptr));
      for (uint64_t i = 0; i < n; ++i)
        right.set_bits(i, i * static_cast<uint64_t>(step) - 5);
      EXPECT_TRUE(same_bits(out.read(), right)) << wf_type_name(type) << " by " << step;
    }
  }
}

TEST_F(Fill, RefusesBadCalls) {
  const device_memory out(queue, 16);
  EXPECT_TRUE(refused(wf_sequence(queue, WF_F32, 0, 1, out.data(), 4, nullptr), WF_ERROR_ARGUMENT,
                      "needs an integer type"));
  EXPECT_TRUE(refused(wf_fill(queue, WF_F32, nullptr, out.data(), 4, nullptr), WF_ERROR_ARGUMENT,
                      "`host_value` is NULL"));
}

} // namespace
