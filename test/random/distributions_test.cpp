// The distributions: their formulas, their statistics, their edges, and wf_generate beside the device
// functions.
#include "support/engines.hpp"
#include <algorithm>
#include <cmath>
#include <functional>

namespace {

using RandomValues = device_test;
using cdf = std::function<double(double)>; // the chance of at most x

double normal_cdf(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

// By summing its terms, which is not the library's way for a large mean.
cdf poisson_cdf(double mean) {
  const double first = std::max(0.0, std::floor(mean - 12 * std::sqrt(mean)));
  std::vector<long double> sums = {1};
  for (long double term = 1; static_cast<double>(sums.size()) < 24 * std::sqrt(mean) + 40;) {
    term *= mean / (first + static_cast<long double>(sums.size()));
    sums.push_back(sums.back() + term);
  }
  return [=](double k) {
    return k < first ? 0
                     : static_cast<double>(sums[std::min<size_t>(k - first, sums.size() - 1)] / sums.back());
  };
}

struct law {
  distribution what;
  wf_type type;
  cdf below;
};

std::vector<law> laws() {
  const auto whole = [](wf_type type, double a, double b) {
    return law{distribution(WF_UNIFORM, a, b), type, [=](double k) { return (k - a + 1) / (b - a); }};
  };
  std::vector<law> all = {whole(WF_I8, -100, 100),
                          whole(WF_I32, 1e6, 1e6 + 10),
                          whole(WF_I32, -0x1p31, 0x1p30),
                          whole(WF_I64, 0x1p40, 0x1p40 + 1000),
                          whole(WF_I64, -0x1p52, 0x1p51),
                          {distribution(WF_BERNOULLI, 0.3), WF_U8, [](double k) {
                             return k < 0 ? 0 : k < 1 ? 0.7 : 1;
                           }}};
  all.push_back({distribution(WF_BERNOULLI, 0.004), WF_U8, [](double k) {
                   return k < 0 ? 0 : k < 1 ? 0.996 : 1;
                 }});
  all.push_back({distribution(WF_UNIFORM_53, -1.3, 7.7), WF_F64, [](double x) { return (x + 1.3) / 9; }});
  for (const wf_type type : {WF_F32, WF_F64}) {
    all.push_back({distribution(WF_UNIFORM, -1.3, 7.7), type, [](double x) { return (x + 1.3) / 9; }});
    all.push_back({distribution(WF_GAUSSIAN, 3, 2), type, [](double x) { return normal_cdf((x - 3) / 2); }});
    all.push_back({distribution(WF_LOGNORMAL, 1, 0.5), type,
                   [](double x) { return normal_cdf((std::log(x) - 1) / 0.5); }});
    all.push_back(
        {distribution(WF_EXPONENTIAL, -1, 4), type, [](double x) { return -std::expm1(-(x + 1) / 4); }});
  }
  for (const double mean : {0.01, 4.0, 127.9, 128.0, 1000.5, 1e7})
    all.push_back({distribution(WF_POISSON, mean), WF_U32, poisson_cdf(mean)});
  return all;
}

// Over bins of chance that halve towards both ends, so that the tails count as much as the middle. An integer
// spreads over the bins that its chance covers.
testing::AssertionResult follows(const std::vector<double> &values, const law &law) {
  const auto n = static_cast<double>(values.size());
  std::vector<double> edges = {0, 1};
  for (int i = 1; i < 16; ++i)
    edges.push_back(i / 16.0);
  for (int halvings = 5; std::ldexp(n, -halvings) >= 10; ++halvings)
    edges.insert(edges.end(), {std::ldexp(1, -halvings), 1 - std::ldexp(1, -halvings)});
  std::sort(edges.begin(), edges.end());

  std::vector<double> counts(edges.size() - 1);
  uint64_t dither = 1;
  for (const double x : values) {
    double chance = law.below(x);
    if (law.type < WF_F32) {
      dither = dither * 6364136223846793005 + 1442695040888963407;
      chance -= (chance - law.below(x - 1)) * (static_cast<double>(dither >> 32) + 0.5) * 0x1p-32;
    }
    if (!(chance >= 0 && chance <= 1))
      return testing::AssertionFailure() << x << " is no value of this distribution";
    ++counts[std::upper_bound(edges.data() + 1, &edges.back(), chance) - (edges.data() + 1)];
  }
  double chi_square = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const double expected = n * (edges[i + 1] - edges[i]);
    chi_square += (counts[i] - expected) * (counts[i] - expected) / expected;
  }
  // By Wilson and Hilferty, 4.5 deviations out: a sound generator fails 3 times in a million.
  const auto freedom = static_cast<double>(counts.size() - 1);
  const double limit = freedom * std::pow(1 - 2 / (9 * freedom) + 4.5 * std::sqrt(2 / (9 * freedom)), 3);
  return chi_square < limit
             ? testing::AssertionSuccess()
             : testing::AssertionFailure() << "chi-square is " << chi_square << ", over " << limit;
}

using RandomLaws = device_rows<wf_engine_kind>;

TEST_P(RandomLaws, PassChiSquareTailsIncluded) {
  const engines source(queue, GetParam(), 256, {setting("WAVEFOLD_TEST_SEED", 20240229) % 0x7fffffff | 1},
                       {1000003}, 1);
  for (const law &law : laws())
    EXPECT_TRUE(follows(source.draw(law.what, law.type, capped(1 << 17) / 256), law))
        << wf_distribution_name(law.what.kind) << " of " << wf_type_name(law.type) << ", a = " << law.what.a;
}

TEST_P(RandomLaws, IntegersAreTheRangeTimesAFractionOfOutputs) {
  const uint64_t radices[] = {uint64_t{1} << 32, 4294967087, 0x7ffffffe, uint64_t{1} << 32};
  const __uint128_t radix = radices[GetParam() - WF_PHILOX4X32_10];
  const words raw = engines::at(queue, GetParam(), {99}, {10}).bits(300);
  const auto digit = [&](size_t i) {
    return GetParam() == WF_MCG59 ? raw[i] >> 27 : raw[i] - (GetParam() != WF_PHILOX4X32_10);
  };
  for (const auto &[type, digits, end] :
       {std::tuple{WF_I32, 2, uint64_t{2000000011}}, {WF_I64, 3, 0x1ffffffffffff3}}) {
    const std::vector<double> got =
        engines::at(queue, GetParam(), {99}, {10}).draw(distribution(WF_UNIFORM, 0, end), type, 100);
    for (size_t i = 0; i < got.size(); ++i) {
      __uint128_t scaled = 0;
      for (int d = 0; d < digits; ++d)
        scaled = (__uint128_t{digit(i * digits + d)} * end + scaled) / radix;
      ASSERT_EQ(got[i], static_cast<double>(scaled)) << i;
    }
  }
}

// Each offset is where oneMKL's float first reaches 1.
TEST_P(RandomLaws, UniformNeverReturnsItsEnd) {
  const uint64_t offsets[] = {11223037, 9336196, 14299351, 3674811};
  const auto at_the_top = [&] { return engines::at(queue, GetParam(), {777}, {offsets[GetParam() - 1]}); };
  EXPECT_EQ(at_the_top().draw(distribution(WF_UNIFORM, 0, 1), WF_F32, 1)[0], 1 - 0x1p-24);
  EXPECT_EQ(at_the_top().draw(distribution(WF_UNIFORM, 1000, 1001), WF_F32, 1)[0], 1001 - 0x1p-14);
  EXPECT_EQ(at_the_top().draw(distribution(WF_BERNOULLI, 1), WF_U8, 1)[0], 1);
  EXPECT_EQ(at_the_top().draw(distribution(WF_GAUSSIAN, 2, 1), WF_F32, 1)[0], 2);
  const double least = at_the_top().draw(distribution(WF_EXPONENTIAL, 0, 1), WF_F32, 1)[0];
  EXPECT_TRUE(least >= 0x1p-33 && least < 0x1p-24) << least;
  EXPECT_EQ(at_the_top().draw(distribution(WF_EXPONENTIAL, -4, 1), WF_F32, 1)[0], -4 + 0x1p-22);
  for (const float a : {-1.0F, -0x1p-149F, 0.1F, 3e38F})
    for (const double x :
         at_the_top().draw(distribution(WF_UNIFORM, a, std::nextafter(a, INFINITY)), WF_F32, 20))
      ASSERT_EQ(x, a);
}

INSTANTIATE_TEST_SUITE_P(Kinds, RandomLaws, testing::ValuesIn(onemkl_kinds), row_name());

TEST_F(RandomValues, TheChiSquareTestSeesAClippedTail) {
  std::vector<double> values =
      engines::at(queue, WF_PHILOX4X32_10, {1}).generate<double>(distribution(WF_GAUSSIAN, 0, 1), 1 << 17);
  const law standard = {distribution(WF_GAUSSIAN, 0, 1), WF_F64, normal_cdf};
  EXPECT_TRUE(follows(values, standard));
  for (double &x : values)
    x = std::min(x, 3.0);
  EXPECT_FALSE(follows(values, standard));
}

TEST_F(RandomValues, FollowOneMklsFormulas) {
  constexpr size_t n = 4000;
  const auto fresh = [&](wf_engine_kind kind = WF_PHILOX4X32_10) { return engines::at(queue, kind, {5}); };
  const words raw = fresh().bits(n);
  const words mrg = fresh(WF_MRG32K3A).bits(n);
  const auto ranged = fresh().generate<float>(distribution(WF_UNIFORM, -1.3, 7.7), n);
  const auto mrg_ranged = fresh(WF_MRG32K3A).generate<double>(distribution(WF_UNIFORM, -1.3, 7.7), n);
  const auto u = fresh().generate<float>(distribution(WF_UNIFORM, 0, 1), n);
  const auto normal = fresh().generate<float>(distribution(WF_GAUSSIAN, 0, 1), n);
  const auto lognormal = fresh().generate<float>(distribution(WF_LOGNORMAL, 1, 0.5), n);
  const auto exponential = fresh().draw(distribution(WF_EXPONENTIAL, 2, 3), WF_F32, n);
  const auto heads = fresh().draw(distribution(WF_BERNOULLI, 0.3), WF_U8, n);
  for (size_t i = 0; i < n; ++i) {
    const auto centred = static_cast<float>(static_cast<int32_t>(raw[i]));
    ASSERT_EQ(ranged[i], centred * ((7.7F + 1.3F) / 0x1p32F) + (7.7F - 1.3F) / 2);
    ASSERT_EQ(mrg_ranged[i], static_cast<double>(mrg[i]) * ((7.7 + 1.3) / 4294967087.0) - 1.3);
    const double angle = 2 * M_PI * u[i | 1];
    const double z =
        std::sqrt(-2 * std::log(double{u[i / 2 * 2]})) * (i % 2 ? std::cos(angle) : std::sin(angle));
    ASSERT_NEAR(normal[i], z, 4e-6);
    ASSERT_NEAR(lognormal[i] / std::exp(1 + z / 2), 1, 4e-6);
    ASSERT_NEAR(exponential[i], 2 - 3 * std::log(double{u[i]}), 1e-5);
    ASSERT_EQ(heads[i], u[i] < 0.3F);
  }
}

TEST_F(RandomValues, PoissonInvertsItsDistributionFunction) {
  constexpr size_t n = 3000;
  const words raw = engines::at(queue, WF_PHILOX4X32_10, {8}).bits(n + 1);
  for (const double mean : {0.0, 0.5, 60.0, 127.9, 128.0, 1000.0, 123456.7, 1e9}) {
    const cdf below = poisson_cdf(mean);
    const auto got =
        engines::at(queue, WF_PHILOX4X32_10, {8}).generate<uint64_t>(distribution(WF_POISSON, mean), n);
    for (size_t i = 0; i < n; ++i) {
      const double u = std::ldexp(raw[i] << 32 | raw[i + 1], -64);
      ASSERT_TRUE(below(got[i] - 1.0) < u + 1e-10 && u - 1e-10 < below(got[i])) << mean << ": " << got[i];
    }
  }
  const auto huge =
      engines::at(queue, WF_PHILOX4X32_10, {8}).generate<uint64_t>(distribution(WF_POISSON, 0x1p52), n);
  for (size_t i = 0; i < n; ++i)
    ASSERT_NEAR(normal_cdf((huge[i] - 0x1p52) * 0x1p-26), std::ldexp(raw[i], -32), 1e-7);
}

TEST_F(RandomValues, TheLargestOutputsGiveTheFarTailAndEnd) {
  // Both recurrences give 0, so the first output is the modulus.
  const auto at_the_top = [&] { return engines::at(queue, WF_MRG32K3A, {0, 0, 1, 0, 1, 0}); };
  const words raw = at_the_top().bits(2);
  ASSERT_EQ(raw[0], 4294967087);
  EXPECT_EQ(at_the_top().draw(distribution(WF_UNIFORM, 0, 1), WF_F64, 1)[0], 1 - 0x1p-53);
  EXPECT_EQ(at_the_top().draw(distribution(WF_EXPONENTIAL, 0, 1), WF_F64, 1)[0], 0.5 / 4294967087);
  for (const double mean : {0.5, 1.0, 4.0, 10.0, 30.0, 500.0})
    EXPECT_LT(at_the_top().draw(distribution(WF_POISSON, mean), WF_U32, 1)[0],
              mean + 11 * std::sqrt(mean) + 12);

  // The second output says how near the top it is, and so whether a tiny mean gives a 1.
  const double from_the_top = (1 - (raw[1] - 0.5) / 4294967087) / 4294967087;
  for (const double share : {0.999, 1.001})
    EXPECT_EQ(at_the_top().generate<uint32_t>(distribution(WF_POISSON, share * from_the_top), 1)[0],
              share > 1);
}

TEST_F(RandomValues, DeviceFunctionsEndOnAnyInput) {
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {1});
  EXPECT_EQ(source.draw(distribution(WF_POISSON, NAN), WF_U32, 1)[0], 0);
  EXPECT_EQ(source.draw(distribution(WF_POISSON, -1), WF_U32, 1)[0], 0);
  EXPECT_NEAR(source.draw(distribution(WF_POISSON, INFINITY), WF_U64, 1)[0], 0x1p63, 0x1p36);
  EXPECT_EQ(source.draw(distribution(WF_UNIFORM, 5, 5), WF_I32, 1)[0], 5);
}

