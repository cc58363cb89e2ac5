// An array cut anywhere gives the bits that it gives on one device.
#include "../support/cut_call.hpp"
#include "../support/guarded.hpp"
#include "../support/reference.hpp"
#include "../support/user_code.hpp"
#include "ranks.hpp"
#include <cfenv>

namespace {

// Where each share starts, and the last ends. Some shares are empty, and some start at a round number.
std::vector<size_t> draw_cuts(size_t n, int shares, random_bits &random) {
  std::vector<size_t> cuts{0, n};
  while (cuts.size() <= static_cast<size_t>(shares)) {
    const size_t anywhere = random.below(n + 1);
    cuts.push_back(
        random.pick({anywhere, anywhere, anywhere / 2048 * 2048, cuts[random.below(cuts.size())]}));
  }
  std::sort(cuts.begin(), cuts.end());
  return cuts;
}

// The others then find the kernels in the cache, and the test takes a fraction of the time.
template <class Call> void compile_on_one_rank(configured &options, Call call) {
  options.prepare_only = 1;
  if (own_rank() == 0)
    require(call(MPI_COMM_SELF));
  options.prepare_only = 0;
  MPI_Barrier(MPI_COMM_WORLD);
}

void check(wf_queue *queue, MPI_Comm comm, const call &row, const items &values,
           const std::vector<size_t> &cuts) {
  const wf_type type = row.result_type();
  const items init = random_items(type, row.op, row.has_init, ~row.seed);
  const items right = expected(row, values, init);
  const size_t first = cuts[own_rank(comm)], n = cuts[own_rank(comm) + 1] - first;
  const size_t outputs = row.which == reduce ? 1 : n;
  const guarded_array in(queue, slice(values, first, n), row.in_offset);
  const guarded_array apart(queue, guarded_array::blank(type, outputs), row.out_offset);
  const guarded_array total(queue, guarded_array::blank(type, 1));
  const guarded_array &out = row.in_place && n > 0 ? in : apart;
  configured options(row.config);
  options.out_type = row.out_type;
  options.init = row.has_init ? init.bytes.data() : nullptr;
  options.total = row.total && own_rank(comm) != 1 ? total.data() : nullptr;
  const auto run_on = [&](MPI_Comm ranks) {
    return spread(row.which)(ranks, queue, row.type, row.op, n ? in.data() : nullptr,
                             outputs ? out.data() : nullptr, n, options);
  };
  compile_on_one_rank(options, run_on);
  require(run_on(comm));
  SCOPED_TRACE(testing::Message() << row << ", cut at " << testing::PrintToString(cuts) << ", rank "
                                  << own_rank(comm));
  EXPECT_TRUE(
      same_bits(slice(out.read(), 0, outputs), slice(right, row.which == reduce ? 0 : first, outputs)));
  if (options.total) {
    EXPECT_TRUE(same_bits(total.read(), slice(right, row.n, 1)));
  }
}

class Spread : public device_rows<call> {};

TEST_P(Spread, HasTheBitsOfOneDevice) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (int round = 0; round < 10; ++round) {
    call row = GetParam();
    const int group = round % 2 ? rank_count() : 1 + round / 2;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, own_rank() / group, -own_rank(), &comm);
    if (row.which == inclusive_scan && random.below(2))
      row.which = exclusive_scan;
    row.n = capped(random.below(random.pick({3, 70, 9000, on_cpu() ? 40000 : 3000000})));
    row.seed = random();
    row.in_offset = random.below(2);
    row.out_offset = random.below(2);
    row.in_place = !row.out_type && random.below(2);
    row.has_init = combines(row.which) && random.below(2);
    row.total = row.which <= exclusive_scan && random.below(2) ? call::total_apart : call::no_total;
    random_bits cutter{random()};
    check(queue, comm, row, random_items(row.type, row.op, row.n, row.seed),
          draw_cuts(row.n, rank_count(comm), cutter));
    MPI_Comm_free(&comm);
  }
}

