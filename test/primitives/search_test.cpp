// The bounds and wf_arg_reduce.
#include "support/cut_call.hpp"
#include "support/guarded.hpp"
#include "support/user_code.hpp"
#include <cmath>

namespace {

using places = std::vector<uint64_t>;

bool comes_before(exact a, exact b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

struct search {
  items sorted, needles;
  bool is_upper = false, has_needles = true;
  wf_type index_type = WF_I32;
  std::string config{};
  size_t taken = SIZE_MAX; // as options.device_n says

  places run(wf_queue *queue) const {
    const guarded_array among(queue, sorted, sorted.size() % 2), wanted(queue, needles),
        out(queue, guarded_array::blank(index_type, needles.size()));
    const device_memory limit(queue, places{taken});
    configured options(config);
    options.device_n = taken < SIZE_MAX ? limit.data<uint64_t>() : nullptr;
    require((is_upper ? wf_upper_bound : wf_lower_bound)(queue, sorted.type, index_type, among.data(),
                                                         sorted.size(), has_needles ? wanted.data() : nullptr,
                                                         out.data(), needles.size(), options));
    const items got = out.read();
    places all(got.size());
    for (size_t i = 0; i < all.size(); ++i)
      all[i] = got.bits(i);
    return all;
  }

  places expected() const {
    std::vector<exact> among(std::min(taken, sorted.size()));
    for (size_t i = 0; i < among.size(); ++i)
      among[i] = sorted[i];
    places all(needles.size());
    for (size_t i = 0; i < all.size(); ++i) {
      const exact needle = has_needles ? needles[i] : static_cast<exact>(i);
      all[i] = (is_upper ? std::upper_bound(among.begin(), among.end(), needle, comes_before)
                         : std::lower_bound(among.begin(), among.end(), needle, comes_before)) -
               among.begin();
    }
    return all;
  }
};

using Bounds = device_test;

TEST_F(Bounds, HaveKnownAnswers) {
  search floats{items_of(WF_F32, {-infinity, -0.0L, 0, 1, 1, not_a_number}),
                items_of(WF_F32, {0, 1, infinity, not_a_number})};
  EXPECT_EQ(floats.run(queue), (places{1, 3, 5, 5}));
  floats.is_upper = true;
  EXPECT_EQ(floats.run(queue), (places{3, 5, 5, 6}));
  EXPECT_EQ((search{items_of(WF_I32, {0, 0, 2, 2, 2, 5}), items(WF_I32, 7), false, false}.run(queue)),
            (places{0, 2, 2, 5, 5, 5, 6}));
  EXPECT_EQ((search{items(WF_F64, 0), items(WF_F64, 3)}.run(queue)), (places{0, 0, 0}));
  const items large = items_of(WF_U64, {0x1p53L, 0x1p53L + 1, 0x1p64L - 1}),
              ends = items_of(WF_I64, {-0x1p63L, -1, 0x1p63L - 1});
  EXPECT_EQ((search{large, large, true}.run(queue)), (places{1, 2, 3}));
  EXPECT_EQ((search{ends, ends}.run(queue)), (places{0, 1, 2}));
}

TEST_F(Bounds, OfUnsortedItemsLieWithinThem) {
  search call{random_items(WF_I32, WF_SUM, 50000, 1), items(WF_I32, 20000)};
  for (const bool rises : {true, false}) {
    for (size_t i = 0; i < call.needles.size(); ++i)
      call.needles.set(i, rises ? static_cast<exact>(i) : call.sorted[i]);
    const places got = call.run(queue);
    EXPECT_LE(*std::max_element(got.begin(), got.end()), call.sorted.size());
  }
}

TEST_F(Bounds, GoByMilestonesAmongManyItems) {
  constexpr size_t n = (1 << 17) + 6;
  if (capped(n) < n)
    GTEST_SKIP() << "milestones need 2^17 needles";
  random_bits random{1};
  for (const size_t taken : {n, size_t{1} << 17, size_t{70001}, size_t{20}}) {
    const wf_type type = taken % 2 ? WF_U64 : WF_I32;
    search call{items(type, n), items(type, n), taken == n, true, WF_U32, "", taken};
    places right(n);
    for (size_t i = 0; i < n; ++i) {
      call.sorted.set_bits(i, 3 * i);
      call.needles.set_bits(i, i < 100 ? 3 * taken + 10 - i % 60 : random.below(3 * taken + 99));
      right[i] = std::min((call.needles.bits(i) + 2 + call.is_upper) / 3, taken);
    }
    EXPECT_TRUE(call.run(queue) == right) << taken;
    EXPECT_EQ(queue.last_call().launches, 2U);
  }
}

TEST_F(Bounds, TakeCreatedTypesAMapAndAStore) {
  struct cell {
    int row, column, colour;
  };
  wf_type type = 0;
  require(wf_type_create("ordered_cell",
                         "struct ordered_cell { int row, column, colour; };\n"
                         "__device__ bool operator<(ordered_cell a, ordered_cell b) { return a.row < b.row "
                         "|| (a.row == b.row && a.column < b.column); }",
                         sizeof(cell), &type));
  const device_memory sorted(queue, std::vector<cell>{{0, 0, 9}, {0, 2, 8}, {1, 1, 7}, {1, 2, 6}, {2, 0, 5}}),
      out(queue, 3 * sizeof(int));
  int *to = out.data<int>();
  const function diagonal("[](ordered_cell, uint64_t i) { return ordered_cell{int(i), int(i), 0}; }"),
      from_one("[](int place, uint64_t i, int *to) { to[i] = place + 1; }", to);
  configured options;
  options.map = diagonal;
  options.store = from_one;
  require(wf_lower_bound(queue, type, WF_I32, sorted.data(), 5, nullptr, nullptr, 3, options));
  EXPECT_EQ(out.read<int>(), (std::vector<int>{1, 3, 6}));
}

TEST_F(Bounds, RefuseBadCalls) {
  const device_memory memory(queue, 256);
  auto *words = memory.data<uint64_t>();
  EXPECT_TRUE(refused(wf_lower_bound(queue, WF_F32, WF_I32, words, 2, nullptr, words + 1, 2, nullptr),
                      WF_ERROR_ARGUMENT, "`needles` is NULL"));
  EXPECT_TRUE(refused(wf_lower_bound(queue, WF_I32, WF_F32, words, 2, nullptr, words + 1, 2, nullptr),
                      WF_ERROR_ARGUMENT, "index_type is f32"));
  EXPECT_TRUE(
      refused(wf_lower_bound(queue, WF_U8, WF_I32, words, size_t{1} << 31, nullptr, words, 2, nullptr),
              WF_ERROR_ARGUMENT, "i32 does not hold"));
  EXPECT_TRUE(refused(wf_upper_bound(queue, WF_I32, WF_I32, words, 4, nullptr, words + 1, 2, nullptr),
                      WF_ERROR_ARGUMENT, "overlap"));
}

struct searched : named {
  wf_type type;
  std::string config;
};
using BoundsOf = device_rows<searched>;

TEST_P(BoundsOf, AreThoseOfTheStandardLibrary) {
  const searched &row = GetParam();
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  enum { scattered, rising, nearly_rising, indices };
  for (const size_t n : {size_t{0}, size_t{1}, size_t{255}, size_t{4096}, capped(30011)}) {
    for (const int kind : {scattered, rising, nearly_rising, indices}) {
      const size_t m = capped(random.pick({1, 700, 9001}));
      const uint64_t spread = wf_type_size(row.type) == 1 ? 200 : random.pick({50, 10000});
      const auto drawn = [&](size_t count, bool sorts) {
        std::vector<exact> values(count);
        for (exact &value : values)
          value =
              static_cast<exact>(random.below(spread)) - (is_float(row.type) || is_signed(row.type) ? 80 : 0);
        if (sorts)
          std::sort(values.begin(), values.end());
        return items_of(row.type, values);
      };
      search call{drawn(n, true),
                  drawn(m, kind != scattered),
                  random.below(2) == 0,
                  kind != indices || is_float(row.type),
                  row.config.empty() ? random.pick({WF_I32, WF_U64}) : WF_I32,
                  row.config,
                  random.below(3) ? SIZE_MAX : random.below(n + 2)};
      for (size_t i = 0; kind == nearly_rising && i < 9; ++i)
        call.needles.set(random.below(m), call.needles[random.below(m)]);
      EXPECT_TRUE(call.run(queue) == call.expected()) << m << " needles of kind " << kind << " among " << n;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Items, BoundsOf,
    testing::Values(searched{{"i32"}, WF_I32, ""}, searched{{"u64"}, WF_U64, ""},
                    searched{{"f32"}, WF_F32, ""},
                    searched{{"bytes_in_small_tiles"}, WF_I8, shape(64, 2, "size_limit=500,prefetch=on")}),
    row_name{});
INSTANTIATE_TEST_SUITE_P(FullItems, BoundsOf,
                         testing::Values(searched{{"halves"}, WF_F16, shape(32, 16)},
                                         searched{{"one_a_tile"}, WF_F64, shape(1, 1)}),
                         row_name{});

struct extremes {
  items values;
  places indices;
};

extremes find_extremes(wf_queue *queue, const cut_call &row, const items &in) {
  const size_t count = row.edges.size() - 1;
  const guarded_array source(queue, in, 1), out(queue, guarded_array::blank(in.type, count * row.width));
  const device_memory offsets(queue, row.edges), indices(queue, count * row.width * sizeof(uint64_t)),
      limit(queue, places{row.device_n.value_or(0)});
  const wf_segments segments{sizeof segments, count, row.cut == by_offsets ? offsets.data() : nullptr, WF_U32,
                             0};
  configured options(row.config);
  options.width = row.width;
  options.device_n = row.device_n ? limit.data<uint64_t>() : nullptr;
  require(wf_arg_reduce(queue, in.type, row.op, source.data(), out.data(), indices.data<uint64_t>(), row.n,
                        row.cut == uncut ? nullptr : &segments, options));
  return {out.read(), indices.read<uint64_t>()};
}

struct extreme : named {
  wf_op op;
  wf_type type;
  std::vector<exact> in;
  exact value;
  uint64_t index;
};
using ArgReduce = device_rows<extreme>;

TEST_P(ArgReduce, HasItsKnownAnswer) {
  const extreme &known = GetParam();
  for (const cutting cut : {uncut, into_rows}) {
    const cut_call row{reduce, cut, known.type, known.op, "", 1, false, {0, 0}, known.in.size()};
    const extremes got = find_extremes(queue, row, items_of(known.type, known.in));
    EXPECT_TRUE(same_bits(got.values, items_of(known.type, {known.value})));
    EXPECT_EQ(got.indices, places{known.index});
  }
}

INSTANTIATE_TEST_SUITE_P(
    Of, ArgReduce,
    testing::Values(extreme{{"nans"}, WF_MAX, WF_F32, {1, not_a_number, 9, not_a_number}, not_a_number, 1},
                    extreme{{"nans_below"}, WF_MIN, WF_F64, {1, -infinity, not_a_number}, not_a_number, 2},
                    extreme{{"zeros"}, WF_MAX, WF_F32, {-0.0L, 0}, -0.0L, 0},
                    extreme{{"zeros_below"}, WF_MIN, WF_F32, {0, -0.0L}, 0, 0},
                    extreme{{"infinities"}, WF_MAX, WF_F64, {-infinity, -infinity}, -infinity, 0},
                    extreme{{"the_largest"}, WF_MIN, WF_I32, {INT32_MAX, INT32_MAX}, INT32_MAX, 0},
                    extreme{{"no_floats"}, WF_MIN, WF_F32, {}, infinity, WF_NO_INDEX},
                    extreme{{"no_integers"}, WF_MAX, WF_I64, {}, INT64_MIN, WF_NO_INDEX}),
    row_name{});

using Extremes = device_rows<cut_call>;

TEST_P(Extremes, AreTheFirstThatAPlainLoopFinds) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  const size_t most = capped(on_cpu() ? 20000 : 500000) / GetParam().width;
  for (const size_t longest : {size_t{3}, size_t{300}, most / 2}) {
    cut_call row = GetParam().drawn(most - random.below(9), longest, random);
    row.op = random.pick({WF_MIN, WF_MAX});
    items in(row.type, row.n * row.width);
    for (size_t i = 0; i < in.size(); ++i)
      in.set(i, static_cast<exact>(random.below(2 * longest)) - static_cast<exact>(longest));
    const extremes got = find_extremes(queue, row, in);
    for (size_t i = 0; i < got.indices.size(); ++i) {
      const size_t start = row.edges[i / row.width];
      const items column =
          column_of(in, row.width, i % row.width, start, row.edges[i / row.width + 1] - start);
      uint64_t best = WF_NO_INDEX;
      for (size_t place = 0; place < column.size(); ++place)
        if (place == 0 || (row.op == WF_MIN ? column[place] < column[best] : column[place] > column[best]))
          best = place;
      ASSERT_EQ(got.indices[i], best) << row;
      ASSERT_TRUE(best == WF_NO_INDEX || got.values[i] == column[best]) << row;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Extremes,
                         testing::Values(cut_call{reduce, uncut, WF_F32, WF_MAX},
                                         cut_call{reduce, uncut, WF_I64, WF_MAX},
                                         cut_call{reduce, uncut, WF_U32, WF_MAX, "", 5},
                                         cut_call{reduce, into_rows, WF_F64, WF_MAX},
                                         cut_call{reduce, by_offsets, WF_I32, WF_MAX},
                                         cut_call{reduce, by_offsets, WF_F32, WF_MAX, "", 40}),
                         row_name{});
INSTANTIATE_TEST_SUITE_P(FullEach, Extremes,
                         testing::Values(cut_call{reduce, uncut, WF_I8, WF_MAX, shape(64, 16)},
                                         cut_call{reduce, by_offsets, WF_BF16, WF_MAX, shape(64, 4), 2}),
                         row_name{});

using ArgReduceOptions = device_test;

TEST_F(ArgReduceOptions, MapConvertAndStore) {
  const device_memory in(queue, std::vector<int>{3, -7, 7, 1}), out(queue, sizeof(double)),
      index(queue, sizeof(uint64_t));
  double *to = out.data<double>();
  const function square("[](int x, uint64_t) { return -x * x; }"),
      root("[](double y, uint64_t i, double *to) { to[i] = sqrt(-y); }", to);
  configured options;
  options.map = square;
  options.store = root;
  options.out_type = WF_F64;
  require(
      wf_arg_reduce(queue, WF_I32, WF_MIN, in.data(), nullptr, index.data<uint64_t>(), 4, nullptr, options));
  EXPECT_EQ(out.read<double>()[0], 7);
  EXPECT_EQ(index.read<uint64_t>()[0], 1U);
  EXPECT_TRUE(
      refused(wf_arg_reduce(queue, WF_I32, WF_SUM, in.data(), out.data(), nullptr, 4, nullptr, nullptr),
              WF_ERROR_ARGUMENT, "WF_MIN or WF_MAX"));
}

using FullPastTwoToThe32 = device_test;

TEST_F(FullPastTwoToThe32, PlacesKeepAllTheirBits) {
  constexpr uint64_t n = (uint64_t{1} << 32) + 5;
  if (on_cpu() || capped(n) < n || device_info().memory_bytes < 2 * n)
    GTEST_SKIP() << "it needs a GPU with 9 GB";
  const device_memory bytes(queue, n), found(queue, 4 * sizeof(uint64_t));
  auto *words = found.data<uint64_t>();
  const uint8_t one = 1;
  require(wf_fill(queue, WF_U8, &one, bytes.data(), n, nullptr));
  require(wf_runs(queue, WF_U8, WF_U64, bytes.data(), nullptr, nullptr, nullptr, n, words, nullptr));
  bytes.write(std::vector<uint8_t>{2, 2}, n - 2);
  configured options;
  options.capacity = 1;
  require(wf_runs(queue, WF_U8, WF_U64, bytes.data(), nullptr, nullptr, words + 1, n, words, options));
  require(wf_arg_reduce(queue, WF_U8, WF_MAX, bytes.data(), nullptr, words + 2, n, nullptr, nullptr));
  require(wf_upper_bound(queue, WF_U8, WF_U64, bytes.data(), n, bytes.data(), words + 3, 1, nullptr));
  EXPECT_EQ(found.read<uint64_t>(), (places{2, n - 2, n - 2, n - 2}));
}

} // namespace
