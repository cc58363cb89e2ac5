// Exact sums and scatters over the ranks give what all their items give on one device.
#include "../support/exact_sums.hpp"
#include "../support/user_code.hpp"
#include "ranks.hpp"

namespace {

int collectives = 0;

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own
extern "C" int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
  ++collectives;
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

extern "C" int MPI_Exscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  ++collectives;
  return PMPI_Exscan(in, out, count, type, op, comm);
}

extern "C" int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  ++collectives;
  return PMPI_Bcast(buffer, count, type, root, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace {

class SharedBins : public device_test {
protected:
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)}; // the same on every rank
  wf_options options = sized<wf_options>();
  size_t first = 0, n = 0;

  // Rank 1 gets nothing.
  void share_out(size_t whole) {
    const auto start_of = [&](int rank) {
      return rank == rank_count() ? whole : whole * (rank == 1 ? 2 : rank) / rank_count();
    };
    first = start_of(own_rank());
    n = start_of(own_rank() + 1) - first;
  }

  items scatter(wf_op op, const items &in, const std::vector<uint64_t> &indices, const items &before) {
    share_out(in.size());
    const device_memory source(queue, in.bytes),
        list(queue, std::vector<uint32_t>(indices.begin(), indices.end()));
    const device_memory out(queue, own_rank() == 0 ? before.bytes
                                                   : std::vector<unsigned char>(before.bytes.size(), 0x45));
    require(wf_mpi_scatter_reduce(MPI_COMM_WORLD, queue, in.type, op, WF_U32, list.data<uint32_t>() + first,
                                  n > 0 ? source.data() + first * in.width : nullptr, n, out.data(),
                                  before.size(), &options));
    return items_in(out, in.type);
  }
};

TEST_F(SharedBins, AnExactSumTakesTwoCollectives) {
  for (int round = 0; round < 20; ++round) {
    items in = wild_items(round % 2 ? WF_F32 : WF_F64, random.below(300), random(), random.below(9));
    if (round >= 17 && in.size() > 0)
      in.set(random.below(in.size()), round == 17 ? not_a_number : -infinity);
    const items init = wild_items(in.type, 1, random());
    options.init = init.bytes.data();
    share_out(in.size());
    const device_memory source(queue, in.bytes), out(queue, in.width);
    collectives = 0;
    require(wf_mpi_reduce(MPI_COMM_WORLD, queue, in.type, WF_EXACT_SUM, source.data() + first * in.width,
                          out.data(), n, &options));
    EXPECT_EQ(collectives, 2);
    EXPECT_TRUE(same_bits(items_in(out, in.type), exact_sums(in, std::vector<uint64_t>(in.size()), init)))
        << round;
  }
}

TEST_F(SharedBins, AnExactSumOfIntegerColumnsWraps) {
  const device_memory in(queue, std::vector<uint32_t>{1, UINT32_MAX, 2, 0}), out(queue, 2 * sizeof(uint32_t));
  options.width = 2;
  require(wf_mpi_reduce(MPI_COMM_WORLD, queue, WF_U32, WF_EXACT_SUM, in.data(), out.data(), 2, &options));
  const uint32_t ranks = rank_count();
  EXPECT_EQ(out.read<uint32_t>(), (std::vector<uint32_t>{3 * ranks, -ranks}));
}

TEST_F(SharedBins, ScattersAccumulateOntoTheFirstRanksBins) {
  options.accumulate = 1;
  for (const size_t bins : {7, 70000}) {
    const items in = wild_items(WF_F64, 3000, random(), bins == 7 ? 8 : 0);
    items starts = wild_items(WF_F64, bins, random(), 0);
    std::vector<uint64_t> indices(in.size());
    for (uint64_t &index : indices)
      index = random.below(bins - 1);
    starts.set(bins - 1, -0.0);
    EXPECT_TRUE(same_bits(scatter(WF_SUM, in, indices, starts), exact_sums(in, indices, starts))) << bins;
  }
}

TEST_F(SharedBins, MinimaStartFromTheFirstRanksInit) {
  const int64_t init = 4 - own_rank();
  options.init = &init;
  const items got =
      scatter(WF_MIN, items_of(WF_I64, {-5, 9, 2, INT64_MIN, 3, 7}), {0, 1, 0, 2, 2, 1}, items(WF_I64, 4));
  EXPECT_TRUE(same_bits(got, items_of(WF_I64, {-5, 4, INT64_MIN, 4})));
}

// Each rank's word is nearly full.
TEST_F(SharedBins, EmittedItemsDoNotOverflowBetweenRanks) {
  const size_t items_a_rank = capped(1 << 23);
  const function body("[](wf::item, wf::emitter<float> emit) { emit(0, 0x1.fffffep6F); }");
  const device_memory out(queue, sizeof(float));
  require(wf_mpi_parallel_scatter_f(MPI_Comm_c2f(MPI_COMM_WORLD), queue, range({items_a_rank}), body, WF_F32,
                                    WF_SUM, out.data(), 1, nullptr));
  big_sum sum;
  sum.add(0x1.fffffep6F, items_a_rank * rank_count());
  EXPECT_EQ(out.read<uint32_t>()[0], sum.rounded(WF_F32));
}

TEST_F(SharedBins, OneRanksMistakeStopsThemAll) {
  if (rank_count() < 2)
    GTEST_SKIP() << "it needs two ranks";
  const bool errs = own_rank() == 1;
  const device_memory in(queue, std::vector<float>{1}), list(queue, std::vector<int32_t>{1, -1}),
      out(queue, std::vector<float>{7, 7, 7});
  const auto run = [&](size_t bins, size_t skipped) {
    return wf_mpi_scatter_reduce_f(MPI_Comm_c2f(MPI_COMM_WORLD), queue, WF_F32, WF_SUM, WF_I32,
                                   list.data<int32_t>() + skipped, in.data(), 1, out.data(), bins, nullptr);
  };
  EXPECT_TRUE(refused(run(2 + errs, 0), WF_ERROR_ARGUMENT, "the ranks differ in `bins`"));
  EXPECT_TRUE(refused(run(2, errs), WF_ERROR_ARGUMENT, "bad value -1"));
  EXPECT_TRUE(refused(wf_mpi_reduce(MPI_COMM_WORLD, queue, WF_F32, errs ? WF_SUM : WF_EXACT_SUM, in.data(),
                                    out.data(), 1, nullptr),
                      WF_ERROR_ARGUMENT, "the ranks differ in `op`"));
  EXPECT_EQ(out.read<float>(), (std::vector<float>{7, 7, 7}));
  require(run(2, 0));
  EXPECT_EQ(out.read<float>(), (std::vector<float>{0, static_cast<float>(rank_count()), 7}));
}

} // namespace
