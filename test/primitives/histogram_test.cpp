#include "support/exact_sums.hpp"
#include "support/user_code.hpp"
#include <algorithm>
#include <cmath>

namespace {

using counts = std::vector<uint64_t>;

wf_bins even_bins(size_t count, double low, double high) {
  return {sizeof(wf_bins), count, low, high, nullptr};
}

// As numpy.linspace computes them.
std::vector<double> edges_of(const wf_bins &bins) {
  const double width = bins.high - bins.low, count = static_cast<double>(bins.count), step = width / count;
  std::vector<double> edges(bins.count + 1, bins.high);
  for (size_t b = 0; b < bins.count; ++b)
    edges[b] =
        (step != 0 ? static_cast<double>(b) * step : static_cast<double>(b) / count * width) + bins.low;
  return edges;
}

uint64_t bin_among(const std::vector<double> &edges, double x) {
  if (!(x >= edges.front() && x <= edges.back()))
    return UINT64_MAX;
  return std::upper_bound(edges.begin(), edges.end() - 1, x) - edges.begin() - 1;
}

class Histogram : public device_test {
protected:
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  wf_options options = sized<wf_options>();

  counts count(const items &in, const wf_bins &bins) {
    const device_memory source(queue, in.bytes), out(queue, counts(bins.count, 9));
    require(
        wf_histogram(queue, in.type, WF_U64, source.data(), nullptr, in.size(), &bins, out.data(), &options));
    return out.read<uint64_t>();
  }
};

TEST_F(Histogram, PlacesItemsAsNumPyDoes) {
  EXPECT_EQ(count(items_of(WF_F64, {0, 0.1, 0.2, 0.3, 0.6, 0.7, 1}), even_bins(10, 0, 1)),
            (counts{1, 1, 2, 0, 0, 1, 1, 0, 0, 1}));
  EXPECT_EQ(count(items_of(WF_I8, {-128, -1, 0, 127}), even_bins(2, -128, 128)), (counts{2, 2}));
  EXPECT_EQ(count(items_of(WF_F32, {-0x1p-149, not_a_number, infinity, -infinity, 1 + 0x1p-23, -0.0}),
                  even_bins(2, 0, 1)),
            (counts{1, 0}));
  EXPECT_EQ(count(items(WF_F32, 0), even_bins(2, 0, 1)), (counts{0, 0}));
}

// Some of these bins are narrower than a double's last place, and some too many for a block's cache.
TEST_F(Histogram, PlacesItemsOnAndBesideEveryEdge) {
  for (const wf_bins &bins :
       {even_bins(1, -3, 7), even_bins(1000, -0.3, 0.7), even_bins(30001, 1e-3, 1e9),
        even_bins(977, 1e9, 1e9 + 0.02), even_bins(100, 1, 1 + 1e-14), even_bins(7, 0, 0x3p-1074),
        even_bins(5, -8e307, 8e307), even_bins(64, -1e-300, 1e-300)}) {
    const std::vector<double> edges = edges_of(bins);
    std::vector<exact> values;
    counts right(bins.count);
    for (const double edge : edges)
      for (const double x : {std::nextafter(edge, -HUGE_VAL), edge, std::nextafter(edge, HUGE_VAL)}) {
        values.push_back(x);
        if (bin_among(edges, x) < bins.count)
          ++right[bin_among(edges, x)];
      }
    EXPECT_EQ(count(items_of(WF_F64, values), bins), right) << bins.count << " bins";
  }
}

TEST_F(Histogram, TakesEdgesAndReportsOnesThatFall) {
  const device_memory edges(queue, std::vector<double>{1, 2, 2, 3});
  const wf_bins bins{sizeof bins, 3, 0, 0, edges.data<double>()};
  const items in = items_of(WF_F64, {1, 2, 2, 3, 0, 4, not_a_number});
  EXPECT_EQ(count(in, bins), (counts{1, 0, 3}));
  edges.write(std::vector<double>{1, 2, 1.5, 3});
  const device_memory source(queue, in.bytes), out(queue, 3 * sizeof(uint64_t));
  require(wf_histogram(queue, WF_F64, WF_U64, source.data(), nullptr, in.size(), &bins, out.data(), nullptr));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "bad value 2"));
}

TEST_F(Histogram, SumsWeightsExactly) {
  options.accumulate = 1;
  for (const wf_bins &bins : {even_bins(20, 0.1, 0.9), even_bins(200000, 0.1, 0.9)}) {
    const std::vector<double> edges = edges_of(bins);
    const items weights = wild_items(WF_F64, 20000, random(), 1),
                starts = wild_items(WF_F64, bins.count, random(), 0);
    std::vector<float> values(weights.size());
    std::vector<uint64_t> places(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<float>(random.fraction());
      places[i] = bin_among(edges, values[i]);
    }
    const device_memory in(queue, values), by(queue, weights.bytes), out(queue, starts.bytes);
    require(wf_histogram(queue, WF_F32, WF_F64, in.data(), by.data(), values.size(), &bins, out.data(),
                         &options));
    EXPECT_TRUE(same_bits(items_in(out, WF_F64), exact_sums(weights, places, starts))) << bins.count;
  }
}

TEST_F(Histogram, BinsWhatAMapGives) {
  const int factor = 2;
  const function map("[](float x, uint64_t i, int factor) { return factor * x + i; }", factor);
  options.map = map;
  EXPECT_EQ(count(items_of(WF_F32, {1, 0.5, 0.5, 9}), even_bins(4, 0, 4)), (counts{0, 0, 2, 1}));
}

using FullHistogram = Histogram;

TEST_F(FullHistogram, CountsMoreThanTwoToThe32ItemsInOneBin) {
  const size_t n = capped((size_t{1} << 32) + 5);
  const function map("[](uint8_t, uint64_t i) { return i > 0; }");
  options.map = map;
  const wf_bins bins = even_bins(2, 0, 2);
  const device_memory out(queue, 2 * sizeof(uint64_t));
  require(wf_histogram(queue, WF_U8, WF_U64, nullptr, nullptr, n, &bins, out.data(), &options));
  EXPECT_EQ(out.read<uint64_t>(), (counts{1, n - 1}));
}

TEST_F(Histogram, RefusesBinsThatAreNone) {
  const device_memory in(queue, std::vector<float>{1}), out(queue, counts{7});
  const auto run = [&](const wf_bins &bins) {
    return wf_histogram(queue, WF_F32, WF_U64, in.data(), nullptr, 1, &bins, out.data(), nullptr);
  };
  for (const wf_bins &bins : {even_bins(1, 1, 1), even_bins(1, 2, 1), even_bins(1, 0, HUGE_VAL),
                              even_bins(1, NAN, 1), even_bins(1, -1e308, 1e308)})
    EXPECT_TRUE(refused(run(bins), WF_ERROR_ARGUMENT, "`low` must be below `high`"));
  EXPECT_TRUE(refused(run(even_bins(0, 0, 1)), WF_ERROR_ARGUMENT, "bins.count is 0"));
  EXPECT_EQ(out.read<uint64_t>(), counts{7});
}

} // namespace
