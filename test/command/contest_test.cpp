// Tuning in place on made-up times, in a GPU's space.
#include <cmath>
#include <functional>
#include <gtest/gtest.h>
#include <random>
#include <vector>
#include <wavefold/tuning.h>

#define _Noreturn [[noreturn]]
extern "C" {
#include "table/entries.h"
#include "watch/contest.h"
}

namespace {

using pace = std::function<double(const wf_config &)>; // seconds; 0 if the library refuses the config

class Contest : public testing::Test {
protected:
  void TearDown() override { contest_close(&tuning); }

  void open(wf_type type, uint32_t block_size, uint32_t items, wf_switch prefetch = WF_OFF) {
    contest_close(&tuning);
    wfi_notice call{};
    std::snprintf(call.arch, sizeof call.arch, "sm_90");
    call.n = 1 << 26;
    call.primitive = WF_PRIMITIVE_SCAN;
    call.entry_type = type;
    call.item_bytes = 4;
    call.allows_vendor = type == WF_I32;
    call.config = default_config("sm_90", call.primitive, type);
    call.config.block_size = block_size;
    call.config.items_per_thread = items;
    call.config.prefetch = prefetch;
    tuning = contest_open(&call, &call.config);
  }

  // Several processes ask before any of them answers.
  void run(const pace &seconds, int most_calls = 2000, int processes = 1) {
    for (int calls = 0; calls < most_calls && tuning.stage != SETTLED; calls += processes) {
      std::vector<std::pair<size_t, wf_config>> asked;
      for (int i = 0; i < processes; ++i) {
        wfi_trial trial{};
        const size_t mark = contest_next(&tuning, &trial);
        asked.emplace_back(mark, trial.config);
        vendors_runs += trial.config.use_vendor;
      }
      for (const auto &[mark, config] : asked) {
        wfi_result result{};
        result.seconds = seconds(config);
        result.refused_trial = result.seconds == 0;
        contest_record(&tuning, mark, tuning.call.n, &result);
      }
    }
  }

  contest tuning{};
  uint64_t vendors_runs = 0;
};

double valley(const wf_config &config) {
  return 1e-3 *
         (1 + 0.1 * std::abs(std::log2(config.block_size / 512.0)) +
          0.1 * std::abs(std::log2(config.items_per_thread / 8.0)) +
          0.05 * std::abs(config.pipeline_depth - 3.0) + 0.05 * (config.load_method != WF_WARP_TRANSPOSE));
}

TEST_F(Contest, ClimbsFromAPoorDefaultThroughNoise) {
  for (const int processes : {1, 4}) {
    std::mt19937 random(processes); // NOLINT(cert-msc*): the same times on every run
    open(WF_F32, 64, 1);
    run([&](const wf_config &config) { return valley(config) * (1 + random() % 100 * 1e-4); }, 2000,
        processes);
    EXPECT_EQ(tuning.stage, SETTLED);
    EXPECT_DOUBLE_EQ(valley(tuning.champion), 1e-3);
    EXPECT_NEAR(tuning.score, 1e-3 / valley(tuning.present), 0.01);
    EXPECT_LT(tuning.calls, 700U);
  }
  EXPECT_EQ(vendors_runs, 0U);
}

TEST_F(Contest, HasAGainToSaveAfterThirtyCalls) {
  open(WF_F32, 64, 1);
  run(valley, 30);
  EXPECT_LT(valley(tuning.champion), 0.8 * valley(tuning.present));
}

TEST_F(Contest, SeldomTakesNoiseForAGain) {
  int false_winners = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed); // NOLINT(cert-msc*)
    open(WF_F32, 256, 16);
    run([&](const wf_config &) { return 1e-3 * (1 + random() % 100 * 2e-3); }, 10000);
    ASSERT_EQ(tuning.stage, SETTLED);
    false_winners += contest_has_winner(&tuning);
  }
  EXPECT_LE(false_winners, 2);
}

TEST_F(Contest, IsNotFooledByAProgramThatSpeedsUpOrAlternates) {
  for (const bool alternates : {false, true}) {
    int call = 0;
    open(WF_F32, 256, 16);
    run(
        [&](const wf_config &) {
          return ++call, alternates ? 1e-3 * (1 + call % 2) : 1e-3 * std::pow(0.99, call);
        },
        10000);
    EXPECT_EQ(tuning.stage, SETTLED);
    EXPECT_FALSE(contest_has_winner(&tuning));
  }
}

TEST_F(Contest, GivesUpAnEarlyStartOnlyForMoreThanItIsWorth) {
  for (const double gain : {1e-6, 3e-6}) {
    open(WF_F32, 256, 16, WF_ON);
    run([&](const wf_config &config) { return 10e-6 - (config.prefetch == WF_ON ? 0 : gain); });
    EXPECT_EQ(tuning.champion.prefetch, gain < 2e-6 ? WF_ON : WF_OFF);
  }
}

TEST_F(Contest, TriesTheVendorsKernelOnIntegers) {
  open(WF_I32, 256, 16);
  run([](const wf_config &config) { return config.use_vendor ? 0.5e-3 : valley(config); });
  EXPECT_EQ(tuning.champion.use_vendor, 1U);
}

TEST_F(Contest, EndsWithTheDefaultIfAllElseIsRefused) {
  open(WF_F32, 256, 16);
  run([&](const wf_config &config) { return same_config(&config, &tuning.present) ? 1e-3 : 0; }, 10000);
  EXPECT_EQ(tuning.stage, SETTLED);
  EXPECT_FALSE(contest_has_winner(&tuning));
}

} // namespace
