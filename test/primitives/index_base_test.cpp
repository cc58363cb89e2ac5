// options.index_base, on each kernel that reads or writes indices. The other tests hold the calls to their
// references from 0, so these compare a call from 1 with the same call from 0.
#include "support/call.hpp"
#include "support/user_code.hpp"
#include <algorithm>
#include <functional>

namespace {

using IndexBase = device_test;
using ints = std::vector<int32_t>;
using longs = std::vector<int64_t>;

struct counting_from : configured {
  explicit counting_from(uint32_t base, const std::string &text = "") : configured(text) {
    index_base = base;
  }
};

ints drawn(size_t n, size_t below) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1) + n};
  ints values(n);
  for (int32_t &value : values)
    value = static_cast<int32_t>(random.below(below));
  return values;
}

ints rising(ints values) {
  std::sort(values.begin(), values.end());
  return values;
}

// -1 is WF_NO_INDEX, and marks what a call leaves alone.
template <class T> std::vector<T> from_one(std::vector<T> indices) {
  for (T &index : indices)
    index += index != -1;
  return indices;
}

// `call` takes the options and the array of `count` indices that it writes.
template <class T, class Call>
testing::AssertionResult writes_from_one(wf_queue *queue, size_t count, Call call, const char *config = "") {
  std::vector<T> written[2];
  for (const uint32_t base : {0, 1}) {
    const device_memory out(queue, std::vector<T>(count, -1));
    require(call(counting_from(base, config), out.data<uint64_t>()));
    written[base] = out.read<T>();
  }
  if (written[0] == written[1])
    return testing::AssertionFailure() << "the base changed nothing";
  return written[1] == from_one(written[0]) ? testing::AssertionSuccess()
                                            : testing::AssertionFailure() << "not 1 more than from 0";
}

TEST_F(IndexBase, SortsAndMergesGivePlacesFromOne) {
  for (const size_t n : {size_t{5}, capped(40000)}) {
    const device_memory keys(queue, drawn(n, 1000)), same(queue, ints(n, 7)),
        sorted(queue, rising(drawn(n, 99)));
    for (const device_memory *in : {&keys, &same}) {
      for (const char *config : {"", "use_vendor=1"})
        EXPECT_TRUE(writes_from_one<int32_t>(
            queue, n,
            [&](const wf_options *options, void *out) {
              return wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, in->data(), nullptr, nullptr, out, n,
                                   options);
            },
            config))
            << n << " " << config;
    }
    EXPECT_TRUE(writes_from_one<int64_t>(queue, 2 * n, [&](const wf_options *options, void *out) {
      return wf_merge(queue, WF_I32, WF_I64, WF_ASCENDING, sorted.data(), nullptr, n, sorted.data(), nullptr,
                      n, nullptr, out, options);
    })) << n;
  }
}

TEST_F(IndexBase, GivenValuesAreNotIndices) {
  const device_memory keys(queue, ints{3, 1, 2}), values(queue, ints{30, 10, 20});
  require(wf_sort_pairs(queue, WF_I32, WF_I32, WF_ASCENDING, keys.data(), keys.data(), values.data(),
                        values.data(), 3, counting_from(1)));
  EXPECT_EQ(values.read<int32_t>(), (ints{10, 20, 30}));
}

TEST_F(IndexBase, PlacesInSegmentsCountFromOneAndNoIndexStays) {
  const auto n = static_cast<int32_t>(capped(40000));
  const ints starts{0, 0, 3, 5, 100, n / 20, n}; // for a lane, a wave, a block and a sweep
  const device_memory in(queue, drawn(n, 1000)), offsets(queue, starts);
  const wf_segments cut{sizeof cut, starts.size() - 1, offsets.data(), WF_I32, 0};
  EXPECT_TRUE(writes_from_one<int64_t>(queue, n, [&](const wf_options *options, void *out) {
    return wf_segmented_sort(queue, WF_I32, WF_I64, WF_DESCENDING, in.data(), nullptr, nullptr, out, n, &cut,
                             options);
  }));
  for (const wf_segments *segments : {&cut, static_cast<const wf_segments *>(nullptr)}) {
    EXPECT_TRUE(writes_from_one<int64_t>(queue, 4 * cut.count, [&](const wf_options *options, uint64_t *out) {
      return wf_top_k(queue, WF_I32, WF_DESCENDING, in.data(), nullptr, out, n, 4, segments, options);
    }));
    EXPECT_TRUE(writes_from_one<int64_t>(queue, cut.count, [&](const wf_options *options, uint64_t *out) {
      return wf_arg_reduce(queue, WF_I32, WF_MAX, in.data(), nullptr, out, n, segments, options);
    }));
  }
}

