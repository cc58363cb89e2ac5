// Bad requests, which must leave the states as they were, and checkpoints.
#include "support/engines.hpp"
#include <cmath>

namespace {

using RandomRefusal = device_test;
using RandomCheckpoint = device_rows<wf_engine_kind>;

TEST_F(RandomRefusal, OfBadDistributions) {
  const struct {
    distribution what;
    wf_type type;
    const char *cause;
  } rows[] = {
      {distribution(wf_distribution_kind{}), WF_F32, "kind 0 is unknown"},
      {distribution(WF_UNIFORM, 0, 1), 99, "type 99 is unknown"},
      {distribution(WF_BITS), WF_U64, "u64 does not suit"},
      {distribution(WF_UNIFORM, 0, 1), WF_F16, "f16 does not suit"},
      {distribution(WF_BERNOULLI, 0.5), WF_F32, "an integer type"},
      {distribution(WF_GAUSSIAN, 0, 1), WF_I32, "f32 or f64"},
      {distribution(WF_POISSON, 1), WF_U16, "32- or 64-bit"},
      {distribution(WF_UNIFORM, 1, 1), WF_F64, "a < b"},
      {distribution(WF_UNIFORM, 2, 1), WF_I32, "a < b"},
      {distribution(WF_UNIFORM, 1, 1 + 1e-9), WF_F32, "once rounded"},
      {distribution(WF_UNIFORM, -3e38, 3e38), WF_F32, "too wide"},
      {distribution(WF_UNIFORM, 0, 1e39), WF_F32, "finite as f32"},
      {distribution(WF_UNIFORM, 0, 2.5), WF_I32, "whole numbers"},
      {distribution(WF_UNIFORM, 0, 257), WF_U8, "from 0 to 256"},
      {distribution(WF_UNIFORM, -129, 0), WF_I8, "from -128 to 128"},
      {distribution(WF_UNIFORM, 0, 0x1p54), WF_U64, "to 9007199254740992"},
      {distribution(WF_UNIFORM, NAN, 1), WF_F32, "a is NaN"},
      {distribution(WF_GAUSSIAN, 0, NAN), WF_F64, "b is NaN"},
      {distribution(WF_GAUSSIAN, 0, -1), WF_F32, "deviation"},
      {distribution(WF_GAUSSIAN, 3), WF_F64, "deviation (b) is 0"},
      {distribution(WF_GAUSSIAN, 0, 1e-50), WF_F32, "above 0 as f32"},
      {distribution(WF_LOGNORMAL), WF_F32, "deviation (b) is 0"},
      {distribution(WF_EXPONENTIAL, 2), WF_F32, "scale (b) is 0"},
      {distribution(WF_GAUSSIAN, -2e38, 3e37), WF_F32, "overflow or underflow f32; use f64"},
      {distribution(WF_LOGNORMAL, 0, 20), WF_F32, "overflow or underflow"},
      {distribution(WF_LOGNORMAL, -745, 1), WF_F64, "overflow or underflow"},
      {distribution(WF_EXPONENTIAL, 0, 1e38), WF_F32, "overflow or underflow"},
      {distribution(WF_UNIFORM_53, 0, 1), WF_F32, "which gives f64"},
      {distribution(WF_INTEGERS, 0, 9), WF_I32, "takes `low` and `high`"},
      {integers(0, 9), WF_F32, "an integer type"},
      {integers(0, 256), WF_U8, "high is 256"},
      {integers(-129, 0), WF_I8, "low is -129"},
      {integers(0, -1), WF_I64, "low <= high"},
      {distribution(WF_LOGNORMAL, INFINITY, 1), WF_F64, "finite"},
      {distribution(WF_EXPONENTIAL, 0, -1), WF_F32, "scale"},
      {distribution(WF_BERNOULLI, 0, 0.9), WF_U8, "one parameter in a"},
      {distribution(WF_POISSON, 0, 4), WF_U32, "one parameter in a"},
      {distribution(WF_BERNOULLI, 1.01), WF_U8, "probability"},
      {distribution(WF_POISSON, -1), WF_U32, "negative"},
      {distribution(WF_POISSON, 0x1p31 - 1000), WF_I32, "overflow i32"},
      {distribution(WF_POISSON, 1e300), WF_U64, "2^52"},
  };
  const engines source(queue, WF_PHILOX4X32_10, 2, {1}, {100});
  const std::string before = source.exported();
  const device_memory out(queue, words(8, 7));
  for (const auto &row : rows)
    EXPECT_TRUE(refused(wf_generate(queue, source, row.what, row.type, out.data(), 4, nullptr),
                        WF_ERROR_ARGUMENT, row.cause));
  EXPECT_EQ(source.exported(), before);
  EXPECT_EQ(out.read<uint64_t>(), words(8, 7));
}

TEST_F(RandomRefusal, OfBadArraysAndOptions) {
  const engines source(queue, WF_PHILOX4X32_10, 2, {1}, {100});
  const std::string before = source.exported();
  const device_memory out(queue, 64);
  const auto refuses = [&](void *to, size_t n, const char *cause, const wf_options *options = nullptr,
                           wf_status status = WF_ERROR_ARGUMENT) {
    return refused(wf_generate(queue, source, distribution(WF_BITS), WF_U32, to, n, options), status, cause);
  };
  EXPECT_TRUE(refuses(out.data(), SIZE_MAX, "overflows"));
  EXPECT_TRUE(refuses(out.data(), SIZE_MAX / 2 + 1, "overflows")); // twice that wraps to 0
  EXPECT_TRUE(refuses(nullptr, 1, "`out` is NULL"));
  EXPECT_TRUE(refuses(out.data() + 1, 1, "misaligned"));
  EXPECT_TRUE(refuses(source.access().states, 1, "overlaps"));
  EXPECT_TRUE(refuses(out.data(), 1, "block_size", configured("block_size=2048"), WF_ERROR_CONFIG));
  configured converting;
  converting.out_type = WF_F64;
  EXPECT_TRUE(refuses(out.data(), 1, "out_type", converting));
  EXPECT_TRUE(refused(wf_generate(queue, nullptr, distribution(WF_BITS), WF_U32, out.data(), 1, nullptr),
                      WF_ERROR_ARGUMENT, "`engines` is NULL"));
  EXPECT_EQ(source.exported(), before);
}

TEST_F(RandomRefusal, OfBadDescriptors) {
  wf_engines *made = nullptr;
  const auto create = [&](wf_engine_kind kind, uint64_t first, size_t count, const words &seed,
                          const words &offset) {
    return wf_engines_create_wide(queue, kind, first, count, seed.data(), seed.size(), offset.data(),
                                  offset.size(), &made);
  };
  EXPECT_TRUE(
      refused(create(static_cast<wf_engine_kind>(5), 0, 1, {}, {}), WF_ERROR_ARGUMENT, "5 is unknown"));
  EXPECT_TRUE(refused(create(WF_MCG31M1, 0, SIZE_MAX / 4 + 2, {}, {}), WF_ERROR_ARGUMENT, "overflows"));
  EXPECT_TRUE(refused(create(WF_MCG59, 0, size_t{1} << 50, {}, {}), WF_ERROR_MEMORY, "out of memory"));
  EXPECT_TRUE(refused(create(WF_MCG59, UINT64_MAX, 2, {}, {}), WF_ERROR_ARGUMENT, "`first`"));
  EXPECT_TRUE(refused(create(WF_MRG32K3A, 0, 1, {1, 1ULL << 32}, {}), WF_ERROR_ARGUMENT, "below 2^32"));
  EXPECT_TRUE(refused(create(WF_MCG31M1, 0, 1, {1ULL << 32}, {}), WF_ERROR_ARGUMENT, "below 2^32"));
  EXPECT_TRUE(
      refused(create(WF_MRG32K3A, 0, 1, {}, {0, 0, 0, 1}), WF_ERROR_ARGUMENT, "at most 3 offset words"));
  EXPECT_TRUE(refused(wf_engines_create_wide(queue, WF_MCG59, 0, 1, nullptr, 1, nullptr, 0, &made),
                      WF_ERROR_ARGUMENT, "`seed` is NULL"));
  EXPECT_TRUE(refused(wf_engines_create_with(queue, WF_MCG59, 1,
                                             function("[](wf::item) { return wf::mcg31m1(1, 0); }"), &made),
                      WF_ERROR_COMPILE, "descriptor's kind"));
  EXPECT_EQ(made, nullptr);
}

TEST_F(RandomRefusal, OfAnAccessorOfAnotherKind) {
  const engines source = engines::at(queue, WF_MCG59, {1});
  const std::string before = source.exported();
  const kernel_handle kernel = compiled(queue, "draw", drawing_source, "-DENGINE=wf::philox4x32_10");
  const device_memory out(queue, sizeof(double));
  const auto run = [&](const wf_engine_accessor &accessor) {
    return launch(queue, range({1}), kernel, function("", accessor, 1, 1, 0.0, 0.0, size_t{1}, out.data()));
  };
  EXPECT_TRUE(refused(run(source.access()), WF_ERROR_ARGUMENT,
                      "kind mcg59, and its parameter is an accessor of the kind philox4x32_10"));
  EXPECT_TRUE(refused(run(wf_engines_access(nullptr)), WF_ERROR_ARGUMENT, "no accessor"));
  EXPECT_EQ(source.exported(), before);
}

TEST_F(RandomRefusal, OfHiprandKindsInABuildWithoutIt) {
  if (!on_cpu())
    GTEST_SKIP() << "real_engines tests the vendor's states on a GPU";
  wf_engines *made = nullptr;
  EXPECT_TRUE(
      refused(wf_engines_create(queue, WF_HIPRAND_XORWOW, 1, 0, 0, &made), WF_ERROR_UNSUPPORTED, "hipRAND"));
}

// Three engines, each 6 outputs past Engine{2024, i * 1001}. These files must import for ever.
TEST_P(RandomCheckpoint, OfFormat1StillImports) {
  const std::string stored =
      read_file(data_file(std::string("format_1_") + wf_engine_name(GetParam()) + ".engines"));
  const engines original(queue, GetParam(), 3, {2024}, {1001});
  original.bits(6);
  EXPECT_EQ(original.exported(), stored);
  const engines restored(queue, GetParam(), 3, {1}, {1001});
  require(wf_engines_import(queue, restored, stored.data(), stored.size()));
  EXPECT_EQ(restored.bits(9), original.bits(9));
}

TEST_P(RandomCheckpoint, IsRefusedWhenShortDamagedOrAnothers) {
  const std::string good = engines(queue, GetParam(), 2, {5}, {77}).exported();
  const engines target(queue, GetParam(), 2, {6}, {77});
  const std::string before = target.exported();
  const auto refuses = [&](const std::string &bytes, const char *cause) {
    const std::vector<char> exact(bytes.begin(), bytes.end()); // so that a sanitizer sees a read past the end
    return refused(wf_engines_import(queue, target, exact.empty() ? "" : exact.data(), exact.size()),
                   WF_ERROR_ARGUMENT, cause);
  };
  for (size_t i = 0; i < good.size(); ++i) {
    std::string damaged = good;
    damaged[i] ^= 0x10;
    EXPECT_TRUE(refuses(damaged, i / 8 == 1 ? "format" : "damaged")) << i;
    EXPECT_TRUE(refuses(good.substr(0, i), "cut short")) << i;
  }
  EXPECT_TRUE(refuses(engines(queue, GetParam(), 3, {5}, {77}).exported(), "count is 3"));
  EXPECT_TRUE(refuses(engines(queue, onemkl_kinds[GetParam() % 4], 2, {5}, {77}).exported(), "kind is"));
  EXPECT_EQ(target.exported(), before);

  std::string small(good.size() - 1, 'x');
  EXPECT_TRUE(
      refused(wf_engines_export(queue, target, small.data(), small.size()), WF_ERROR_ARGUMENT, "too small"));
  EXPECT_EQ(small, std::string(small.size(), 'x'));
}

INSTANTIATE_TEST_SUITE_P(Kinds, RandomCheckpoint, testing::ValuesIn(onemkl_kinds), row_name());

} // namespace
