// Offsets and calls that would make engines overlap.
#include "support/engines.hpp"

namespace {

class RandomSpacing : public device_test {
protected:
  wf_status create(wf_engine_kind kind, uint64_t first, size_t count, uint64_t seed,
                   const words &offset) const {
    wf_engines *made = nullptr;
    const wf_status status =
        wf_engines_create_wide(queue, kind, first, count, &seed, 1, offset.data(), offset.size(), &made);
    wf_engines_destroy(made);
    return status;
  }

  wf_status generate(const engines &source, const distribution &what, wf_type type, size_t n) const {
    const device_memory out(queue, source.access().count * n * wf_type_size(type));
    return wf_generate(queue, source, what, type, out.data(), n, nullptr);
  }
};

uint64_t advised_offset() {
  const std::string message = wf_last_error();
  const std::string lead = "an offset that works is ";
  return std::stoull(message.substr(message.find(lead)).substr(lead.size()));
}

TEST_F(RandomSpacing, ABadOffsetIsRefusedWithOneThatWorks) {
  const struct {
    wf_engine_kind kind;
    uint64_t first, count, seed;
    words offset;
    const char *cause;
  } rows[] = {
      {WF_PHILOX4X32_10, 0, 1000, 1, {0}, "all engines equal"},
      {WF_MRG32K3A, 1, 1, 1, {}, "all engines equal"},
      {WF_MCG31M1, 0, 2, 1, {0}, "all engines equal"},
      {WF_PHILOX4X32_10, 0, 4, 1, {1, 0, 1}, "wrap the period"},
      {WF_PHILOX4X32_10, 0, 2, 1, {1, 0, 0, 0, 1}, "wrap the period"},
      {WF_PHILOX4X32_10, UINT64_MAX, 1, 1, {1, 4}, "wrap the period"},
      {WF_MRG32K3A, 0, 2, 1, {0, 0, uint64_t{1} << 62}, "wrap the period"},
      {WF_MCG31M1, 0, 1000, 1, {uint64_t{1} << 40}, "wrap the period"},
      {WF_MCG31M1, 5, 1, 1, {0x7ffffffe / 6 + 1}, "wrap the period"},
      {WF_MCG59, 0, 4, 1, {(uint64_t{1} << 55) + 1}, "wrap the period"},
      {WF_MCG59, 0, 4, 1 << 20, {(uint64_t{1} << 35) + 1}, "for this seed"},
      {WF_MCG59, 0, 1000, 1, {uint64_t{1} << 40}, "strongly correlated"},
      {WF_MCG59, 3, 1, 1, {3 << 16}, "strongly correlated"},
      {WF_MCG31M1, 0, 2, 777, {(1 << 30) - 1}, "simple fraction"},
      {WF_MCG31M1, 0, 66, 777, {0x7ffffffe / 66}, "simple fraction"},
      {WF_MCG59, 0, 2, 777, {(uint64_t{1} << 56) - 1}, "simple fraction"},
      {WF_MCG59, 0, 16, 777, {(uint64_t{1} << 53) - 1}, "simple fraction"},
  };
  for (const auto &row : rows) {
    SCOPED_TRACE(&row - rows);
    ASSERT_TRUE(
        refused(create(row.kind, row.first, row.count, row.seed, row.offset), WF_ERROR_ARGUMENT, row.cause));
    EXPECT_EQ(create(row.kind, row.first, row.count, row.seed, {advised_offset()}), WF_OK) << wf_last_error();
  }
  EXPECT_TRUE(refused(create(WF_MCG31M1, 0x7ffffffe, 1, 1, {1}), WF_ERROR_ARGUMENT, "use fewer engines"));
  EXPECT_TRUE(refused(create(WF_MCG59, 0, 1, uint64_t{1} << 58, {0}), WF_ERROR_ARGUMENT, "use an odd seed"));
}

TEST_F(RandomSpacing, EnginesMayFillThePeriodAndOneAloneTakesAnyOffset) {
  EXPECT_EQ(create(WF_PHILOX4X32_10, 0, 4, 1, {0, 0, 1}), WF_OK);
  EXPECT_EQ(create(WF_PHILOX4X32_10, UINT64_MAX, 1, 1, {0, 4}), WF_OK);
  EXPECT_EQ(create(WF_MRG32K3A, 0, 3, 1, {0, 0, uint64_t{1} << 61}), WF_OK);
  EXPECT_EQ(create(WF_MCG31M1, 6, 1, 1, {0x7ffffffe / 7}), WF_OK);
  EXPECT_EQ(create(WF_MCG59, 0, 4, 0, {(uint64_t{1} << 55) - (1 << 15)}), WF_OK);
  for (const wf_engine_kind kind : onemkl_kinds)
    for (const uint64_t offset : {uint64_t{0}, uint64_t{1} << 60})
      EXPECT_EQ(create(kind, 0, 1, 1, {offset}), WF_OK);
}

// A single engine that skips as far shows that the host's count is the device's.
TEST_F(RandomSpacing, ACallCountsTheOutputsThatItTakes) {
  const struct {
    distribution what;
    wf_type type;
    uint64_t outputs; // of 5 values
  } rows[] = {
      {distribution(WF_BITS), WF_U32, 5},
      {distribution(WF_UNIFORM, 0, 1), WF_F64, 5},
      {distribution(WF_UNIFORM_53, 0, 1), WF_F64, 10},
      {distribution(WF_GAUSSIAN, 0, 1), WF_F32, 6},
      {distribution(WF_UNIFORM, 0, 9), WF_I64, 15},
      {integers(0, 9), WF_U8, 10},
      {distribution(WF_BERNOULLI, 0.01), WF_U8, 5},
      {distribution(WF_BERNOULLI, 0.999), WF_U8, 15},
      {distribution(WF_POISSON, 3), WF_U64, 5},
  };
  for (const auto &row : rows) {
    SCOPED_TRACE(&row - rows);
    const engines tight(queue, WF_PHILOX4X32_10, 2, {1}, {row.outputs - 1});
    EXPECT_TRUE(refused(generate(tight, row.what, row.type, 5), WF_ERROR_ARGUMENT, "overlap"));
    const engines exact(queue, WF_PHILOX4X32_10, 1, {1}, {row.outputs}, 1);
    require(generate(exact, row.what, row.type, 5));
    EXPECT_EQ(exact.exported(), engines::at(queue, WF_PHILOX4X32_10, {1}, {2 * row.outputs}).exported());
    EXPECT_TRUE(refused(exact.skip({1}), WF_ERROR_ARGUMENT, "overlap"));
  }
}

TEST_F(RandomSpacing, CallsAndSkipsAddUpUntilAnImport) {
  const engines source(queue, WF_PHILOX4X32_10, 3, {1}, {100});
  const std::string start = source.exported();
  source.bits(60);
  require(source.skip({30}));
  const std::string before = source.exported();
  EXPECT_TRUE(refused(generate(source, distribution(WF_BITS), WF_U32, 11), WF_ERROR_ARGUMENT,
                      "given 90 outputs, and 11 more would pass the offset of 100"));
  EXPECT_TRUE(refused(source.skip({0, 1}), WF_ERROR_ARGUMENT, "an offset that works is 2^65"));
  EXPECT_TRUE(refused(source.skip({0, 0, 0, 1}), WF_ERROR_ARGUMENT, "overlap"));
  EXPECT_EQ(source.exported(), before);
  source.bits(10);
  require(wf_engines_import(queue, source, start.data(), start.size()));
  EXPECT_EQ(generate(source, distribution(WF_BITS), WF_U32, 100), WF_OK);
}

TEST_F(RandomSpacing, TheAdviceCoversTheRefusedCall) {
  for (const wf_engine_kind kind : onemkl_kinds) {
    const uint64_t wanted = kind == WF_MCG31M1 ? 1000000000 : uint64_t{1} << 56 >> 1;
    ASSERT_TRUE(refused(engines(queue, kind, 2, {1}, {101}).skip({wanted}), WF_ERROR_ARGUMENT, "overlap"));
    EXPECT_EQ(engines(queue, kind, 2, {1}, {advised_offset()}).skip({wanted}), WF_OK);
  }
}

TEST_F(RandomSpacing, AFunctionMayMakeEqualEngines) {
  wf_engines *made = nullptr;
  require(wf_engines_create_with(queue, WF_PHILOX4X32_10, 2,
                                 function("[](wf::item) { return wf::philox4x32_10(7, 0); }"), &made));
  const words got = engines(queue, made).bits(1);
  EXPECT_EQ(got[0], got[1]);
}

} // namespace
