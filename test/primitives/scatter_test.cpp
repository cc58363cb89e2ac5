#include "support/call.hpp"
#include "support/exact_sums.hpp"
#include "support/user_code.hpp"
#include <cmath>

namespace {

class Scatter : public device_test {
protected:
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  wf_options options = sized<wf_options>();

  // Random, sorted, or mostly in one bin.
  std::vector<uint64_t> draw_indices(size_t n, size_t bins, int order) {
    std::vector<uint64_t> indices(n);
    for (size_t i = 0; i < n; ++i)
      indices[i] = order == 1 ? i * bins / n : order == 2 && random.below(8) ? bins - 1 : random.below(bins);
    return indices;
  }

  // With no items in `in`, it passes NULL.
  items scatter(wf_op op, const items &in, const std::vector<uint64_t> &indices, const items &before,
                wf_type index_type = WF_I32) {
    items list(index_type, indices.size());
    for (size_t i = 0; i < indices.size(); ++i)
      list.set_bits(i, indices[i]);
    const device_memory source(queue, in.bytes), places(queue, list.bytes), out(queue, before.bytes);
    require(wf_scatter_reduce(queue, in.type, op, index_type, places.data(),
                              in.size() ? source.data() : nullptr, indices.size(), out.data(),
                              before.size() / std::max<size_t>(options.width, 1), &options));
    return items_in(out, before.type);
  }

  // From a cache with copies, through one with tags, to several slabs.
  void check_sums(wf_type type, wf_type index_type) {
    for (const size_t bins : {1, 16, 256, 5000, 60000, 700000})
      for (int order = 0; order < 3; ++order) {
        const items in =
            wild_items(type, 9000 + random.below(9000), random(), order == 0 && bins <= 5000 ? 8 : 1);
        const std::vector<uint64_t> indices = draw_indices(in.size(), bins, order);
        options.accumulate = order == 2 && bins <= 5000;
        const items starts = options.accumulate ? wild_items(type, bins, random()) : items(type, bins);
        ASSERT_TRUE(
            same_bits(scatter(WF_SUM, in, indices, starts, index_type), exact_sums(in, indices, starts)))
            << bins << " bins, order " << order;
      }
  }

  void check_operator(wf_type type, wf_op op) {
    for (const size_t bins : {5, 20000}) {
      items in = random_items(type, op, 30000, random());
      for (const exact special :
           {0.0L, -0.0L, is_float(type) ? not_a_number : 6, is_float(type) ? -infinity : -4})
        in.set(random.below(in.size()), bins > 5 ? special : 1);
      const std::vector<uint64_t> indices = draw_indices(in.size(), bins, 0);
      std::vector<std::vector<exact>> by_bin(bins);
      for (size_t i = 0; i < in.size(); ++i)
        by_bin[indices[i]].push_back(in[i]);
      items right(type, bins);
      for (size_t bin = 0; bin < bins; ++bin)
        right.set_bits(bin,
                       expected({reduce, type, op}, items_of(type, by_bin[bin]), items(type, 0)).bits(0));
      ASSERT_TRUE(same_bits(scatter(op, in, indices, items(type, bins)), right))
          << wf_type_name(type) << " " << wf_op_name(op) << ", " << bins << " bins";
    }
  }