// Where Philox's float is exactly 0, oneMKL's exponential is 103.
TEST_F(RandomValues, AUniformOfZeroHasALogarithm) {
  const auto at_zero = [&] { return engines::at(queue, WF_PHILOX4X32_10, {777}, {8211464}); };
  ASSERT_EQ(at_zero().draw(distribution(WF_UNIFORM, 0, 1), WF_F32, 1)[0], 0);
  const double depth = -std::log((static_cast<double>(at_zero().bits(1)[0] ^ 0x80000000) + 0.5) * 0x1p-32);
  EXPECT_NEAR(at_zero().draw(distribution(WF_EXPONENTIAL, 0, 1), WF_F32, 1)[0], depth, 1e-5);
  const std::vector<double> two = at_zero().draw(distribution(WF_GAUSSIAN, 0, 1), WF_F32, 2);
  EXPECT_NEAR(std::hypot(two[0], two[1]), std::sqrt(2 * depth), 1e-5);
  EXPECT_EQ(at_zero().draw(distribution(WF_BERNOULLI, 0), WF_U8, 1)[0], 0);
  EXPECT_EQ(at_zero().draw(distribution(WF_UNIFORM, 0.1, 0.3), WF_F32, 1)[0], 0.1F);
}

TEST_F(RandomValues, ADevicesPoissonTakesMeansPast32Bits) {
  const words raw = engines::at(queue, WF_PHILOX4X32_10, {8}).bits(100);
  for (const double mean : {1e10, 0x1p60}) {
    const auto got =
        engines::at(queue, WF_PHILOX4X32_10, {8}).draw(distribution(WF_POISSON, mean), WF_U64, 100);
    for (size_t i = 0; i < got.size(); ++i)
      ASSERT_NEAR(normal_cdf((got[i] - mean) / std::sqrt(mean)), std::ldexp(raw[i], -32), 1e-5) << mean;
  }
}

