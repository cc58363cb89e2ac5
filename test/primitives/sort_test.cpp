// The radix sorts and top-k: stable, and in one order on every platform.
#include "support/call.hpp"
#include "support/sorts.hpp"
#include "support/structs.hpp"

namespace {

random_bits seeded(uint64_t row) { return {setting("WAVEFOLD_TEST_SEED", 1) * 1000 + row}; }

// Lengths for a batch of tiny segments, a wave, a block and the sweeps, on any platform.
cuts ragged(random_bits &random, size_t longest = 30000) {
  std::vector<size_t> lengths(60);
  for (size_t &length : lengths)
    length = random.below(random.pick<size_t>({1, 4, 4, 60, 60, 60, 700, longest / 6, longest}));
  lengths.insert(lengths.begin() + 30, 300, random.below(3));
  return cuts::of_lengths(lengths, random.pick({0, 5}));
}

struct types {
  wf_type key, value;
  const char *config = "";
  friend std::ostream &operator<<(std::ostream &out, const types &row) {
    return out << wf_type_name(row.key) << " " << (row.value ? wf_type_name(row.value) : "alone") << " "
               << row.config;
  }
};

using Sort = device_rows<types>;

TEST_P(Sort, IsStableAndOrdersZerosAndNans) {
  const types row = GetParam();
  random_bits random = seeded(row.key * 16 + row.value);
  for (const size_t n : {0, 1, 200, 200, 2048, 3000, 12288, 13000, 13001, 30000})
    ASSERT_TRUE(sorts(queue, row.key, row.value, {capped(n)}, random, row.config));
  for (const uint64_t limit : {uint64_t{0}, uint64_t{77}, uint64_t{12289}, UINT64_MAX})
    ASSERT_TRUE(sorts(queue, row.key, row.value, {capped(random.pick({100, 14000})), 0, {}, limit}, random,
                      row.config))
        << limit;
  if (on_cpu())
    return;
  // At this size a table may name the vendor's sort, which a config with a field set rules out.
  for (const char *config : {row.config, "size_limit=2000000"})
    ASSERT_TRUE(sorts(queue, row.key, row.value, {capped(1100000)}, random, config));
}
INSTANTIATE_TEST_SUITE_P(Types, Sort,
                         testing::Values(types{WF_I32, 0}, types{WF_U32, WF_U32}, types{WF_F32, WF_I64},
                                         types{WF_F32, 0}, types{WF_I64, WF_F32}, types{WF_U64, 0},
                                         types{WF_F64, WF_U64}, types{WF_I8, 0}, types{WF_F16, WF_U8},
                                         types{WF_BF16, WF_I16}, types{WF_U32, 0, "size_limit=5000"},
                                         types{WF_I32, WF_U32, "use_vendor=1"},
                                         types{WF_F64, 0, "use_vendor=1"}),
                         row_name());
INSTANTIATE_TEST_SUITE_P(FullShapes, Sort,
                         testing::Values(types{WF_U8, WF_U64},
                                         types{WF_I16, 0, "block_size=96,items_per_thread=9"},
                                         types{WF_U64, WF_U32, "block_size=320,items_per_thread=3"},
                                         types{WF_F32, WF_U64, "block_size=7,items_per_thread=20"}),
                         row_name());

using SegmentedSort = device_rows<types>;

TEST_P(SegmentedSort, SortsEachAndLeavesTheRest) {
  const types row = GetParam();
  random_bits random = seeded(row.key * 16 + row.value);
  for (int i = 0; i < (on_cpu() ? 2 : 8); ++i)
    ASSERT_TRUE(sorts(queue, row.key, row.value, ragged(random), random, row.config));
  for (const size_t length : {0, 1, 8, 100, 2000, 13000})
    ASSERT_TRUE(sorts(queue, row.key, row.value, {capped(length) * 3, 3}, random, row.config));
  for (const std::vector<size_t> &lengths : {std::vector<size_t>{}, {0, 0}, {0, 26000, 0}})
    ASSERT_TRUE(sorts(queue, row.key, row.value, cuts::of_lengths(lengths, 3), random, row.config));
}
INSTANTIATE_TEST_SUITE_P(Types, SegmentedSort, testing::Values(types{WF_I32, 0}, types{WF_F32, WF_U64}),
                         row_name());
INSTANTIATE_TEST_SUITE_P(FullShapes, SegmentedSort,
                         testing::Values(types{WF_F64, WF_U32}, types{WF_U8, WF_U16},
                                         types{WF_I64, 0, "size_limit=9000"},
                                         types{WF_F16, WF_I32, "block_size=96,items_per_thread=15"}),
                         row_name());

// The shapes of GPUs, in waves of either width and under a hostile schedule. Only the CPU needs telling.
using SortInWaves = device_rows<unsigned>;

TEST_P(SortInWaves, GivesTheSameResults) {
  queue = test_queue(GetParam(), 3);
  random_bits random = seeded(GetParam());
  const std::string config = shape(256, 24);
  for (int i = 0; i < 3; ++i) {
    ASSERT_TRUE(sorts(queue, WF_I32, 0, {capped(20000)}, random, config));
    ASSERT_TRUE(sorts(queue, WF_F32, WF_U32, ragged(random, 9000), random, config));
    ASSERT_TRUE(finds_top(queue, WF_F32, 100, {capped(20000)}, random, config));
  }
}

// Every width of the network: full, one short, and one too long.
TEST_P(SortInWaves, SortShortSegmentsOfEveryWidth) {
  queue = test_queue(GetParam(), 3);
  random_bits random = seeded(GetParam());
  for (const types row : {types{WF_I32, 0}, types{WF_F32, 0}, types{WF_U64, WF_U32}, types{WF_I8, WF_U16}})
    for (size_t longest = 8; longest <= 512; longest *= 2) {
      std::vector<size_t> lengths(1024 / longest, longest);
      for (size_t i = 0; i < 1024 / longest; ++i)
        lengths.push_back(random.pick<size_t>({0, longest - 1, longest + 1, random.below(longest)}));
      ASSERT_TRUE(sorts(queue, row.key, row.value, cuts::of_lengths(lengths, 3), random, shape(128, 9)))
          << row << longest;
    }
}
INSTANTIATE_TEST_SUITE_P(FullWidths, SortInWaves, testing::Values(32, 64));

using Sorts = device_test;

TEST_F(Sorts, MoveValuesOfAnySize) {
  random_bits random = seeded(0);
  for (const wf_type type : {created<three>(three_texts, {}).type, created<moments>(moments_texts, {}).type,
                             created<matrix>(matrix_texts, {}).type})
    for (const size_t n : {300, 300, 300, 13000, 13000})
      ASSERT_TRUE(sorts(queue, WF_F16, type, {capped(n)}, random));
}

TEST_F(Sorts, EndBeforeABadOffsetAndReportIt) {
  const std::vector<int32_t> keys{2, 1, 4, 3, 6, 5};
  const device_memory in(queue, keys), list(queue, std::vector<int32_t>{0, 2, 4, -9, 6}),
      top(queue, 4 * sizeof(int32_t));
  const wf_segments segments{sizeof segments, 4, list.data(), WF_I32, 0};
  require(wf_top_k(queue, WF_I32, WF_ASCENDING, in.data(), top.data(), nullptr, 6, 1, &segments, nullptr));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "wf_top_k"));
  require(wf_segmented_sort(queue, WF_I32, 0, WF_ASCENDING, in.data(), in.data(), nullptr, nullptr, 6,
                            &segments, nullptr));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "value -9"));
  EXPECT_EQ(in.read<int32_t>(), (std::vector{1, 2, 3, 4, 6, 5}));
}

