// Whatever is wrong on one rank, all get one error, none writes, and the next call works.
#include "../support/user_code.hpp"
#include "ranks.hpp"

namespace {

// A good call, until a row spoils it on one rank.
struct arguments {
  entry which;
  wf_queue *queue;
  int32_t *memory;
  wf_type type = WF_I32;
  wf_op op = WF_SUM;
  size_t n = 100;
  wf_config config = sized<wf_config>();
  wf_options options = sized<wf_options>();
};

struct fault : named {
  void (*spoil)(arguments &);
  wf_status status;
  const char *cause;
  entry which = inclusive_scan;
};

using OneRank = device_rows<fault>;

TEST_P(OneRank, StopsThemAll) {
  if (rank_count() < 3)
    GTEST_SKIP() << "it needs three ranks";
  const std::vector<int32_t> ones(100, 1);
  const device_memory memory(queue, ones);
  arguments it{GetParam().which, queue, memory.data<int32_t>()};
  it.op = usual_op(it.which);
  it.options.config = &it.config;
  if (own_rank() == 2)
    GetParam().spoil(it);
  EXPECT_TRUE(refused(
      spread(it.which)(MPI_COMM_WORLD, it.queue, it.type, it.op, it.memory, it.memory, it.n, &it.options),
      GetParam().status, GetParam().cause));
  std::string message = wf_last_error();
  message.resize(5000);
  std::string first_ranks = message;
  MPI_Bcast(first_ranks.data(), 5000, MPI_CHAR, 0, MPI_COMM_WORLD);
  EXPECT_TRUE(message == first_ranks);
  EXPECT_TRUE(memory.read<int32_t>() == ones);

  require(wf_mpi_reduce_f(MPI_Comm_c2f(MPI_COMM_WORLD), queue, WF_I32, WF_SUM, memory.data(), memory.data(),
                          100, nullptr));
  EXPECT_EQ(memory.read<int32_t>()[0], 100 * rank_count());
}

const int32_t seven = 7;
const wf_function doubles = {"[](int x, uint64_t) { return 2 * x; }", nullptr, 0};
const wf_function broken = {"[](int x, uint64_t) { return y; }", nullptr, 0};

// clang-format off
const fault faults[] = {
  {{"null queue"}, [](arguments &it) { it.queue = nullptr; }, WF_ERROR_ARGUMENT, "rank 2: wf_mpi_inclusive_scan: `queue` is NULL"},
  {{"null array"}, [](arguments &it) { it.memory = nullptr; }, WF_ERROR_ARGUMENT, "`in` is NULL", left_difference},
  {{"bad config"}, [](arguments &it) { it.config.block_size = 3; }, WF_ERROR_CONFIG, "power of two", reduce},
  {{"map that does not compile"}, [](arguments &it) { it.options.map = &broken; }, WF_ERROR_COMPILE, "rank 2"},
  {{"another call"}, [](arguments &it) { it.which = exclusive_scan; }, WF_ERROR_ARGUMENT, "differ in which"},
  {{"another primitive"}, [](arguments &it) { it.which = reduce, it.op = WF_SUM; }, WF_ERROR_ARGUMENT, "differ in which", left_difference},
  {{"another type"}, [](arguments &it) { it.type = WF_F32; }, WF_ERROR_ARGUMENT, "differ in `type`"},
  {{"another out_type"}, [](arguments &it) { it.options.out_type = WF_U32; }, WF_ERROR_ARGUMENT, "differ in options.out_type"},
  {{"another operator"}, [](arguments &it) { it.op = WF_OR; }, WF_ERROR_ARGUMENT, "differ in `op`", reduce},
  {{"another init"}, [](arguments &it) { it.options.init = &seven; }, WF_ERROR_ARGUMENT, "options.init"},
  {{"a name"}, [](arguments &it) { it.options.name = "mass", it.op = -1; }, WF_ERROR_ARGUMENT, "wf_mpi_inclusive_scan: mass: "},
  {{"a map"}, [](arguments &it) { it.options.map = &doubles; }, WF_ERROR_ARGUMENT, "options.map", reduce},
  {{"prepare_only"}, [](arguments &it) { it.options.prepare_only = 1; }, WF_ERROR_ARGUMENT, "options.prepare_only"},
};
// clang-format on
INSTANTIATE_TEST_SUITE_P(Faults, OneRank, testing::ValuesIn(faults), row_name());

using Fault = device_test;

TEST_F(Fault, OfOperatorsThatDifferIsRefusedOnAllRanks) {
  if (rank_count() < 2)
    GTEST_SKIP() << "it needs two ranks";
  const device_memory memory(queue, std::vector<int32_t>(100, 1));
  const auto differ = [&](const std::string &lambda, int32_t identity) {
    wf_op op = 0;
    require(wf_op_create(WF_I32, lambda.c_str(), &identity, &op));
    return refused(
        wf_mpi_reduce(MPI_COMM_WORLD, queue, WF_I32, op, memory.data(), memory.data(), 100, nullptr),
        WF_ERROR_ARGUMENT, "the ranks differ in `op`");
  };
  const bool is_odd_one = own_rank() == 1;
  EXPECT_TRUE(differ("[](int a, int b) { return a | b; }", is_odd_one));
  EXPECT_TRUE(
      differ(is_odd_one ? "[](int a, int b) { return a ^ b; }" : "[](int a, int b) { return a | b; }", 0));
  wf_type helper = 0;
  require(wf_type_create(
      "shift", is_odd_one ? "struct shift { int by = 1; };" : "struct shift { int by = 0; };", 4, &helper));
  EXPECT_TRUE(differ("[](int a, int b) { return a | b << shift().by; }", 0));
  require(wf_header_add("by.h", is_odd_one ? "#define BY 1" : "#define BY 0"));
  EXPECT_TRUE(differ("#include <by.h>\n[](int a, int b) { return a | b << BY; }", 0));
}

TEST_F(Fault, IsNoneWhereRanksWriteOneOperatorOnTwoLines) {
  const device_memory memory(queue, std::vector<int32_t>{1 << own_rank()});
  const char *const here = WF_CODE([](int a, int b) { return a | b; });
  const char *const there = WF_CODE([](int a, int b) { return a | b; });
  const int32_t zero = 0;
  wf_op op = 0;
  require(wf_op_create(WF_I32, own_rank() % 2 ? here : there, &zero, &op));
  require(wf_mpi_reduce(MPI_COMM_WORLD, queue, WF_I32, op, memory.data(), memory.data(), 1, nullptr));
  EXPECT_EQ(memory.read<int32_t>()[0], (1 << rank_count()) - 1);
}

TEST_F(Fault, ThatShowsWhileTheShareIsReadStopsAllBeforeAnyWrites) {
  const std::vector<int32_t> ones(100, 1);
  const device_memory memory(queue, ones);
  if (own_rank() == rank_count() - 1)
    require(wf_parallel_for(queue, range({100}), function("[](wf::item it) { it.barrier(); }"), nullptr));
  EXPECT_TRUE(refused(wf_mpi_inclusive_scan(MPI_COMM_WORLD, queue, WF_I32, WF_SUM, memory.data(),
                                            memory.data(), 100, nullptr),
                      WF_ERROR_DEVICE, "nd-range"));
  EXPECT_TRUE(memory.read<int32_t>() == ones);
}

using Communicator = device_test;

TEST_F(Communicator, MustBeOneGroup) {
  const auto reduce_on = [&](MPI_Comm comm) {
    return wf_mpi_reduce(comm, queue, WF_I32, WF_SUM, nullptr, nullptr, 0, nullptr);
  };
  EXPECT_TRUE(refused(reduce_on(MPI_COMM_NULL), WF_ERROR_ARGUMENT, "MPI_COMM_NULL"));
  if (rank_count() < 2)
    GTEST_SKIP() << "an intercommunicator needs two ranks";
  MPI_Comm half = MPI_COMM_NULL, both = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank() % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - own_rank() % 2, 0, &both);
  EXPECT_TRUE(refused(reduce_on(both), WF_ERROR_ARGUMENT, "intercommunicator"));
  MPI_Comm_free(&both);
  MPI_Comm_free(&half);
}

} // namespace