TEST_F(IndexBase, SelectionsAndRunsGiveIndicesFromOne) {
  const size_t n = capped(40000);
  const ints keys = drawn(n, 2);
  const device_memory in(queue, keys), flags(queue, std::vector<uint8_t>(keys.begin(), keys.end())),
      count(queue, 8), other(queue, 4 * n);
  EXPECT_TRUE(writes_from_one<int32_t>(queue, n, [&](const wf_options *options, void *out) {
    return wf_select(queue, WF_I32, nullptr, flags.data(), out, n, count.data<uint64_t>(), options);
  }));
  EXPECT_TRUE(writes_from_one<int32_t>(queue, n, [&](const wf_options *options, void *rest) {
    return wf_partition(queue, WF_I32, nullptr, flags.data(), other.data(), rest, n, count.data<uint64_t>(),
                        options);
  }));
  std::vector<ints> lengths;
  EXPECT_TRUE(writes_from_one<int32_t>(queue, n + 1, [&](const wf_options *options, void *out) {
    const wf_status status = wf_runs(queue, WF_I32, WF_I32, in.data(), nullptr, out, other.data(), n,
                                     count.data<uint64_t>(), options);
    lengths.push_back(other.read<int32_t>());
    return status;
  }));
  EXPECT_EQ(lengths[0], lengths[1]);
}

TEST_F(IndexBase, BoundsCountFromOneAndSoDoNeedlesThatAreIndices) {
  const size_t n = capped(40000), cells = 3000;
  const ints sorted = rising(drawn(n, cells));
  const device_memory in(queue, sorted), needles(queue, drawn(cells, cells)),
      cells_from_one(queue, from_one(sorted));
  for (const auto bound : {wf_lower_bound, wf_upper_bound}) {
    EXPECT_TRUE(writes_from_one<int32_t>(queue, cells, [&](const wf_options *options, void *out) {
      return bound(queue, WF_I32, WF_I32, in.data(), n, needles.data(), out, cells, options);
    }));
    EXPECT_TRUE(writes_from_one<int32_t>(queue, cells + 1, [&](const wf_options *options, void *out) {
      return bound(queue, WF_I32, WF_I32, (options->index_base ? cells_from_one : in).data(), n, nullptr, out,
                   cells + 1, options);
    }));
  }
}

TEST_F(IndexBase, ANeedlePastItsTypeIsAboveAllItems) {
  const device_memory sorted(queue, std::vector<uint8_t>{254, 255}), out(queue, ints(257));
  require(wf_lower_bound(queue, WF_U8, WF_I32, sorted.data(), 2, nullptr, out.data(), 257, counting_from(1)));
  const ints found = out.read<int32_t>();
  EXPECT_EQ(ints(found.end() - 4, found.end()), (ints{1, 2, 3, 3})); // for 254 to 257
}

TEST_F(IndexBase, ScattersReadIndicesFromOne) {
  const size_t n = capped(20000), bins = 5000;
  const ints to = drawn(n, bins), wide = from_one(to);
  const device_memory narrow_indices(queue, wide), wide_indices(queue, longs(wide.begin(), wide.end()));
  for (const char *config : {"", "slab_bins=1024", "split_bins=1"}) {
    for (const size_t width : {1, 2}) {
      ints right(bins * width);
      for (size_t i = 0; i < n * width; ++i)
        ++right[to[i / width] * width + i % width];
      counting_from options(1, config);
      options.width = width;
      for (const wf_type type : {WF_I32, WF_I64}) {
        const device_memory out(queue, ints(right.size(), -1));
        require(wf_scatter_reduce(queue, WF_I32, WF_SUM, type,
                                  (type == WF_I32 ? narrow_indices : wide_indices).data(), nullptr, n,
                                  out.data(), bins, options));
        EXPECT_EQ(out.read<int32_t>(), right) << config << ", width " << width << ", " << wf_type_name(type);
      }
    }
  }
}