TEST_F(Sorts, NeedNoCompilerForWholeArraysOfWords) {
  const size_t many = capped(40000);
  const device_memory memory(queue, std::vector<uint64_t>(2 * many));
  uint64_t *keys = memory.data<uint64_t>(), *values = keys + many;
  require(wf_inclusive_scan(queue, WF_F64, WF_MAX, keys, keys, 9, nullptr));
  if (queue.last_call().kernel_origin != WF_KERNEL_BUILT_IN)
    GTEST_SKIP() << "this build has few built-in kernels, or none for this device";
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    for (const size_t n : {size_t{9}, size_t{1500}, many})
      for (const wf_type value_type : {0, int{WF_F32}, int{WF_I64}}) {
        require(value_type ? wf_sort_pairs(queue, type, value_type, WF_ASCENDING, keys, keys, values, values,
                                           n, nullptr)
                           : wf_sort(queue, type, WF_ASCENDING, keys, keys, n, nullptr));
        EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_BUILT_IN)
            << type << " with " << value_type << ", " << n;
      }
}

// Top-k's own kernels are built in, and the sort of what they leave is not.
TEST_F(Sorts, ReportAnyKernelThatIsNotBuiltIn) {
  if (!on_cpu())
    GTEST_SKIP() << "a GPU's table may build that sort in";
  const device_memory in(queue, std::vector<float>(10)), out(queue, std::vector<uint64_t>(5));
  require(wf_top_k(queue, WF_F32, WF_DESCENDING, in.data(), nullptr, out.data<uint64_t>(), 10, 5, nullptr,
                   nullptr));
  const wf_kernel_origin origin = queue.last_call().kernel_origin;
  EXPECT_TRUE(origin == WF_KERNEL_COMPILED || origin == WF_KERNEL_CACHED) << origin;
}