TEST_F(RandomValues, ARareBernoulliSeesTheDigitsBelowAFloats) {
  const auto happens = [&](uint64_t seed, uint64_t offset, double p) {
    return engines::at(queue, WF_PHILOX4X32_10, {seed}, {offset})
               .draw(distribution(WF_BERNOULLI, p), WF_U8, 1)[0] == 1;
  };
  EXPECT_FALSE(happens(777, 8211464, 1e-12)); // where the float is 0
  for (uint64_t offset = 0, seen = 0; seen < 2; offset += 3) {
    const words raw = engines::at(queue, WF_PHILOX4X32_10, {1}, {offset}).bits(3);
    const double fraction = std::ldexp(raw[2] << 32 | raw[1], -64);
    if (fraction > 0.009 && fraction < 0.991)
      continue;
    EXPECT_TRUE(happens(1, offset, fraction + 1e-15)) << fraction;
    EXPECT_FALSE(happens(1, offset, fraction - 1e-15)) << fraction;
    ++seen;
  }
}

TEST_F(RandomValues, WideValuesAreTheLeadingBitsOfTheirOutputs) {
  constexpr size_t n = 100;
  const auto fresh = [&] { return engines::at(queue, WF_PHILOX4X32_10, {3}); };
  const words raw = fresh().bits(3 * n);
  const auto reals = fresh().generate<double>(distribution(WF_UNIFORM_53, 0, 1), n);
  const auto any = fresh().generate<int64_t>(integers(INT64_MIN, INT64_MAX), n);
  const auto upper = fresh().generate<uint64_t>(integers(UINT64_MAX - 3, UINT64_MAX), n);
  for (size_t i = 0; i < n; ++i) {
    ASSERT_EQ(reals[i], std::ldexp((raw[2 * i] << 32 | raw[2 * i + 1]) >> 11, -53));
    ASSERT_EQ(static_cast<uint64_t>(any[i]), (raw[3 * i + 2] << 32 | raw[3 * i + 1]) ^ uint64_t{1} << 63);
    ASSERT_EQ(upper[i], UINT64_MAX - 3 + (raw[3 * i + 2] >> 30));
  }
}