TEST_F(IndexBase, TheFirstAndLastIndexAreTakenAndTheirNeighboursReported) {
  const device_memory in(queue, ints{10, 20, 30}), out(queue, ints(3)), indices(queue, ints(3));
  const wf_column column{in.data(), out.data(), sizeof(int32_t)};
  const int32_t *list = indices.data<int32_t>();
  const function body(
      "[](wf::item it, wf::emitter<int> emit, const int *to) { emit(to[it.global_id(0)], 1); }", list);
  const counting_from options(1);
  const std::pair<std::function<wf_status()>, ints> calls[] = {
      {[&] { return wf_gather(queue, WF_I32, list, 3, &column, 1, 3, options); }, {30, 10, 30}},
      {[&] { return wf_gather(queue, WF_U32, list, 3, &column, 1, 3, options); }, {30, 10, 30}},
      {[&] {
         return wf_scatter_reduce(queue, WF_I32, WF_SUM, WF_I32, list, nullptr, 3, out.data(), 3, options);
       },
       {1, 0, 2}},
      {[&] {
         return wf_scatter_reduce(queue, WF_I32, WF_SUM, WF_U32, list, nullptr, 3, out.data(), 3, options);
       },
       {1, 0, 2}},
      {[&] { return wf_parallel_scatter(queue, range({3}), body, WF_I32, WF_SUM, out.data(), 3, options); },
       {1, 0, 2}},
  };
  for (const auto &[call, right] : calls) {
    indices.write(ints{3, 1, 3});
    require(call());
    EXPECT_EQ(out.read<int32_t>(), right);
    for (const int32_t bad : {0, 4}) {
      indices.write(ints{3, bad, 1});
      require(call());
      EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "bad value " + std::to_string(bad) + ":"));
      EXPECT_TRUE(contains(wf_last_error(), "from 1 to"));
    }
  }
}

TEST_F(IndexBase, IsRefusedWhereItIsWrongOrTheLastIndexDoesNotFit) {
  const device_memory memory(queue, 1024);
  unsigned char *bytes = memory.data();
  auto *count = memory.data<uint64_t>();
  const counting_from one(1);
  const auto is_refused = [](wf_status status, const char *cause) {
    return refused(status, WF_ERROR_ARGUMENT, cause);
  };
  EXPECT_TRUE(is_refused(wf_select(queue, WF_U8, nullptr, bytes + 8, nullptr, 1, count, counting_from(2)),
                         "must be 0 or 1"));
  EXPECT_TRUE(
      is_refused(wf_reduce(queue, WF_U8, WF_SUM, bytes + 8, bytes, 1, one), "index_base does not apply"));
  EXPECT_TRUE(
      is_refused(wf_sort(queue, WF_U8, WF_ASCENDING, bytes, bytes, 1, one), "index_base does not apply"));
  EXPECT_TRUE(is_refused(wf_select(queue, WF_U8, nullptr, bytes + 8, bytes + 512, 256, count, one),
                         "indices up to 256"));
  const size_t most = INT32_MAX;
  EXPECT_TRUE(is_refused(wf_lower_bound(queue, WF_U8, WF_I32, bytes, most, nullptr, bytes, 1, one),
                         "n + 1 is 2147483648"));
  EXPECT_TRUE(is_refused(wf_runs(queue, WF_U8, WF_I32, bytes, nullptr, bytes, nullptr, most, count, one),
                         "n + 1 is 2147483648"));
  EXPECT_TRUE(is_refused(
      wf_sort_pairs(queue, WF_U8, WF_I32, WF_ASCENDING, bytes, nullptr, nullptr, bytes, most + 1, one),
      "places up to 2147483648"));
}

} // namespace
