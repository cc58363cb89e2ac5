// Every barrier, ticket and tag of the kernels, under many hostile schedules. breaking/mutate.py takes each
// of those away in turn, and expects one of these tests to fail. No kernel here may be a built-in one.
#include "support/call.hpp"
#include "support/cut_call.hpp"
#include "support/engines.hpp"
#include "support/exact_sums.hpp"
#include "support/guarded.hpp"
#include "support/sorts.hpp"
#include <algorithm>
#include <numeric>
#include <utility>

namespace {

class Schedule : public device_test {
protected:
  unsigned wave_size = 32;

  // `check` gets random bits, and runs twice on each queue, so that it also meets stale scratch.
  template <class Check> void under_each(Check check) {
    random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
    for (uint64_t schedule = 1; schedule <= setting("WAVEFOLD_TEST_SCHEDULES", 6); ++schedule) {
      SCOPED_TRACE("WAVEFOLD_CPU_SCHEDULE=" + std::to_string(schedule));
      // The first starts blocks in reverse, and with one at a time nothing may wait for a lower one.
      const scoped_variable threads("WAVEFOLD_CPU_THREADS", schedule == 1 ? "1" : "4");
      queue = test_queue(wave_size, schedule);
      for (int i = 0; i < 2; ++i)
        ASSERT_TRUE(check(random));
    }
  }

  void check_tiles(call row, size_t tiles) {
    under_each([&](random_bits &random) {
      const size_t tile = tile_of(queue, row);
      row.n = capped(tiles * tile - random.below(tile));
      return matches_reference(queue, varied(row, tile, random));
    });
  }

