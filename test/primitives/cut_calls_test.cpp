// Columns, runs of keys, options.device_n and options.store, in every call that combines items.
#include "support/cut_call.hpp"
#include "support/guarded.hpp"
#include "support/structs.hpp"
#include "support/user_code.hpp"
#include <numeric>

namespace {

using Cut = device_rows<cut_call>;

TEST_P(Cut, HasTheBitsOfEachPartAlone) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  const bool is_slow = on_cpu() && !GetParam().config.empty(); // work-items are fibers there
  const size_t most = capped(is_slow ? 12000 : on_cpu() ? 60000 : 600000) / GetParam().width + 2;
  for (const size_t rows : {size_t{0}, size_t{1}, std::min<size_t>(most, 256), most / 3, most})
    for (const size_t longest : {size_t{1}, size_t{5}, size_t{70}, most / 4 + 1, most})
      ASSERT_TRUE(matches_reference(queue, GetParam().drawn(rows, longest, random), random));
}

std::vector<cut_call> built_in_rows() {
  std::vector<cut_call> rows;
  for (const size_t width : {1, 2, 3, 16, 33, 100, 1001}) {
    for (const cutting cut : {uncut, into_rows, by_offsets, by_keys})
      for (const entry which : {inclusive_scan, reduce})
        rows.push_back({which, cut, width == 3 ? WF_F64 : width == 33 ? WF_I32 : WF_F32, WF_SUM, "", width});
    rows.push_back({left_difference, uncut, WF_F32, WF_SUBTRACT, "", width});
  }
  return rows;
}

std::string in_launches(unsigned block_size, unsigned items) {
  return shape(block_size, items, "size_limit=2000,prefetch=on");
}

const cut_call compiled_rows[] = {
    {inclusive_scan, uncut, WF_F32, WF_SUM, in_launches(64, 4), 3},
    {inclusive_scan, by_offsets, WF_F32, WF_SUM, in_launches(64, 4), 20},
    {reduce, into_rows, WF_F32, WF_SUM, in_launches(64, 4), 5},
    {reduce, by_keys, WF_F32, WF_SUM, in_launches(64, 4), 70},
    {inclusive_scan, by_keys, WF_F32, WF_SUM, in_launches(64, 16)},
    {inclusive_scan, uncut, WF_F32, WF_SUM, in_launches(64, 4) + ",pipeline_depth=2", 1, true},
    {inclusive_scan, uncut, WF_I32, WF_SUM, "", 1, true},
    {reduce, by_offsets, WF_F32, WF_SUM, "", 1, true},
    {reduce, uncut, WF_I64, WF_MIN, "", 2, true},
};
const cut_call more_rows[] = {
    {inclusive_scan, by_offsets, WF_I8, WF_MAX, in_launches(32, 1), 2},
    {inclusive_scan, into_rows, WF_BF16, WF_SUM, in_launches(128, 8), 7},
    {inclusive_scan, uncut, WF_F64, WF_PRODUCT, in_launches(4, 2), 9, true},
    {inclusive_scan, by_keys, WF_U8, WF_SUM, in_launches(2, 2)},
    {inclusive_scan, by_keys, WF_F64, WF_SUM, in_launches(32, 64), 1, true},
    {inclusive_scan, by_offsets, WF_F32, WF_SUM,
     in_launches(64, 8) + ",load_method=vectorize,store_method=vectorize", 1, true},
    {inclusive_scan, uncut, WF_U16, WF_XOR, in_launches(64, 8) + ",load_method=striped,store_method=striped",
     1, true},
    {reduce, by_keys, WF_I16, WF_MIN, in_launches(64, 16), 1, true},
    {reduce, by_offsets, WF_U32, WF_AND, in_launches(64, 2), 3},
    {reduce, uncut, WF_F32, WF_SUM, in_launches(64, 4), 1, true},
    {left_difference, uncut, WF_F32, WF_SUBTRACT, in_launches(48, 3), 1, true},
    {left_difference, uncut, WF_F64, WF_SUBTRACT, "", 1, true},
    {left_difference, uncut, WF_I16, WF_SUBTRACT, in_launches(48, 4), 11, true},
};
INSTANTIATE_TEST_SUITE_P(BuiltIn, Cut, testing::ValuesIn(built_in_rows()), row_name{});
INSTANTIATE_TEST_SUITE_P(Compiled, Cut, testing::ValuesIn(compiled_rows), row_name{});
INSTANTIATE_TEST_SUITE_P(FullCompiled, Cut, testing::ValuesIn(more_rows), row_name{});

using Columns = device_test;

TEST_F(Columns, MayBeVeryWideOrVeryTall) {
  random_bits random{1};
  for (const entry which : {inclusive_scan, reduce}) {
    EXPECT_TRUE(matches_reference(queue, cut_call{which, uncut, WF_F32, WF_SUM, "", 100000, false, {0, 2}, 2},
                                  random));
    const auto rows = static_cast<uint32_t>(capped(on_cpu() ? 1 << 18 : 1 << 24));
    EXPECT_TRUE(matches_reference(
        queue, cut_call{which, uncut, WF_F32, WF_SUM, "", 2, false, {0, rows}, rows}, random));
  }
}

