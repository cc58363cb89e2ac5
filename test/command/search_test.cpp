// The search and the merging of sizes, on made-up times: no test machine has a GPU's space to search.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <gtest/gtest.h>
#include <memory>
#include <vector>
#include <wavefold/tuning.h>

#define _Noreturn [[noreturn]]
extern "C" {
#include "table/entries.h"
#include "tune/merge.h"
#include "tune/search.h"
#include "tune/space.h"
}

namespace {

// One valley, away from every seed.
bool time_by_formula(void *tried, study *searched, const size_t *indices, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    candidate &one = searched->candidates[indices[i]];
    const wf_config &config = one.config;
    one.seconds[0] = 1 + 0.1 * std::abs(std::log2(config.block_size / 512.0)) +
                     0.1 * std::abs(std::log2(config.items_per_thread / 8.0)) +
                     0.05 * std::abs(config.pipeline_depth - 4.0) + 0.05 * (config.prefetch != WF_ON) +
                     0.05 * (config.load_method != WF_WARP_TRANSPOSE);
  }
  *static_cast<size_t *>(tried) += count;
  return true;
}

study study_of(const primitive *searched) {
  study made{};
  made.primitive = searched;
  made.type = WF_F32;
  made.sizes[made.size_count++] = 1 << 28;
  space_fill(&made, "sm_90");
  return made;
}

double best_found_by(strategy *search, size_t &tried) {
  study scan = study_of(primitive_of(WF_PRIMITIVE_SCAN));
  const seeds start = seeds_for(&scan, nullptr, "sm_90");
  EXPECT_TRUE(search(&scan, &start, {time_by_formula, &tried}));
  double best = INFINITY;
  for (size_t i = 0; i < scan.count; ++i)
    best = std::min(best, score_at(&scan.candidates[i], 0));
  std::free(scan.candidates);
  return best;
}

TEST(Search, ClimbsToTheExhaustiveWinnerWithAFifthOfTheCandidates) {
  size_t all = 0;
  size_t some = 0;
  EXPECT_EQ(best_found_by(search_exhaustively, all), 1);
  EXPECT_EQ(best_found_by(search_locally, some), 1);
  EXPECT_LT(5 * some, all);
}

TEST(Search, APrimitiveWithNoAxesVariesItsKnobsAndStartsAtTheLibrarysDefault) {
  for (const primitive *each = nullptr; (each = next_primitive(each));) {
    SCOPED_TRACE(wf_primitive_name(each->id));
    primitive bare{};
    bare.id = each->id;
    const study space = study_of(&bare);
    const auto any = [&](auto holds) {
      return std::any_of(space.candidates, space.candidates + space.count,
                         [&](const candidate &one) { return holds(one.config); });
    };
    EXPECT_EQ(any([](auto &c) { return c.load_method != 0; }), has_knob(bare.id, WF_KNOB_LOAD_METHOD));
    EXPECT_EQ(any([](auto &c) { return c.store_method != c.load_method; }),
              has_knob(bare.id, WF_KNOB_STORE_METHOD));
    EXPECT_EQ(any([](auto &c) { return c.pipeline_depth > 1; }), has_knob(bare.id, WF_KNOB_PIPELINE_DEPTH));
    EXPECT_EQ(any([](auto &c) { return c.prefetch == WF_ON; }), has_knob(bare.id, WF_KNOB_PREFETCH));
    const wf_config usual = default_config("sm_90", bare.id, WF_F32);
    const seeds start = seeds_for(&space, nullptr, "sm_90");
    EXPECT_EQ(start.count, 1);
    EXPECT_EQ(start.configs[0].block_size, usual.block_size);
    EXPECT_EQ(start.configs[0].load_method, usual.load_method);
    std::free(space.candidates);
  }
}

using picks = std::vector<size_t>;

// A row for each size, and a column for each finalist.
picks merged(const std::vector<std::vector<double>> &seconds, double spread = 0) {
  const auto table = std::make_unique<finals>();
  table->size_count = seconds.size();
  table->count = seconds[0].size();
  for (size_t size = 0; size < table->size_count; ++size)
    for (size_t i = 0; i < table->count; ++i)
      table->timings[size][i] = {seconds[size][i], spread};
  picks chosen(MAX_SIZES);
  merge_sizes(table.get(), chosen.data());
  chosen.resize(seconds.size());
  return chosen;
}

TEST(Merge, OneConfigServesWithinTwoPercent) {
  EXPECT_EQ(merged({{1, 1.019}, {1, 1.019}, {1.1, 1}}), (picks{1, 1, 1}));
}

TEST(Merge, ALargerLossStartsAClass) {
  EXPECT_EQ(merged({{1, 1.03}, {1, 1.03}, {1.1, 1}}), (picks{0, 0, 1}));
}

TEST(Merge, NoiseStartsNone) { EXPECT_EQ(merged({{1, 1.03}, {1, 1.03}, {1.1, 1}}, 0.05), (picks{1, 1, 1})); }

TEST(Merge, AFailedFinalistIsNeverPicked) {
  EXPECT_EQ(merged({{INFINITY, 9}, {INFINITY, 9}}), (picks{1, 1}));
}

TEST(Merge, GivesUpTheLeastGainToStayAtThreeClasses) {
  EXPECT_EQ(merged({{1, 1.1, 2, 2}, {2, 1, 2, 2}, {2, 2, 1, 2}, {2, 2, 2, 1}}), (picks{1, 1, 2, 3}));
}

} // namespace