  // The items come once, and then often enough to crowd a bucket.
  void check_special_values() {
    const std::vector<exact> specials{1, -1, -0.0, 0x1p-9, -0x1p-10, -0x1p-10, -infinity};
    const std::vector<uint64_t> their_bins{1, 1, 2, 3, 3, 3, 5};
    options.accumulate = 1;
    for (const auto &[bins, times] : {std::pair{6, 1}, {50000, 1}, {50000, 1000}}) {
      items before(WF_F32, bins), in(WF_F32, times * specials.size());
      for (size_t bin = 0; bin < 4; ++bin)
        before.set(bin, -0.0);
      before.set_bits(4, 0xffc12345);
      before.set(5, infinity);
      std::vector<uint64_t> indices(in.size());
      for (size_t i = 0; i < in.size(); ++i) {
        in.set(i, specials[i % specials.size()]);
        indices[i] = their_bins[i % specials.size()];
      }
      const items after = scatter(WF_SUM, in, indices, before);
      for (size_t bin = 0; bin < 5; ++bin)
        EXPECT_EQ(after.bits(bin), bin == 0 || bin == 4 ? before.bits(bin) : 0) << bin;
      EXPECT_TRUE(std::isnan(after[5]));
    }
  }
};

TEST_F(Scatter, SumsFloatsExactly) { check_sums(WF_F32, WF_I32); }
TEST_F(Scatter, SumsDoublesExactly) { check_sums(WF_F64, WF_U32); }

// Slabs of one bin are too many for a bucket each.
TEST_F(Scatter, GivesTheSameBitsByEveryMethod) {
  const items in = wild_items(WF_F32, 7000, random()), zeros(WF_F32, 1500);
  const std::vector<uint64_t> indices = draw_indices(in.size(), zeros.size(), 2);
  const items right = exact_sums(in, indices, zeros);
  for (const char *text : {"cache_bytes=1", "cache_bytes=1000000", "split_bins=1", "slab_bins=1200",
                           "slab_bins=256", "slab_bins=1"}) {
    const configured given(text);
    options = given;
    EXPECT_TRUE(same_bits(scatter(WF_SUM, in, indices, zeros), right)) << text;
  }
  EXPECT_EQ(queue.last_call().launches, 3 + 2 * zeros.size());
}

// Small tiles and little shared memory, so that buckets are crowded, and the most bins need two splits.
class BucketedScatter : public Scatter {
protected:
  const configured small{"block_size=64,items_per_thread=4,cache_bytes=9000,split_bins=1"};
  BucketedScatter() { options = small; }
};

TEST_F(BucketedScatter, SumsFloatsExactly) {
  check_sums(WF_F32, WF_I32);
  EXPECT_EQ(queue.last_call().launches, 8);
}
TEST_F(BucketedScatter, SumsDoublesExactly) { check_sums(WF_F64, WF_U64); }

TEST_F(BucketedScatter, TakesTheOtherOperators) {
  check_operator(WF_F32, WF_MIN);
  check_operator(WF_I64, WF_PRODUCT);
}

TEST_F(BucketedScatter, KeepsTheBitsOfABinThatGetsNothing) { check_special_values(); }

TEST_F(Scatter, TakesTheOtherOperators) {
  check_operator(WF_F32, WF_MIN);
  check_operator(WF_I64, WF_MAX);
  check_operator(WF_I64, WF_PRODUCT);
  check_operator(WF_I16, WF_AND);
}

using FullScatter = Scatter;

TEST_F(FullScatter, TakesEveryOperatorOnEveryType) {
  for (wf_type type = WF_I8; type <= WF_BF16; ++type)
    for (wf_op op = is_float(type) ? WF_MIN : WF_SUM; op <= (is_float(type) ? WF_MAX : WF_XOR); ++op)
      check_operator(type, op);
}

TEST_F(FullScatter, SumsShortFloatsExactly) {
  check_sums(WF_F16, WF_I64);
  check_sums(WF_BF16, WF_U64);
}

// Past 2^22 bins, these are split too.
TEST_F(Scatter, CountsWithoutItems) {
  for (const size_t bins : {size_t{100}, capped(5000000)}) {
    const std::vector<uint64_t> indices = draw_indices(20000, bins, 2);
    std::vector<uint64_t> counts(bins, 3);
    for (const uint64_t index : indices)
      ++counts[index];
    const uint64_t init = 3;
    options.init = &init;
    const items got = scatter(WF_SUM, items(WF_U64, 0), indices, items(WF_U64, bins));
    EXPECT_EQ(std::memcmp(got.bytes.data(), counts.data(), got.bytes.size()), 0) << bins;
  }
  const float half = 0.5;
  options.init = &half;
  EXPECT_TRUE(same_bits(scatter(WF_SUM, items(WF_F32, 0), {2, 0, 2}, items(WF_F32, 3)),
                        items_of(WF_F32, {1.5, 0.5, 2.5})));
}

TEST_F(Scatter, KeepsTheBitsOfABinThatGetsNothing) { check_special_values(); }

TEST_F(Scatter, MovesRows) {
  options.width = 3;
  for (const size_t rows : {4, 200000}) {
    const std::vector<uint64_t> indices = draw_indices(5000, rows, 0);
    const items in = wild_items(WF_F64, 3 * indices.size(), random(), 1), zeros(WF_F64, 3 * rows);
    std::vector<uint64_t> bins(in.size());
    for (size_t i = 0; i < bins.size(); ++i)
      bins[i] = indices[i / 3] * 3 + i % 3;
    EXPECT_TRUE(same_bits(scatter(WF_SUM, in, indices, zeros, WF_I64), exact_sums(in, bins, zeros))) << rows;
  }
}

TEST_F(Scatter, TakesADeviceCount) {
  const device_memory count(queue, std::vector<uint64_t>{2});
  options.device_n = count.data<uint64_t>();
  for (const size_t bins : {2, 200000}) {
    const items got =
        scatter(WF_SUM, items_of(WF_F64, {1, 2, 4, 8}), {1, 1, 1, 9999999}, items(WF_F64, bins));
    EXPECT_EQ(got[1], 3);
  }
}

TEST_F(Scatter, ReportsABadIndexAndGoesOnWorking) {
  const device_memory in(queue, std::vector<double>{1, 2, 4}), out(queue, 200000 * sizeof(double));
  const auto run = [&](const std::vector<int32_t> &indices, size_t bins) {
    const device_memory list(queue, indices);
    require(wf_scatter_reduce(queue, WF_F64, WF_SUM, WF_I32, list.data(), in.data(), 3, out.data(), bins,
                              nullptr));
    return wf_queue_wait(queue);
  };
  EXPECT_TRUE(refused(run({0, 0, 0}, 0), WF_ERROR_ARGUMENT, "bad value 0"));
  for (const int bins : {2, 200000}) {
    EXPECT_TRUE(
        refused(run({0, -1, 1}, bins), WF_ERROR_ARGUMENT, "wf_scatter_reduce was given the bad value -1"));
    EXPECT_TRUE(refused(run({bins, 0, 1}, bins), WF_ERROR_ARGUMENT, "bad value " + std::to_string(bins)));
    require(run({1, 0, 1}, bins));
    EXPECT_EQ(out.read<double>()[1], 5);
  }
}

TEST_F(Scatter, StaysWithinItsScratch) {
  const size_t n = 100000, bins = 3000000;
  scatter(WF_SUM, items(WF_F64, n), draw_indices(n, bins, 0), items(WF_F64, bins));
  EXPECT_LE(queue.last_call().scratch_bytes, (64 << 20) + 3 * (12 * n + 8 * bins));
}

TEST_F(Scatter, RefusesWhatItCannotDo) {
  const std::vector<float> before{7, 7};
  const device_memory in(queue, before), list(queue, std::vector<int32_t>{0, 1}), out(queue, before);
  const auto refuses = [&](wf_op op, wf_type index_type, const char *cause) {
    return refused(
        wf_scatter_reduce(queue, WF_F32, op, index_type, list.data(), in.data(), 2, out.data(), 2, &options),
        WF_ERROR_ARGUMENT, cause);
  };
  wf_op created = 0;
  require(wf_op_create(WF_F32, "[](float a, float b) { return a + b; }", before.data(), &created));
  EXPECT_TRUE(refuses(WF_PRODUCT, WF_I32, "a product of floats"));
  EXPECT_TRUE(refuses(created, WF_I32, "created operator"));
  EXPECT_TRUE(refuses(WF_SUBTRACT, WF_I32, "not associative"));
  EXPECT_TRUE(refuses(WF_SUM, WF_I16, "index_type"));
  options.accumulate = 2;
  EXPECT_TRUE(refuses(WF_SUM, WF_I32, "options.accumulate is 2"));
  options.accumulate = 1;
  EXPECT_TRUE(refused(wf_reduce(queue, WF_F32, WF_EXACT_SUM, in.data(), out.data(), 2, &options),
                      WF_ERROR_ARGUMENT, "options.accumulate does not apply"));
  options.init = before.data();
  EXPECT_TRUE(refuses(WF_SUM, WF_I32, "options.init must be NULL"));
  EXPECT_EQ(out.read<float>(), before);
}

using ParallelScatter = Scatter;

// Item i emits values[i] to bins[i], and again to each of the next i % 3 bins.
TEST_F(ParallelScatter, SumsWhatIsEmittedExactly) {
  for (const size_t count : {3, 30000}) {
    const items values = wild_items(WF_F32, 6000, random(), 2);
    const std::vector<uint64_t> first_bins = draw_indices(values.size(), count - 2, 1);
    std::vector<exact> emitted;
    std::vector<uint64_t> bins;
    for (size_t i = 0; i < values.size(); ++i)
      for (size_t next = 0; next <= i % 3; ++next) {
        emitted.push_back(values[i]);
        bins.push_back(first_bins[i] + next);
      }
    const items starts = wild_items(WF_F32, count, random(), 1);
    const device_memory source(queue, values.bytes), list(queue, first_bins), out(queue, starts.bytes);
    const auto *value_array = source.data<float>();
    const auto *bin_array = list.data<uint64_t>();
    const function body(
        "[](wf::item it, wf::emitter<float> emit, const float *values, const uint64_t *bins) {"
        "  const size_t i = it.global_linear_id();"
        "  for (size_t next = 0; next <= i % 3; ++next) emit(bins[i] + next, values[i]); }",
        value_array, bin_array);
    configured several_launches("size_limit=4096,slab_bins=16384");
    several_launches.accumulate = 1;
    require(wf_parallel_scatter(queue, range({10, 20, 30}), body, WF_F32, WF_SUM, out.data(), count,
                                several_launches));
    EXPECT_TRUE(same_bits(items_in(out, WF_F32), exact_sums(items_of(WF_F32, emitted), bins, starts)))
        << count;
  }
}

// More than a block's cache could hold.
TEST_F(ParallelScatter, TakesAnyNumberOfValuesFromOneItem) {
  const uint32_t times = capped(on_cpu() ? 3 << 23 : 1 << 15);
  const size_t n = on_cpu() ? 1 : 1024;
  const device_memory out(queue, sizeof(float));
  const function body("[](wf::item, auto emit, uint32_t times) { while (times--) emit(0, 0x1.fffffep6F); }",
                      times);
  require(wf_parallel_scatter(queue, range({n}), body, WF_F32, WF_SUM, out.data(), 1, nullptr));
  big_sum sum;
  sum.add(0x1.fffffep6F, n * times);
  EXPECT_EQ(out.read<uint32_t>()[0], sum.rounded(WF_F32));
}

TEST_F(ParallelScatter, FindsMinimaAndReportsABadBin) {
  const device_memory out(queue, 3 * sizeof(int64_t));
  const auto run = [&](int shift, size_t n) {
    const function body("[](wf::item it, wf::emitter<int64_t> emit, int shift) {"
                        "  emit(int(it.global_id(0) % 2) + shift, 5 - int64_t(it.global_id(0))); }",
                        shift);
    require(wf_parallel_scatter(queue, range({n}), body, WF_I64, WF_MIN, out.data(), 3, nullptr));
    return wf_queue_wait(queue);
  };
  EXPECT_TRUE(refused(run(-1, 10), WF_ERROR_ARGUMENT, "wf_parallel_scatter was given the bad value -1"));
  require(run(0, 10));
  EXPECT_EQ(out.read<int64_t>(), (std::vector<int64_t>{-3, -4, INT64_MAX}));
  require(run(0, 0));
  EXPECT_EQ(out.read<int64_t>(), std::vector<int64_t>(3, INT64_MAX));
}

TEST_F(ParallelScatter, RefusesWhatItCannotDo) {
  const device_memory out(queue, sizeof(float));
  const function body("[](wf::item, wf::emitter<double> emit) { emit(0, 1); }");
  const auto run = [&](const wf_range *over, const wf_function *with) {
    return wf_parallel_scatter(queue, over, with, WF_F32, WF_SUM, out.data(), 1, nullptr);
  };
  EXPECT_TRUE(refused(run(range({4}, {}, {2}), body), WF_ERROR_ARGUMENT, "`local` sizes"));
  EXPECT_TRUE(refused(run(nullptr, body), WF_ERROR_ARGUMENT, "`range` is NULL"));
  EXPECT_TRUE(refused(run(range({4}), nullptr), WF_ERROR_ARGUMENT, "`body` is NULL"));
  EXPECT_TRUE(refused(run(range({4}), body), WF_ERROR_ARGUMENT, "must have the call's type"));
  const function fraction("[](wf::item, wf::emitter<int> emit) { emit(0, 0.75f); }");
  EXPECT_TRUE(
      refused(wf_parallel_scatter(queue, range({4}), fraction, WF_I32, WF_SUM, out.data(), 1, nullptr),
              WF_ERROR_ARGUMENT, "does not convert"));
}

using FullParallelScatter = Scatter;

TEST_F(FullParallelScatter, RunsItsBodyAgainForEachSlab) {
  const size_t bins = capped(2500000);
  const device_memory out(queue, bins * sizeof(double));
  const function body(
      "[](wf::item it, wf::emitter<double> emit) { emit(it.global_id(0) / 2, it.global_id(0)); }");
  require(wf_parallel_scatter(queue, range({2 * bins}), body, WF_F64, WF_SUM, out.data(), bins, nullptr));
  const std::vector<double> sums = out.read<double>();
  for (size_t bin = 0; bin < bins; ++bin)
    ASSERT_EQ(sums[bin], 4 * bin + 1);
}

} // namespace