TEST_F(Columns, KeepTheOrderOfAnOperatorThatDoesNotCommute) {
  const created<affine> compose(affine_texts, {1, 0});
  constexpr size_t rows = 3000, width = 2;
  std::vector<affine> in(rows * width), right(in.size());
  for (uint32_t i = 0; i < in.size(); ++i)
    right[i] = affine_combine(i < width ? compose.identity : right[i - width], in[i] = {2 * i + 1, i * i});
  const device_memory memory(queue, in);
  configured options(shape(32, 4));
  options.width = width;
  require(wf_inclusive_scan(queue, compose.type, compose.op, memory.data(), memory.data(), rows, options));
  EXPECT_TRUE(same_bytes(memory.read<affine>(), right));
}

TEST_F(Columns, GiveAMapAndAStoreEachTheirOwnArguments) {
  const device_memory x(queue, std::vector<double>{1, 2, 3}), ratio(queue, 2 * sizeof(float));
  const double *from = x.data<double>();
  float *to = ratio.data<float>();
  const int power = 1;
  const float scale = 0.5F;
  const function map("[](double, uint64_t i, const double *x, int power) { return x[i / 2] * (i % 2 == power "
                     "? x[i / 2] : 1); }",
                     from, power);
  const function store("[](double sum, uint64_t i, float scale, float *to) { to[i] = scale * sum; }", scale,
                       to);
  configured options;
  options.map = map;
  options.store = store;
  options.width = 2;
  require(wf_reduce(queue, WF_F64, WF_SUM, nullptr, nullptr, 3, options));
  EXPECT_EQ(ratio.read<float>(), (std::vector<float>{3, 7}));

  const function short_of_one(store.described.lambda, scale);
  options.store = short_of_one;
  EXPECT_TRUE(refused(wf_reduce(queue, WF_F64, WF_SUM, nullptr, nullptr, 3, options), WF_ERROR_ARGUMENT,
                      "options.store: the number of arguments is 1"));
  options.store = store;
  EXPECT_TRUE(refused(wf_reduce(queue, WF_F64, WF_SUM, nullptr, x.data(), 3, options), WF_ERROR_ARGUMENT,
                      "`out` must be NULL"));
}

TEST_F(Columns, ReportBadOffsetsAndFinishTheSegmentsBeforeThem) {
  const guarded_array in(queue, items_of(WF_I32, std::vector<exact>(2000, 1))),
      out(queue, guarded_array::blank(WF_I32, 8));
  configured options;
  options.width = 2;
  for (const int bad : {1, 1001, -1}) {
    const device_memory offsets(queue, std::vector<int>{0, 300, 900, bad, 1000});
    const wf_segments segments{sizeof segments, 4, offsets.data(), WF_I32, 0};
    require(wf_segmented_reduce(queue, WF_I32, WF_SUM, in.data(), out.data(), 1000, &segments, options));
    EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "bad value " + std::to_string(bad)));
    EXPECT_TRUE(same_bits(slice(out.read(), 0, 4), items_of(WF_I32, {300, 300, 600, 600})));
  }
}

using Options = device_test;

TEST_F(Options, AreRefusedWhereTheyCannotServe) {
  const device_memory memory(queue, 4096);
  auto *words = memory.data<uint64_t>();
  const wf_segments rows{sizeof rows, 2, nullptr, 0, 0};
  configured options;
  options.device_n = words;
  EXPECT_TRUE(refused(wf_segmented_reduce(queue, WF_U64, WF_SUM, words + 8, words + 1, 8, &rows, options),
                      WF_ERROR_ARGUMENT, "equal rows"));
  EXPECT_TRUE(refused(wf_reduce(queue, WF_U64, WF_SUM, words + 8, words, 8, options), WF_ERROR_ARGUMENT,
                      "`out` and `options.device_n` overlap"));
  EXPECT_TRUE(refused(wf_parallel_for(queue, range({4, 4}), function("[](wf::item) {}"), options),
                      WF_ERROR_ARGUMENT, "one dimension"));
  options.device_n = nullptr;
  options.width = size_t{1} << 47;
  EXPECT_TRUE(refused(wf_reduce(queue, WF_U8, WF_SUM, words + 8, words, 1 << 20, options), WF_ERROR_ARGUMENT,
                      "overflows"));
  options.width = 2;
  EXPECT_TRUE(refused(wf_unique(queue, WF_U64, words + 8, words + 64, 8, words, options), WF_ERROR_ARGUMENT,
                      "options.width does not apply"));
  EXPECT_TRUE(refused(wf_reduce(queue, WF_U64, WF_SUM, words + 8, words + 23, 8, options), WF_ERROR_ARGUMENT,
                      "overlap"));
}