const call rows[] = {
    {inclusive_scan, WF_F32, WF_SUM},
    {inclusive_scan, WF_F64, WF_SUM},
    {inclusive_scan, WF_I64, WF_SUM},
    {inclusive_scan, WF_F32, WF_SUM, 0, shape(32, 2, "size_limit=1000,pipeline_depth=2,prefetch=on")},
    {inclusive_scan, WF_BF16, WF_SUM},
    {inclusive_scan, WF_I8, WF_MIN},
    {inclusive_scan, WF_U8, WF_SUM, 0, "", WF_I64},
    {reduce, WF_F32, WF_SUM},
    {reduce, WF_F64, WF_SUM, 0, "use_vendor=1"},
    {reduce, WF_F32, WF_PRODUCT},
    {reduce, WF_F16, WF_MAX},
    {reduce, WF_F64, WF_MIN},
    {reduce, WF_U32, WF_MAX},
    {reduce, WF_I64, WF_MAX},
    {reduce, WF_I32, WF_PRODUCT},
    {reduce, WF_U16, WF_XOR},
    {reduce, WF_U64, WF_AND},
    {reduce, WF_I32, WF_OR},
    {left_difference, WF_F32, WF_SUBTRACT},
    {left_difference, WF_I8, WF_SUBTRACT},
    {left_difference, WF_F64, WF_SUBTRACT, 0, shape(7, 3), WF_F16},
};
INSTANTIATE_TEST_SUITE_P(Calls, Spread, testing::ValuesIn(rows), row_name());

class SpreadColumns : public device_rows<cut_call> {};

// Each rank's array has a row more than options.device_n lets it take.
TEST_P(SpreadColumns, HaveTheBitsOfEachAlone) {
  const cut_call &row = GetParam();
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (const size_t all : {size_t{0}, size_t{3}, size_t{70}, capped(20000) / row.width + 5}) {
    const items values = random_items(row.type, row.op, (all + 1) * row.width, random());
    const std::vector<size_t> cuts = draw_cuts(all, rank_count(), random);
    const size_t first = cuts[own_rank()], n = cuts[own_rank() + 1] - first,
                 outputs = row.which == reduce ? 1 : n;
    const guarded_array in(queue, slice(values, first * row.width, (n + 1) * row.width)),
        out(queue, guarded_array::blank(row.type, (n + 1) * row.width)),
        total(queue, guarded_array::blank(row.type, row.width));
    const device_memory limit(queue, std::vector<uint64_t>{n}), calls(queue, std::vector<unsigned>{0});
    const std::string text = counting_store(row.type);
    void *to = out.data(), *counter = calls.data();
    const function store(text.c_str(), to, counter);
    configured options;
    options.width = row.width;
    options.device_n = limit.data<uint64_t>();
    options.total = row.which <= exclusive_scan ? total.data() : nullptr;
    options.store = row.stores ? static_cast<const wf_function *>(store) : nullptr;
    const auto run_on = [&](MPI_Comm ranks) {
      return spread(row.which)(ranks, queue, row.type, row.op, in.data(), row.stores ? nullptr : to, n + 1,
                               options);
    };
    compile_on_one_rank(options, run_on);
    require(run_on(MPI_COMM_WORLD));

    call alone{row.which, row.type, row.op, all};
    alone.total = options.total ? call::total_apart : call::no_total;
    const items got = out.read(), totals = total.read();
    for (size_t place = 0; place < row.width; ++place) {
      const items right = expected(alone, column_of(values, row.width, place, 0, all), items(row.type, 0));
      EXPECT_TRUE(same_bits(column_of(got, row.width, place, 0, outputs),
                            slice(right, row.which == reduce ? 0 : first, outputs)));
      EXPECT_TRUE(!options.total || totals.bits(place) == right.bits(all));
    }
    EXPECT_EQ(calls.read<unsigned>()[0], row.stores ? outputs * row.width : 0);
  }
}

const cut_call column_rows[] = {
    {reduce, uncut, WF_F64, WF_SUM, "", 2, true},
    {reduce, uncut, WF_F32, WF_SUM, "", 3000},
    {exclusive_scan, uncut, WF_F32, WF_SUM, "", 5},
    {inclusive_scan, uncut, WF_I64, WF_SUM, "", 1, true},
    {left_difference, uncut, WF_F32, WF_SUBTRACT, "", 7},
    {left_difference, uncut, WF_I32, WF_SUBTRACT, "", 1, true},
};
INSTANTIATE_TEST_SUITE_P(Calls, SpreadColumns, testing::ValuesIn(column_rows), row_name());

using OneItemEach = device_test;

std::vector<size_t> one_item_each() {
  std::vector<size_t> cuts;
  for (int rank = 0; rank <= rank_count(); ++rank)
    cuts.push_back(rank);
  return cuts;
}