template <class T>
void expect_equal_ways(wf_queue *queue, wf_engine_kind kind, const distribution &what, size_t n,
                       const char *config = "") {
  constexpr wf_type type = type_of<T>();
  SCOPED_TRACE(testing::Message() << wf_distribution_name(what.kind) << " of " << wf_type_name(type));
  const engines generating(queue, kind, 37, {6}, {1 << 20 | 1});
  const engines drawing(queue, kind, 37, {6}, {1 << 20 | 1});
  const std::vector<T> got = generating.generate<T>(what, n, config);
  EXPECT_TRUE(std::vector<double>(got.begin(), got.end()) == drawing.draw(what, type, n));
  EXPECT_TRUE(generating.exported() == drawing.exported());
}

TEST_F(RandomValues, GenerateGivesWhatDeviceFunctionsGive) {
  const char *waves = "block_size=64,items_per_thread=40";
  expect_equal_ways<int8_t>(queue, WF_PHILOX4X32_10, distribution(WF_UNIFORM, -128, 127), 1008, waves);
  expect_equal_ways<int32_t>(queue, WF_MRG32K3A, distribution(WF_UNIFORM, -7, 1e9), 2501);
  expect_equal_ways<int64_t>(queue, WF_PHILOX4X32_10, distribution(WF_UNIFORM, -0x1p53, 0x1p53), 1002, waves);
  expect_equal_ways<uint16_t>(queue, WF_MCG59, distribution(WF_BERNOULLI, 0.25), 1001, waves);
  for (const double p : {0.0, 0.0099, 0.01, 0.99, 0.9901, 1.0})
    expect_equal_ways<uint8_t>(queue, WF_PHILOX4X32_10, distribution(WF_BERNOULLI, p), 1001);
  expect_equal_ways<double>(queue, WF_MRG32K3A, distribution(WF_UNIFORM_53, -1.3, 7.7), 1001);
  expect_equal_ways<double>(queue, WF_PHILOX4X32_10, distribution(WF_GAUSSIAN, 1, 2), 1);
  expect_equal_ways<float>(queue, WF_PHILOX4X32_10, distribution(WF_LOGNORMAL, 1, 2), 1);
  expect_equal_ways<double>(queue, WF_MCG31M1, distribution(WF_EXPONENTIAL, 1, 2), 2501);
  expect_equal_ways<uint64_t>(queue, WF_PHILOX4X32_10, distribution(WF_POISSON, 300), 2501);
}

