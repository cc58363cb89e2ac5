// WF_EXACT_SUM in reductions, against known answers and big integers.
#include "support/call.hpp"
#include "support/exact_sums.hpp"
#include "support/user_code.hpp"
#include <cfloat>
#include <cmath>

namespace {

struct known_sum : named {
  wf_type type;
  std::vector<exact> values;
  exact sum;
};

constexpr exact inf = infinity;

// clang-format off
const known_sum known_sums[] = {
  {{"a partial sum overflows"}, WF_F64, {1e308, 1e308, -1e308}, 1e308},
  {{"cancellation"}, WF_F64, {1e100, 1, -1e100}, 1},
  {{"the whole range cancels"}, WF_F64, {DBL_MAX, -0x1p-1074, -DBL_MAX}, -0x1p-1074},
  {{"a tie goes down to even"}, WF_F64, {1, 0x1p-53}, 1},
  {{"a tie goes up to even"}, WF_F64, {1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51},
  {{"a tiny item breaks a tie upwards"}, WF_F64, {1, 0x1p-53, 0x1p-1000}, 1 + 0x1p-52},
  {{"a tiny item breaks a tie downwards"}, WF_F64, {1 + 0x1p-52, 0x1p-53, -0x1p-1000}, 1 + 0x1p-52},
  {{"a tiny item breaks a negative tie"}, WF_F64, {-1, -0x1p-53, -0x1p-1000}, -1 - 0x1p-52},
  {{"a tie below a power of two"}, WF_F64, {1, -0x1p-54, -0x1p-900}, 1 - 0x1p-53},
  {{"ten tenths"}, WF_F64, std::vector<exact>(10, 0.1), 1},
  {{"just under overflow"}, WF_F64, {DBL_MAX, 0x1p970, -0x1p-1074}, DBL_MAX},
  {{"overflow by a tie"}, WF_F64, {-DBL_MAX, -0x1p970}, -inf},
  {{"denormals"}, WF_F64, {0x1p-1074, 0x1p-1074, 0x1p-1074}, 0x3p-1074},
  {{"denormals make a normal"}, WF_F32, {0x1p-127, 0x1p-127}, 0x1p-126},
  {{"a float tie"}, WF_F32, {0x1p24, 1}, 16777216},
  {{"a float tie is broken"}, WF_F32, {0x1p24, 1, 0x1p-100}, 16777218},
  {{"a double would round twice"}, WF_F32, {1, 0x1p-24, 0x1p-60}, 1 + 0x1p-23},
  {{"floats overflow"}, WF_F32, {FLT_MAX, FLT_MAX, -1}, inf},
  {{"minus zeros"}, WF_F32, {-0.0, -0.0}, 0},
  {{"an exact zero"}, WF_F64, {-1, 1}, 0},
  {{"an infinity"}, WF_F32, {inf, 1}, inf},
  {{"a minus infinity"}, WF_F64, {DBL_MAX, DBL_MAX, -inf}, -inf},
  {{"both infinities"}, WF_F64, {inf, -inf}, not_a_number},
  {{"a NaN"}, WF_F32, {not_a_number, inf}, not_a_number},
  {{"no items"}, WF_F64, {}, 0},
};
// clang-format on

using ExactAnswer = device_rows<known_sum>;

TEST_P(ExactAnswer, OfAReductionAndOfABinBesideOthers) {
  const known_sum &row = GetParam();
  std::vector<exact> values = row.values;
  std::vector<uint32_t> indices(values.size(), 1);
  values.insert(values.end(), {not_a_number, 0x1p-120, 0x1p-125});
  indices.insert(indices.end(), {0, 2, 2});
  const device_memory in(queue, items_of(row.type, values).bytes), list(queue, indices);
  const device_memory sum(queue, wf_type_size(row.type)), bins(queue, 3 * wf_type_size(row.type));
  require(wf_reduce(queue, row.type, WF_EXACT_SUM, in.data(), sum.data(), row.values.size(), nullptr));
  EXPECT_TRUE(same_bits(items_in(sum, row.type), items_of(row.type, {row.sum})));
  require(wf_scatter_reduce(queue, row.type, WF_SUM, WF_U32, list.data(), in.data(), values.size(),
                            bins.data(), 3, nullptr));
  EXPECT_TRUE(same_bits(items_in(bins, row.type), items_of(row.type, {not_a_number, row.sum, 0x21p-125})));
}

INSTANTIATE_TEST_SUITE_P(All, ExactAnswer, testing::ValuesIn(known_sums), row_name());

class ExactSum : public device_test {
protected:
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  wf_options options = sized<wf_options>();

  items sum_of(const items &in, size_t skipped = 0) {
    const wf_type out_type = options.out_type ? options.out_type : in.type;
    const size_t width = std::max<size_t>(options.width, 1);
    const device_memory source(queue, in.bytes), out(queue, width * wf_type_size(out_type));
    require(wf_reduce(queue, in.type, WF_EXACT_SUM, source.data() + skipped * in.width, out.data(),
                      in.size() / width - skipped, &options));
    return items_in(out, out_type);
  }

  void check_random_sums(wf_type type, wf_type out_type, int rounds) {
    options.out_type = out_type;
    for (int round = 0; round < rounds; ++round) {
      const items in = wild_items(type, random.below(round % 8 ? 12 : 30000) + 1, random(), random.below(9));
      const items init = round % 3 ? items(out_type, 1) : wild_items(out_type, 1, random());
      options.init = init.bytes.data();
      std::vector<uint64_t> bins(in.size());
      bins[0] = random.below(2); // which leaves it out, and the array unaligned
      ASSERT_TRUE(same_bits(sum_of(in, bins[0]), exact_sums(in, bins, init))) << "round " << round;
    }
  }
};

TEST_F(ExactSum, OfFloats) { check_random_sums(WF_F32, WF_F32, 300); }
TEST_F(ExactSum, OfDoubles) { check_random_sums(WF_F64, WF_F64, 300); }
TEST_F(ExactSum, OfFloatsIntoADouble) { check_random_sums(WF_F32, WF_F64, 100); }
TEST_F(ExactSum, OfDoublesIntoAFloat) { check_random_sums(WF_F64, WF_F32, 100); }
TEST_F(ExactSum, OfHalves) { check_random_sums(WF_F16, WF_F16, 100); }
TEST_F(ExactSum, OfLongIntegersIntoAFloat) { check_random_sums(WF_I64, WF_F32, 50); }

using FullExactSum = ExactSum;

TEST_F(FullExactSum, OfEveryTypeIntoEveryFloat) {
  for (wf_type type = WF_I8; type <= WF_BF16; ++type)
    for (wf_type out_type = WF_F32; out_type <= WF_BF16; ++out_type)
      check_random_sums(type, out_type, 30);
}

TEST_F(ExactSum, UnderflowsToASignedZero) {
  options.out_type = WF_F32;
  EXPECT_TRUE(same_bits(sum_of(items_of(WF_F64, {-0x1p-150})), items_of(WF_F32, {-0.0})));
  EXPECT_TRUE(same_bits(sum_of(items_of(WF_F64, {0x1p-150, 0x1p-1074})), items_of(WF_F32, {0x1p-149})));
}

TEST_F(ExactSum, OfIntegersIsTheirSum) {
  EXPECT_TRUE(same_bits(sum_of(items_of(WF_I32, {INT32_MAX, 2})), items_of(WF_I32, {INT32_MIN + 1})));
}

// Each item fills 39 bits of its word, so the word wraps twice.
TEST_F(ExactSum, CarriesWhenAWordOverflows) {
  const size_t n = capped((size_t{1} << 26) + 3);
  const device_memory in(queue, n * sizeof(float)), out(queue, sizeof(float));
  for (const float item : {0x1.fffffep6F, -0x1.fffffep6F}) {
    in.write(std::vector<float>(n, item));
    big_sum sum;
    sum.add(item, n);
    require(wf_reduce(queue, WF_F32, WF_EXACT_SUM, in.data(), out.data(), n, nullptr));
    EXPECT_EQ(out.read<uint32_t>()[0], sum.rounded(WF_F32));
  }
}

TEST_F(FullExactSum, OfMoreThanTwoToThe32Items) {
  const size_t n = capped((size_t{1} << 32) + 5);
  const double item = -0x1.fffffffffffffp3;
  const function constant("[](double, uint64_t, double item) { return item; }", item);
  options.map = constant;
  const device_memory out(queue, sizeof(double));
  require(wf_reduce(queue, WF_F64, WF_EXACT_SUM, nullptr, out.data(), n, &options));
  big_sum sum;
  sum.add(item, n);
  EXPECT_EQ(out.read<uint64_t>()[0], sum.rounded(WF_F64));
}

// The products are doubles, and rounding them to floats first would give 0.
TEST_F(ExactSum, TakesAMapAStoreAndADeviceCount) {
  const device_memory in(queue, std::vector<float>{1 + 0x1p-20F, 1 + 0x1p-19F, 5}), out(queue, sizeof(float));
  const device_memory count(queue, std::vector<uint64_t>{2});
  auto *to = out.data<float>();
  const function map("[](float x, uint64_t i) { return i == 0 ? double(x) * x : -x; }");
  const function store("[](float y, uint64_t i, float *to) { to[i] = 2 * y; }", to);
  options.map = map;
  options.store = store;
  options.device_n = count.data<uint64_t>();
  require(wf_reduce(queue, WF_F32, WF_EXACT_SUM, in.data(), nullptr, 3, &options));
  EXPECT_EQ(out.read<float>()[0], 0x1p-39F);
}

TEST_F(ExactSum, OfColumns) {
  for (const auto &[rows, width] : {std::pair<size_t, size_t>{7, 3}, {2, 100000}, {9000, 2}, {0, 5}}) {
    const items in = wild_items(WF_F64, rows * width, random(), 1);
    std::vector<uint64_t> bins(in.size());
    for (size_t i = 0; i < bins.size(); ++i)
      bins[i] = i % width;
    options.width = width;
    EXPECT_TRUE(same_bits(sum_of(in), exact_sums(in, bins, items(WF_F64, width)))) << width;
  }
}

TEST_F(ExactSum, OfSegments) {
  for (int round = 0; round < 12; ++round) {
    const size_t width = options.width = round % 3 ? 1 : 3, count = round < 2 ? 70000 : random.below(50) + 1;
    const bool are_rows = round % 4 == 3;
    const uint32_t base = are_rows ? 0 : round % 2, longest = round < 2 ? 3 : 2000,
                   length = random.below(longest);
    std::vector<int64_t> offsets{are_rows ? 0 : base + 5};
    std::vector<uint64_t> bins((offsets[0] - base) * width, UINT64_MAX);
    for (size_t segment = 0; segment < count; ++segment) {
      offsets.push_back(offsets.back() + (are_rows ? length : random.below(2) * random.below(longest)));
      while (bins.size() < (offsets.back() - base) * width)
        bins.push_back(segment * width + bins.size() % width);
    }
    const items in = wild_items(WF_F64, bins.size() + (are_rows ? 0 : 2 * width), random(), 1);
    const device_memory source(queue, in.bytes), list(queue, offsets),
        out(queue, count * width * sizeof(double));
    const wf_segments segments{sizeof segments, count, are_rows ? nullptr : list.data(), WF_I64, base};
    require(wf_segmented_reduce(queue, WF_F64, WF_EXACT_SUM, source.data(), out.data(), in.size() / width,
                                &segments, &options));
    ASSERT_TRUE(same_bits(items_in(out, WF_F64), exact_sums(in, bins, items(WF_F64, count * width))))
        << round;
  }
}

// The count is also the number of rows, as it is after a selection.
TEST_F(ExactSum, OfRuns) {
  for (int round = 0; round < 8; ++round) {
    const size_t width = options.width = round % 2 + 1,
                 rows = round < 2   ? 70000
                        : round < 4 ? 0
                                    : 5000,
                 spare_rows = round % 3;
    std::vector<uint32_t> keys(rows + spare_rows);
    for (size_t row = 1; row < keys.size(); ++row)
      keys[row] = keys[row - 1] + (random.below(round < 2 ? 2 : 100) == 0);
    const size_t runs = rows > 0 ? keys[rows - 1] + 1 : 0;
    options.capacity = round >= 6 ? runs / 2 : 0;
    const size_t written = options.capacity > 0 ? options.capacity : runs;
    std::vector<uint64_t> bins(rows * width);
    for (size_t i = 0; i < bins.size(); ++i)
      bins[i] = keys[i / width] * width + i % width;
    const items in = wild_items(WF_F64, keys.size() * width, random(), 1);
    items right = exact_sums(in, bins, items(WF_F64, written * width));
    right.bytes.resize(in.bytes.size(), 0x45);
    const device_memory source(queue, in.bytes), list(queue, keys), count(queue, std::vector<uint64_t>{rows});
    const device_memory out(queue, std::vector<unsigned char>(in.bytes.size(), 0x45));
    options.device_n = count.data<uint64_t>();
    require(wf_reduce_by_key(queue, WF_U32, WF_F64, WF_EXACT_SUM, list.data(), source.data(), nullptr,
                             out.data(), keys.size(), count.data<uint64_t>(), &options));
    ASSERT_EQ(count.read<uint64_t>()[0], runs) << round;
    ASSERT_TRUE(same_bits(items_in(out, WF_F64), right)) << round;
  }
}

TEST_F(ExactSum, ReportsBadOffsetsAndGoesOnWorking) {
  const device_memory in(queue, std::vector<double>(10, 1)), out(queue, 3 * sizeof(double));
  const auto sum = [&](const std::vector<int32_t> &offsets) {
    const device_memory list(queue, offsets);
    const wf_segments segments{sizeof segments, 3, list.data(), WF_I32, 0};
    require(wf_segmented_reduce(queue, WF_F64, WF_EXACT_SUM, in.data(), out.data(), 10, &segments, nullptr));
    return wf_queue_wait(queue);
  };
  EXPECT_TRUE(refused(sum({0, 7, 4, 10}), WF_ERROR_ARGUMENT, "bad value 4"));
  EXPECT_TRUE(refused(sum({0, 2, 4, 11}), WF_ERROR_ARGUMENT, "bad value 11"));
  EXPECT_TRUE(refused(sum({-3, 2, 4, 10}), WF_ERROR_ARGUMENT, "bad value -3"));
  require(sum({0, 2, 2, 9}));
  EXPECT_EQ(out.read<double>(), (std::vector<double>{2, 0, 7}));
}

TEST_F(ExactSum, ServesNoScan) {
  const device_memory values(queue, std::vector<float>{1, 2});
  EXPECT_TRUE(
      refused(wf_inclusive_scan(queue, WF_F32, WF_EXACT_SUM, values.data(), values.data(), 2, nullptr),
              WF_ERROR_ARGUMENT, "WF_EXACT_SUM serves only reductions"));
}

} // namespace