  testing::AssertionResult sums_segments(const call &row, const std::vector<uint32_t> &offsets,
                                         random_bits &random) {
    const items in = random_items(row.type, row.op, offsets.back(), random());
    items right(row.type, 0), got(row.type, 0);
    for (size_t i = 1; i < offsets.size(); ++i) {
      const items sums =
          expected(row, slice(in, offsets[i - 1], offsets[i] - offsets[i - 1]), items(row.type, 0));
      right.bytes.insert(right.bytes.end(), sums.bytes.begin(), sums.bytes.end());
    }
    const device_memory source(queue, in.bytes), list(queue, offsets), out(queue, right.bytes.size());
    const wf_segments segments{sizeof segments, offsets.size() - 1, list.data(), WF_U32, 0};
    require((row.which == reduce ? wf_segmented_reduce : wf_segmented_inclusive_scan)(
        queue, row.type, row.op, source.data(), out.data(), in.size(), &segments, configured(row.config)));
    got.bytes = out.read();
    return same_bits(got, right);
  }
};

// A total of 64 bits takes two tagged words, and 33 tiles reach a second level of totals.
TEST_F(Schedule, Scan) { check_tiles({inclusive_scan, WF_F64, WF_SUM, 0, shape(64, 2)}, 36); }

TEST_F(Schedule, PipelinedScan) {
  const std::string rest = "load_method=warp_transpose,store_method=striped,pipeline_depth=3";
  check_tiles({inclusive_scan, WF_F32, WF_SUM, 0, shape(64, 8, rest)}, 36);
}

// These start the next tile's loads at another point of the round.
TEST_F(Schedule, PipelinedScanInWavesOf64) {
  wave_size = 64;
  check_tiles({inclusive_scan, WF_F32, WF_SUM, 0, shape(128, 2, "pipeline_depth=2")}, 24);
}

TEST_F(Schedule, Reduce) { check_tiles({reduce, WF_F64, WF_SUM, 0, shape(64, 2)}, 12); }

TEST_F(Schedule, Difference) { check_tiles({left_difference, WF_I32, WF_SUBTRACT, 0, shape(64, 3)}, 8); }

// Many bins take several slabs, so their items are split first. Few lie in caches without tags.
// The most bins make buckets for every wave of a block to place.
TEST_F(Schedule, Scatter) {
  int turn = 0;
  under_each([&](random_bits &random) {
    const size_t bins = std::array{9, 3000, 150000}[turn++ % 3];
    const items in = wild_items(WF_F64, 3500 + random.below(128), random(), 3);
    std::vector<uint64_t> indices(in.size());
    for (uint64_t &index : indices)
      index = random.below(2) ? random.below(bins) : 7;
    const device_memory list(queue, indices), source(queue, in.bytes), out(queue, bins * sizeof(double));
    require(wf_scatter_reduce(
        queue, WF_F64, WF_SUM, WF_U64, list.data(), source.data(), in.size(), out.data(), bins,
        configured("block_size=128,items_per_thread=2,split_bins=100,cache_bytes=20000")));
    return same_bits(items_in(out, WF_F64), exact_sums(in, indices, items(WF_F64, bins)));
  });
}

TEST_F(Schedule, UniqueInPlace) {
  under_each([&](random_bits &random) {
    std::vector<uint32_t> values(capped(36 * 128 - random.below(128)));
    // With few dropped, a tile's items land on the tile before it.
    const uint64_t kinds = random.pick({2, 50});
    std::generate(values.begin(), values.end(), [&] { return random.below(kinds); });
    const device_memory memory(queue, values), count(queue, sizeof(uint64_t));
    require(wf_unique(queue, WF_U32, memory.data(), memory.data(), values.size(), count.data<uint64_t>(),
                      configured(shape(64, 2))));
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::vector<uint32_t> got = memory.read<uint32_t>();
    got.resize(std::min<size_t>(got.size(), count.read<uint64_t>()[0]));
    return testing::AssertionResult(got == values);
  });
}

// Two segments are long enough for a second level of totals, and the short ones share tiles. With fewer
// items a work-item, a whole chunk and the short ones would use separate shared memory.
TEST_F(Schedule, Segments) {
  constexpr size_t tile = 256;
  under_each([&](random_bits &random) {
    std::vector<uint32_t> offsets{0};
    for (const size_t longest : {33 * tile, tile / 8, tile, tile / 2, 33 * tile, 3 * tile})
      offsets.push_back(offsets.back() + capped(longest - random.below(std::min(longest, tile))));
    for (int i = 0; i < 4; ++i) // a whole chunk that shares its tile, and ends its segment
      for (const size_t length : {tile / 8, tile})
        offsets.push_back(offsets.back() + capped(length));
    offsets.insert(offsets.end(), random.pick({0, 5000}), offsets.back()); // so many have no owners
    return sums_segments({random.pick({reduce, inclusive_scan}), WF_F32, WF_SUM, 0, shape(64, 4)}, offsets,
                         random);
  });
}

// These are short on average, so a wave owns each. The first takes it four loads.
TEST_F(Schedule, SegmentsByWaves) {
  under_each([&](random_bits &random) {
    std::vector<uint32_t> offsets{0, static_cast<uint32_t>(3100 + random.below(900))};
    while (offsets.size() < 8)
      offsets.push_back(offsets.back() + random.below(100));
    return sums_segments({reduce, WF_F32, WF_SUM, 0, shape(64, 4)}, offsets, random);
  });
}

// Shared memory holds less than a tile of these, so each is staged in parts.
TEST_F(Schedule, SegmentsInParts) {
  under_each([&](random_bits &random) {
    std::vector<uint32_t> offsets{0};
    while (offsets.size() < 30)
      offsets.push_back(offsets.back() + random.below(random.pick({40, 40, 700})));
    offsets.insert(offsets.end(), 5000, offsets.back());
    return sums_segments({reduce, WF_F64, WF_SUM, 0, shape(8, 64)}, offsets, random);
  });
}

// The last work-item alone sees the bad one.
TEST_F(Schedule, BadOffsets) {
  std::vector<uint32_t> offsets(65);
  std::iota(offsets.begin(), offsets.end() - 1, 0);
  under_each([&](random_bits &) {
    const device_memory in(queue, std::vector<float>(999, 1)), list(queue, offsets),
        out(queue, 64 * sizeof(float));
    const wf_segments segments{sizeof segments, 64, list.data(), WF_U32, 0};
    require(wf_segmented_reduce(queue, WF_F32, WF_SUM, in.data(), out.data(), 999, &segments,
                                configured(shape(64, 4))));
    return refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "value 0:");
  });
}