TEST_F(Sorts, TakeOneCopyOfScratchAndALittleMore) {
  constexpr size_t n = 1 << 22;
  const device_memory keys(queue, 4 * n);
  configured options;
  options.prepare_only = 1;
  require(wf_sort(queue, WF_U32, WF_ASCENDING, keys.data(), keys.data(), n, options));
  EXPECT_LT(queue.last_call().scratch_bytes, 4 * n * 1.11);
}

// All but a few keys are equal, so one count passes 2^32.
TEST_F(Sorts, CountPastThirtyTwoBits) {
  constexpr size_t n = (size_t{1} << 32) + 12345;
  if (on_cpu() || capped(n) < n || device_info().memory_bytes < 8 * n)
    GTEST_SKIP() << "it needs a GPU with 32 GiB";
  const device_memory memory(queue, n);
  uint8_t *keys = memory.data();
  require(wf_parallel_for(
      queue, range({n}), function("[](wf::item it, uint8_t *x) { x[it.global_id(0)] = 5; }", keys), nullptr));
  memory.write(std::vector<uint8_t>{9, 7});
  memory.write(std::vector<uint8_t>{2, 1}, n - 2);
  require(wf_sort(queue, WF_U8, WF_ASCENDING, keys, keys, n, nullptr));
  std::vector<uint8_t> ends(6);
  require(wf_copy(queue, ends.data(), keys, 3));
  require(wf_copy(queue, ends.data() + 3, keys + n - 3, 3));
  EXPECT_EQ(ends, (std::vector<uint8_t>{1, 2, 5, 5, 7, 9}));
}

using TopK = device_rows<types>;

TEST_P(TopK, GivesTheStartOfTheSort) {
  const types row = GetParam();
  random_bits random = seeded(row.key);
  for (const size_t k : {0, 1, 50, 500, 5000}) {
    for (const size_t n : {0, 40, 7000, 40000})
      ASSERT_TRUE(finds_top(queue, row.key, k, {capped(n)}, random, row.config));
    ASSERT_TRUE(finds_top(queue, row.key, k, {capped(20000), 0, {}, random.pick({0, 30, 13000})}, random,
                          row.config));
    ASSERT_TRUE(finds_top(queue, row.key, k, {3 * capped(random.pick({9, 13000})), 3}, random, row.config));
  }
  ASSERT_TRUE(finds_top(queue, row.key, 20, ragged(random, 9000), random, row.config));
  if (!on_cpu()) {
    ASSERT_TRUE(finds_top(queue, row.key, 300, {capped(1100000)}, random, row.config));
  }
}
INSTANTIATE_TEST_SUITE_P(Types, TopK, testing::Values(types{WF_F32, 0}, types{WF_I32, 0}), row_name());
INSTANTIATE_TEST_SUITE_P(FullShapes, TopK,
                         testing::Values(types{WF_F64, 0},
                                         types{WF_I8, 0, "block_size=96,items_per_thread=5"}),
                         row_name());