// From 80,000 on, a table has only every few values.
TEST_F(RandomValues, PoissonsTableChangesNoValue) {
  for (const double mean : {0.0, 1e-9, 3.5, 127.9, 128.0, 79000.0, 80000.5, 1e12})
    expect_equal_ways<uint64_t>(queue, WF_PHILOX4X32_10, distribution(WF_POISSON, mean),
                                capped(on_cpu() ? 500 : 100000));
  expect_equal_ways<uint32_t>(queue, WF_MCG31M1, distribution(WF_POISSON, 40), 1000, "block_size=64");

  // The largest outputs that there are lie past the table's end.
  const auto at_the_top = [&] { return engines::at(queue, WF_MRG32K3A, {0, 0, 1, 0, 1, 0}); };
  for (const double mean : {4.0, 500.0})
    EXPECT_EQ(at_the_top().generate<uint32_t>(distribution(WF_POISSON, mean), 1)[0],
              at_the_top().draw(distribution(WF_POISSON, mean), WF_U32, 1)[0]);
}

TEST_F(RandomValues, PoissonsTableLastsUntilTheMeanChanges) {
  const engines generating = engines::at(queue, WF_PHILOX4X32_10, {6}),
                drawing = engines::at(queue, WF_PHILOX4X32_10, {6});
  for (const auto &[mean, launches] : {std::pair{5.0, 2}, {5.0, 1}, {900.0, 2}, {5.0, 2}}) {
    const auto got = generating.generate<uint64_t>(distribution(WF_POISSON, mean), 9000);
    EXPECT_EQ(queue.last_call().launches, launches);
    EXPECT_TRUE(std::vector<double>(got.begin(), got.end()) ==
                drawing.draw(distribution(WF_POISSON, mean), WF_U64, 9000));
  }
}

} // namespace