TEST_F(Schedule, ScanByKey) {
  under_each([&](random_bits &random) {
    const cut_call row{inclusive_scan, by_keys, WF_F32, WF_SUM, shape(64, 4)};
    return matches_reference(queue, row.drawn(capped(2500), random.pick({9, 700}), random), random);
  });
}

TEST_F(Schedule, Runs) {
  under_each([&](random_bits &random) {
    std::vector<uint32_t> keys, offsets{0};
    while (keys.size() < capped(7000)) {
      offsets.push_back(keys.size() + 1 + random.below(200));
      keys.resize(offsets.back(), offsets.size());
    }
    const device_memory in(queue, keys), out(queue, std::vector<uint32_t>(keys.size() + 1)),
        count(queue, sizeof(uint64_t));
    require(wf_runs(queue, WF_U32, WF_U32, in.data(), nullptr, out.data(), nullptr, keys.size(),
                    count.data<uint64_t>(), configured(shape(64, 32))));
    offsets.resize(keys.size() + 1);
    return testing::AssertionResult(out.read<uint32_t>() == offsets);
  });
}

// Narrow rows are exchanged. Wide ones leave two work-items to a column, which take several rounds to look
// back.
TEST_F(Schedule, Columns) {
  under_each([&](random_bits &random) {
    const cut_call narrow{inclusive_scan, uncut, WF_F64, WF_SUM, shape(64, 2), 3};
    const cut_call wide{inclusive_scan, into_rows, WF_F64, WF_SUM, shape(64, 2), 30};
    testing::AssertionResult result = matches_reference(queue, narrow.drawn(300, 300, random), random);
    return result ? matches_reference(queue, wide.drawn(80, 40, random), random) : result;
  });
}