TEST_F(Options, DeviceNReportsOffsetsBeyondIt) {
  const device_memory in(queue, std::vector<float>(9, 1)), out(queue, 2 * sizeof(float)),
      offsets(queue, std::vector<int>{0, 4, 8}), limit(queue, std::vector<uint64_t>{7});
  const wf_segments segments{sizeof segments, 2, offsets.data(), WF_I32, 0};
  configured options;
  options.device_n = limit.data<uint64_t>();
  require(wf_segmented_reduce(queue, WF_F32, WF_SUM, in.data(), out.data(), 9, &segments, options));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "bad value 8"));
}

// Each selection takes the count that the one before left, and leaves its own in that place.
TEST_F(Options, ACountFeedsTheNextCall) {
  const size_t n = capped(100000);
  std::vector<uint32_t> values(n);
  std::vector<uint8_t> flags(n);
  for (size_t i = 0; i < n; ++i)
    values[i] = i / 6, flags[i] = i % 3 == 0;
  const device_memory items(queue, values), chosen(queue, flags), count(queue, std::vector<uint64_t>{n - 6}),
      marks(queue, std::vector<uint32_t>(n));
  configured options("size_limit=20000");
  options.device_n = count.data<uint64_t>();
  require(wf_select(queue, WF_U32, items.data(), chosen.data(), items.data(), n, count.data<uint64_t>(),
                    options));
  require(wf_unique(queue, WF_U32, items.data(), items.data(), n, count.data<uint64_t>(), options));
  const uint32_t *kept = items.data<uint32_t>();
  uint32_t *to = marks.data<uint32_t>();
  const function mark("[](wf::item it, const unsigned *kept, unsigned *to) { to[kept[it.global_id(0)]] = "
                      "it.global_range(0); }",
                      kept, to);
  require(wf_parallel_for(queue, range({n}), mark, options));
  const size_t left = (n - 6 + 5) / 6;
  std::vector<uint32_t> right(left, left);
  right.resize(n);
  EXPECT_EQ(count.read<uint64_t>()[0], left);
  EXPECT_EQ(marks.read<uint32_t>(), right);
}

TEST_F(Options, SelectionsCountAloneOrStore) {
  const size_t n = capped(50001);
  std::vector<float> values(n), right;
  std::vector<uint8_t> flags(n);
  for (size_t i = 0; i < n; ++i)
    if (values[i] = -static_cast<float>(i - i % 4); (flags[i] = i % 7 == 0))
      right.push_back(values[i]);
  const device_memory in(queue, values), chosen(queue, flags), count(queue, sizeof(uint64_t)),
      out(queue, std::vector<float>(n)), calls(queue, std::vector<unsigned>{0});
  require(wf_select(queue, WF_F32, in.data(), chosen.data(), nullptr, n, count.data<uint64_t>(), nullptr));
  EXPECT_EQ(count.read<uint64_t>()[0], right.size());
  require(wf_unique(queue, WF_F32, in.data(), nullptr, n, count.data<uint64_t>(), nullptr));
  EXPECT_EQ(count.read<uint64_t>()[0], (n + 3) / 4);

  const unsigned every = 7;
  void *to = out.data(), *counter = calls.data();
  const std::string text = counting_store(WF_F32);
  const function keep("[](float, uint64_t i, unsigned every) { return i % every == 0; }", every),
      store(text.c_str(), to, counter);
  configured options;
  options.store = store;
  options.capacity = right.size() - 1;
  require(wf_select_if(queue, WF_F32, in.data(), keep, nullptr, n, count.data<uint64_t>(), options));
  EXPECT_EQ(count.read<uint64_t>()[0], right.size());
  right.pop_back();
  EXPECT_EQ(calls.read<unsigned>()[0], right.size());
  right.resize(n);
  EXPECT_EQ(out.read<float>(), right);
}

using FullStores = device_test;

TEST_F(FullStores, TakeWholeStructs) {
  const created<moments> sum(moments_texts, {{-0.0F, -0.0F, -0.0F}});
  constexpr size_t n = 1000;
  const device_memory in(queue, std::vector<moments>(n, {{1, 2, 3}})), out(queue, n * sizeof(float)),
      count(queue, sizeof(uint64_t)), flags(queue, std::vector<uint8_t>(n, 1));
  float *to = out.data<float>();
  const function store("[](moments y, uint64_t i, float *to) { to[i] = y.v[0] + y.v[2]; }", to);
  const wf_segments rows{sizeof rows, 100, nullptr, 0, 0};
  configured options(shape(64, 4, "load_method=warp_transpose,store_method=warp_transpose"));
  options.store = store;
  const auto expect_sums_of = [&](size_t length) {
    std::vector<float> right(n);
    for (size_t i = 0; i < n; ++i)
      right[i] = static_cast<float>(4 * (i % length + 1));
    EXPECT_EQ(out.read<float>(), right);
  };
  require(wf_inclusive_scan(queue, sum.type, sum.op, in.data(), nullptr, n, options));
  expect_sums_of(n);
  require(wf_segmented_inclusive_scan(queue, sum.type, sum.op, in.data(), nullptr, n, &rows, options));
  expect_sums_of(10);
  require(wf_select(queue, sum.type, in.data(), flags.data(), nullptr, n, count.data<uint64_t>(), options));
  expect_sums_of(1);
}

} // namespace