using SortRefusal = device_test;

TEST_F(SortRefusal, NamesTheCauseAndWritesNothing) {
  std::vector<unsigned char> before(4096);
  std::iota(before.rbegin(), before.rend(), 0);
  const device_memory memory(queue, before);
  unsigned char *a = memory.data(), *b = a + 1024, *c = a + 2048, *d = a + 3072;
  const auto refuses = [&](wf_status status, const char *cause) {
    EXPECT_TRUE(refused(status, WF_ERROR_ARGUMENT, cause));
  };
  const wf_segments rows{sizeof rows, 3, nullptr, 0, 0};
  configured limited;
  limited.device_n = reinterpret_cast<uint64_t *>(d);
  refuses(wf_sort(queue, created<three>(three_texts, {}).type, WF_ASCENDING, a, b, 100, nullptr),
          "wf_sort_by");
  refuses(wf_sort(queue, 99, WF_ASCENDING, a, b, 100, nullptr), "type");
  refuses(wf_sort(queue, WF_I32, WF_ASCENDING, a, a + 4, 100, nullptr), "overlap");
  refuses(wf_sort(queue, WF_I32, WF_ASCENDING, nullptr, b, 100, nullptr), "`in` is NULL");
  refuses(wf_sort(nullptr, WF_I32, WF_ASCENDING, a, b, 100, nullptr), "`queue` is NULL");
  refuses(wf_sort_pairs(queue, WF_I32, WF_F32, WF_ASCENDING, a, b, nullptr, d, 100, nullptr),
          "values are places");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, c, nullptr, 100, nullptr),
          "`values_out` is NULL");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, c, b, 100, nullptr), "overlap");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, b, d, 100, nullptr), "overlap");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, a, b, c, a, 100, nullptr), "overlap");
  refuses(wf_sort_pairs(queue, WF_I32, WF_I64, WF_ASCENDING, a, b, c + 4, d, 100, nullptr), "aligned");
  refuses(wf_segmented_sort(queue, WF_I32, 0, WF_ASCENDING, a, b, nullptr, nullptr, 100, nullptr, nullptr),
          "`segments` is NULL");
  refuses(wf_segmented_sort(queue, WF_I32, 0, WF_ASCENDING, a, b, nullptr, nullptr, 100, &rows, nullptr),
          "equal rows");
  refuses(wf_segmented_sort(queue, WF_I32, 0, WF_ASCENDING, a, b, nullptr, nullptr, 99, &rows, limited),
          "device_n");
  refuses(wf_segmented_sort(queue, WF_I32, 0, WF_ASCENDING, a, nullptr, nullptr, nullptr, 99, &rows, nullptr),
          "`keys_out` is NULL");
  refuses(wf_top_k(queue, WF_I32, WF_ASCENDING, a, a, nullptr, 100, 5, nullptr, nullptr), "overlap");
  refuses(wf_top_k(queue, WF_I32, WF_ASCENDING, a, b, nullptr, 99, size_t{1} << 47, &rows, nullptr),
          "k times");
  refuses(wf_merge(queue, WF_I32, 0, WF_ASCENDING, a, nullptr, 9, b, nullptr, 9, a, nullptr, nullptr),
          "overlap");
  refuses(wf_merge(queue, WF_I32, 0, WF_ASCENDING, a, nullptr, 9, b, nullptr, 9, c, nullptr, limited),
          "device_n");
  refuses(wf_merge(queue, WF_I32, WF_I32, WF_ASCENDING, a, a, 9, b, nullptr, 9, c, d, nullptr),
          "`b_values` is NULL");
  refuses(wf_merge(queue, WF_I32, 0, WF_ASCENDING, a, nullptr, SIZE_MAX, b, nullptr, 2, c, nullptr, nullptr),
          "a_n");
  refuses(wf_sort_by(queue, WF_I32, nullptr, a, b, 100, nullptr), "`less` is NULL");
  EXPECT_TRUE(memory.read() == before);
}

} // namespace