TEST_F(OneItemEach, KeepsZerosAndNansAsTheDeviceDoes) {
  for (const exact odd : {-0.0L, not_a_number})
    for (size_t place = 0; place < static_cast<size_t>(rank_count()); ++place)
      for (const call &row : {call{reduce, WF_F64, WF_MIN}, call{reduce, WF_F16, WF_MAX}}) {
        items values = items_of(row.type, std::vector<exact>(rank_count(), row.op == WF_MIN ? 0 : -0.0L));
        values.set(place, row.op == WF_MIN ? odd : -odd);
        check(queue, MPI_COMM_WORLD, {row.which, row.type, row.op, values.size()}, values, one_item_each());
      }
}

TEST_F(OneItemEach, IgnoresTheProgramsRoundingMode) {
  const device_memory memory(queue, std::vector<float>{own_rank() == 0 ? 1 : 0x1p-30F});
  std::fesetround(FE_UPWARD);
  const wf_status status =
      wf_mpi_reduce(MPI_COMM_WORLD, queue, WF_F32, WF_SUM, memory.data(), memory.data(), 1, nullptr);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(status, WF_OK);
  EXPECT_EQ(memory.read<float>()[0], 1);
}

struct affine {
  float m, c, items;
};

using UsersCode = device_test;

TEST_F(UsersCode, CallsAScansMapOnceForEachItem) {
  const size_t n = capped(5000) + own_rank();
  const device_memory calls(queue, std::vector<int32_t>(n)), out(queue, n * sizeof(int64_t));
  int32_t *counts = calls.data<int32_t>();
  const function map("[](int, uint64_t i, int *calls) { return ++calls[i]; }", counts);
  EXPECT_EQ(wf_mpi_inclusive_scan(MPI_COMM_WORLD, queue, WF_I32, WF_SUM, nullptr, out.data(), n,
                                  WF_OPTIONS(.map = map, .out_type = WF_I64)),
            WF_OK)
      << wf_last_error();
  EXPECT_TRUE(calls.read<int32_t>() == std::vector<int32_t>(n, 1));
  const int64_t rank = own_rank();
  EXPECT_EQ(out.read<int64_t>().back(),
            (rank + 1) * static_cast<int64_t>(capped(5000)) + rank * (rank + 1) / 2);
}

TEST_F(UsersCode, KeepsTheOrderOfAnOperatorThatDoesNotCommute) {
  wf_type type = 0;
  wf_op compose = 0;
  if (own_rank() == 1) // so that the ranks number their types differently
    require(wf_type_create("other", "struct other { int i; };", 4, &type));
  const affine identity{1, 0, 0};
  require(wf_type_create("affine", "struct affine { float m, c, items; };", sizeof(affine), &type));
  require(wf_op_create(
      type, "[](affine a, affine b) { return affine{a.m * b.m, a.c * b.m + b.c, a.items + b.items}; }",
      &identity, &compose));
  const auto on_host = [](affine a, affine b) {
    return affine{a.m * b.m, a.c * b.m + b.c, a.items + b.items};
  };
  random_bits random{3};
  for (const size_t whole : {size_t{0}, size_t{2}, capped(9001), capped(30000)}) {
    const std::vector<size_t> cuts = draw_cuts(whole, rank_count(), random);
    const size_t first = cuts[own_rank()], n = cuts[own_rank() + 1] - first;
    std::vector<affine> values;
    for (size_t i = 0; i < whole; ++i)
      values.push_back({1 - float(i % 7) / 4096, float(i) / 3, 1});
    const std::vector<affine> right = running_totals(values, identity, on_host);
    const function map("[](affine, uint64_t i, size_t first) {"
                       "  return affine{1 - float((first + i) % 7) / 4096, float(first + i) / 3, 1}; }",
                       first);
    const device_memory out(queue, (n + 1) * sizeof(affine));
    configured options;
    options.map = map;
    options.total = out.data<affine>() + n;
    const auto run_on = [&](MPI_Comm ranks) {
      return wf_mpi_exclusive_scan(ranks, queue, type, compose, nullptr, out.data(), n, options);
    };
    compile_on_one_rank(options, run_on);
    require(run_on(MPI_COMM_WORLD));
    std::vector<affine> own(right.data() + first, right.data() + first + n);
    own.push_back(right.back());
    EXPECT_EQ(std::memcmp(out.read().data(), own.data(), own.size() * sizeof(affine)), 0) << whole;
  }
}

} // namespace