TEST_F(Schedule, Bounds) {
  std::vector<uint32_t> sorted(3000), needles(500), right(needles.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  under_each([&](random_bits &random) {
    std::generate(needles.begin(), needles.end(), [&] { return random.below(sorted.size()); });
    std::sort(needles.begin(), needles.end());
    const device_memory among(queue, sorted), wanted(queue, needles), out(queue, right);
    require(wf_lower_bound(queue, WF_U32, WF_U32, among.data(), sorted.size(), wanted.data(), out.data(),
                           needles.size(), configured(shape(64, 2))));
    return testing::AssertionResult(out.read<uint32_t>() == needles);
  });
}

// Items of three bytes, which are a pattern to fill with, and several units to gather.
TEST_F(Schedule, FillAndGather) {
  wf_type type = 0;
  require(wf_type_create("triple", "struct triple { char bytes[3]; };", 3, &type));
  constexpr size_t n = 500;
  under_each([&](random_bits &random) {
    const items value = random_items(WF_U8, WF_SUM, 3, random());
    const device_memory filled(queue, 3 * n), gathered(queue, 3 * n),
        indices(queue, std::vector<int>(n, n - 1));
    const wf_column column{filled.data(), gathered.data(), 3};
    require(wf_fill(queue, type, value.bytes.data(), filled.data(), n, configured(shape(64, 2))));
    require(wf_gather(queue, WF_I32, indices.data(), n, &column, 1, n, configured(shape(64, 2))));
    const std::vector<unsigned char> got = gathered.read();
    return testing::AssertionResult(got == filled.read() &&
                                    std::equal(got.end() - 3, got.end(), value.bytes.begin()));
  });
}

// A block holds a whole engine, then the engine spans blocks, and then two engines do.
TEST_F(Schedule, Generate) {
  constexpr uint64_t modulus = uint64_t{1} << 59, apart = 150 * 8 + 1;
  under_each([&](random_bits &random) {
    for (const auto &[count, runs] : {std::pair<size_t, size_t>{1, 64}, {1, 150}, {2, 150}}) {
      const uint64_t seed = random() >> 5 | 1;
      const words values = engines(queue, WF_MCG59, count, {seed}, {apart}).bits(runs * 8, shape(64, 8));
      for (uint64_t i = 0, state = seed; i < count * apart; ++i, state = state * 302875106592253 % modulus)
        if (i % apart < runs * 8 && values[i / apart * runs * 8 + i % apart] != state)
          return testing::AssertionFailure() << "a value is wrong, in " << runs << " runs of " << count;
    }
    return testing::AssertionSuccess();
  });
}

// Blocks this large pass the engine's state through the rows that then hold values.
TEST_F(Schedule, GenerateInLargestBlocks) {
  const words right = engines::at(queue, WF_MCG59, {5}).bits(5000, shape(1, 250));
  under_each([&](random_bits &) {
    return testing::AssertionResult(engines::at(queue, WF_MCG59, {5}).bits(5000, shape(1024, 4)) == right);
  });
}

// A lone engine has a barrier for its state, which would hide the loss of the table's.
TEST_F(Schedule, Poisson) {
  for (const size_t count : {1, 2}) {
    const auto draw = [&](const std::string &config) {
      return engines(queue, WF_MCG59, count, {5}, {1001})
          .generate<uint32_t>(distribution(WF_POISSON, 20), 1000, config);
    };
    const auto right = draw(shape(1, 250));
    under_each([&](random_bits &) { return testing::AssertionResult(draw(shape(64, 8)) == right); });
  }
}

// A wave holds 256 items, and a block 512. Tiles have every mixture of chunks, and some have none.
TEST_F(Schedule, Sort) {
  under_each([&](random_bits &random) {
    const cuts cut =
        cuts::of_lengths({3, 0, 20, 200, 9, 300, 500, 400, 600, 520 + random.below(1500), 7, 700}, 0);
    return sorts(queue, WF_U16, 0, cut, random, shape(64, 8));
  });
}

TEST_F(Schedule, SortInManyTiles) {
  under_each([&](random_bits &random) {
    std::vector<uint16_t> keys(capped(12 * 512));
    std::generate(keys.begin(), keys.end(), [&] { return random(); });
    const device_memory memory(queue, keys);
    require(wf_sort(queue, WF_U16, WF_ASCENDING, memory.data(), memory.data(), keys.size(),
                    configured(shape(64, 8))));
    std::sort(keys.begin(), keys.end());
    return testing::AssertionResult(memory.read<uint16_t>() == keys);
  });
}

// One block sorts two segments. The first has equal keys, and only one wave sees that the second's differ.
TEST_F(Schedule, SortWhereOneKeyDiffers) {
  under_each([&](random_bits &random) {
    std::vector<uint16_t> keys(700, 1000);
    keys[random.pick({310, 690})] = 3;
    const device_memory memory(queue, keys), list(queue, std::vector<uint32_t>{0, 300, 700});
    const wf_segments segments{sizeof segments, 2, list.data(), WF_U32, 0};
    require(wf_segmented_sort(queue, WF_U16, 0, WF_DESCENDING, memory.data(), memory.data(), nullptr, nullptr,
                              700, &segments, configured(shape(64, 8))));
    std::sort(keys.rbegin(), keys.rend());
    return testing::AssertionResult(memory.read<uint16_t>() == keys);
  });
}

TEST_F(Schedule, TopK) {
  under_each([&](random_bits &random) {
    return finds_top(queue, WF_F32, 40, {capped(1500)}, random, shape(64, 4));
  });
}

TEST_F(Schedule, SortBy) {
  under_each(
      [&](random_bits &random) { return sorts_by_remainder(queue, {capped(900)}, random, shape(64, 3)); });
}

using HostileSchedule = device_test;

TEST_F(HostileSchedule, EndsAWaitThatNothingCanEnd) {
  if (!takes_cpu_settings())
    GTEST_SKIP() << "only the cpu platform has schedules";
  queue = test_queue(32, 1);
  const function spin("[](wf::item) { for (;;) wf::detail::pause(); }");
  EXPECT_TRUE(refused(wf_parallel_for(queue, range({16}, {}, {2}), spin, nullptr), WF_ERROR_DEVICE,
                      "no running block will publish"));
}

} // namespace
