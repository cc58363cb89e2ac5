// SYCL's twelve overloads of parallel_for, and ranges past every limit of a grid.
#include "support/user_code.hpp"
#include <numeric>

namespace {

enum way { functor, precompiled, from_source, with_state };
constexpr size_t fields = 9; // that each item records for each dimension

const std::string record = R"({
  uint64_t *own = out + it.global_linear_id() * 3 * 9;
  for (int d = 0; d < dimensions; ++d) {
    const uint64_t seen[9] = {it.global_id(d), it.global_range(d), it.offset(d), it.local_id(d), it.local_range(d),
                              it.group_id(d), it.group_range(d), it.local_linear_id(), it.group_linear_id()};
    for (int i = 0; i < 9; ++i) own[d * 9 + i] += seen[i] + 1;
  }
})";
const std::string lambda = "[](wf::item it, int dimensions, uint64_t *out) " + record;
const std::string source = "#include <wavefold/device.hpp>\n"
                           "__device__ void record(wf::item it, int dimensions, uint64_t *out) " +
                           record + R"(
WF_KERNEL(record)
struct state { int dimensions; uint64_t *out; };
__device__ void record_state(const wf::item &it, const state &captured) { record(it, captured.dimensions, captured.out); }
WF_KERNEL(record_state)
)";

struct overload {
  way how;
  range::sizes global, offset, local;
};

std::ostream &operator<<(std::ostream &out, const overload &row) {
  constexpr const char *ways[] = {"functor", "precompiled", "from source", "with state"};
  return out << ways[row.how] << (row.offset.empty() ? "" : " offset")
             << (row.local.empty() ? " range " : " nd range ") << row.global.size() << "d";
}

std::vector<uint64_t> expected_records(const range &given) {
  size_t n = 1;
  for (unsigned d = 0; d < given.dimensions; ++d)
    n *= given.global[d];
  std::vector<uint64_t> records(n * 3 * fields);
  for (size_t linear = 0; linear < n; ++linear) {
    size_t id[3];
    size_t local[3];
    size_t local_linear = 0;
    size_t group_linear = 0;
    for (size_t d = given.dimensions, rest = linear; d-- > 0; rest /= given.global[d])
      id[d] = rest % given.global[d];
    for (unsigned d = 0; d < given.dimensions; ++d) {
      local[d] = std::max<size_t>(given.local[d], 1);
      local_linear = local_linear * local[d] + id[d] % local[d];
      group_linear = group_linear * (given.global[d] / local[d]) + id[d] / local[d];
    }
    for (unsigned d = 0; d < given.dimensions; ++d) {
      const uint64_t seen[fields] = {id[d] + given.offset[d],    given.global[d], given.offset[d],
                                     id[d] % local[d],           local[d],        id[d] / local[d],
                                     given.global[d] / local[d], local_linear,    group_linear};
      for (size_t i = 0; i < fields; ++i)
        records[(linear * 3 + d) * fields + i] = seen[i] + 1;
    }
  }
  return records;
}

using Overload = device_rows<overload>;

TEST_P(Overload, VisitsEachItemOnceWithItsIds) {
  const overload &row = GetParam();
  const range given(row.global, row.offset, row.local);
  const std::vector<uint64_t> right = expected_records(given);
  const kernel_handle kernel =
      row.how == from_source
          ? compiled(queue, "record", source)
          : loaded(queue, row.how == with_state ? "record_state" : "record", image_of(source));
  std::vector<std::string> configs = {"", "size_limit=1"};
  if (row.local.empty())
    configs.insert(configs.end(),
                   {"block_size=7,items_per_thread=3", "block_size=1,items_per_thread=5,size_limit=5",
                    "block_size=8,items_per_thread=2,size_limit=50", "block_size=512,items_per_thread=1"});
  for (const std::string &config : configs) {
    const device_memory out(queue, std::vector<uint64_t>(right.size()));
    const struct {
      int dimensions;
      uint64_t *out;
    } state = {static_cast<int>(given.dimensions), out.data<uint64_t>()};
    const function values(lambda.c_str(), state.dimensions, state.out);
    if (row.how == functor)
      require(wf_parallel_for(queue, given, values, configured(config)));
    else if (row.how == with_state)
      require(launch(queue, given, kernel, function("", state), configured(config)));
    else
      require(launch(queue, given, kernel, values, configured(config)));
    EXPECT_TRUE(out.read<uint64_t>() == right) << config;
  }
}

std::vector<overload> overloads() {
  std::vector<overload> rows;
  for (const way how : {functor, precompiled, from_source, with_state}) {
    for (const overload &shape : {overload{how, {1001}, {size_t{1} << 40}, {77}},
                                  {how, {14, 15}, {10, 20}, {7, 5}},
                                  {how, {4, 9, 10}, {1, 2, 3}, {2, 3, 5}}}) {
      rows.push_back({how, shape.global, {}, {}});
      rows.push_back({how, shape.global, shape.offset, {}});
      rows.push_back({how, shape.global, {}, shape.local});
      rows.push_back(shape);
    }
  }
  return rows;
}
INSTANTIATE_TEST_SUITE_P(All, Overload, testing::ValuesIn(overloads()), row_name());

using ParallelFor = device_test;

TEST_F(ParallelFor, NoDimensionHasAGridsLimit) {
  const size_t large = capped(70001);
  for (const range::sizes &global : {range::sizes{large, 2, 1}, {1, large, 2}, {2, 1, large}}) {
    for (const range::sizes &local : {range::sizes{}, {1, 1, 1}}) {
      const device_memory visits(queue, std::vector<uint32_t>(2 * large));
      require(wf_parallel_for(
          queue, range(global, {}, local),
          function("[](wf::item it, uint32_t *visits) { ++visits[it.global_linear_id()]; }", visits.data()),
          nullptr));
      EXPECT_TRUE(visits.read<uint32_t>() == std::vector<uint32_t>(2 * large, 1));
    }
  }
}

TEST_F(ParallelFor, VisitsMoreThanTwoToThe32ItemsOnce) {
  const size_t n = (size_t{1} << 32) + 1; // 641 x 6700417
  if (capped(n) < n || device_info().memory_bytes < 2 * n)
    GTEST_SKIP() << "the size is capped, or the device has under 8 GiB";
  const device_memory visits(queue, n);
  const device_memory extremes(queue, 2);
  require(wf_parallel_for(
      queue, range({n}),
      function("[](wf::item it, uint8_t *visits) { visits[it.global_id(0)] = 7; }", visits.data()), nullptr));
  require(wf_parallel_for(
      queue, range({641, n / 641}),
      function("[](wf::item it, uint8_t *visits) { ++visits[it.global_linear_id()]; }", visits.data()),
      nullptr));
  require(wf_reduce(queue, WF_U8, WF_MIN, visits.data(), extremes.data(), n, nullptr));
  require(wf_reduce(queue, WF_U8, WF_MAX, visits.data(), extremes.data() + 1, n, nullptr));
  EXPECT_EQ(extremes.read(), (std::vector<unsigned char>{8, 8}));
}

TEST_F(ParallelFor, SizeLimitCutsLaunchesAndEmptyRangesHaveNone) {
  const device_memory count(queue, std::vector<uint32_t>{0});
  uint32_t *counter = count.data<uint32_t>();
  const function tally("[](wf::item, uint32_t *count) { atomicAdd(count, 1u); }", counter);
  require(wf_parallel_for(queue, range({1000}), tally,
                          configured("block_size=32,items_per_thread=2,size_limit=200")));
  EXPECT_EQ(queue.last_call().launches, 6);
  require(wf_parallel_for(queue, range({0}), tally, nullptr));
  EXPECT_EQ(queue.last_call().launches, 0);
  configured only_prepare;
  only_prepare.prepare_only = 1;
  require(wf_parallel_for(queue, range({1000}), tally, only_prepare));
  EXPECT_EQ(count.read<uint32_t>()[0], 1000);
}

TEST_F(ParallelFor, GroupsShareStaticAndDynamicMemoryAcrossABarrier) {
  const char *const mirror = R"([](auto it, int *data) {
    __shared__ int first[96];
    int *second = static_cast<int *>(it.shared_memory());
    const size_t i = it.local_id(0);
    first[i] = data[it.global_id(0)];
    it.barrier();
    second[i] = first[95 - i];
    __syncthreads();
    data[it.global_id(0)] = second[(i + 1) % 96];
  })";
  for (const unsigned schedule : {0, 1, 2}) {
    const test_queue hostile(64, schedule);
    std::vector<int> values(960);
    std::iota(values.begin(), values.end(), 0);
    const device_memory data(hostile, values);
    range groups({960}, {}, {96});
    groups.shared_bytes = 60000; // more than CUDA gives unasked
    require(wf_parallel_for(hostile, groups, function(mirror, data.data()), nullptr));
    for (int &value : values)
      value = value / 96 * 96 + 95 - (value + 1) % 96;
    EXPECT_EQ(data.read<int>(), values);
  }
}

TEST_F(ParallelFor, HasHipsAtomicsAndMaths) {
  const char *const mix = R"([](wf::item it, int *ints, float *sum, double *maths) {
    const int i = it.global_id(0);
    atomicAdd(ints, 2), atomicSub(ints + 1, 1), atomicMin(ints + 2, 5 - i), atomicMax(ints + 3, i);
    atomicOr(ints + 4, 1 << i % 8), atomicXor(ints + 5, i + 1), atomicAnd(ints + 6, ~(1 << i % 4));
    for (int seen = 0, old; (old = atomicCAS(ints + 7, seen, seen + 3)) != seen;) seen = old;
    atomicAdd(sum, 0.5f);
    if (i == 9) {
      const float2 pair = make_float2(i, 16);
      const double all[] = {sqrtf(pair.x), rsqrtf(pair.y), exp(log(double(i))), double(min(i, 4)), fmax(-1.0, sinpi(i + 0.5)),
                            double(__popc(i)), fma(2.0, i, 1.0), cospif(i), double(__float_as_int(0.0f * i))};
      for (int k = 0; k < 9; ++k) maths[k] = all[k];
    }
  })";
  const device_memory ints(queue, std::vector<int>{0, 0, 0, 0, 0, 0, 255, 0});
  const device_memory sum(queue, std::vector<float>{0});
  const device_memory maths(queue, 9 * sizeof(double));
  require(wf_parallel_for(queue, range({1000}), function(mix, ints.data(), sum.data(), maths.data()),
                          configured("block_size=32,items_per_thread=1")));
  EXPECT_EQ(ints.read<int>(), (std::vector<int>{2000, -1000, -994, 999, 255, 1000, 240, 3000}));
  EXPECT_EQ(sum.read<float>()[0], 500);
  const double right[] = {3, 0.25, 9, 4, -1, 2, 19, -1, 0};
  for (size_t k = 0; k < std::size(right); ++k)
    EXPECT_NEAR(maths.read<double>()[k], right[k], 1e-6) << k;
}

TEST_F(ParallelFor, HasHipsSpecialFunctions) {
  const char *const round_trips = R"([](wf::item, double x, double *out) {
    double sine, cosine;
    sincospi(x, &sine, &cosine);
    const double sides[] = {x, 2 * x, 2 * x};
    const float legs[] = {3, 4};
    const double ones[] = {erf(erfinv(x)) / x, erfinv(1e-30 * x) / (0.886226925452758e-30 * x), erfc(erfcinv(1e-200 * x)) / (1e-200 * x),
        normcdf(normcdfinv(x)) / x, erfcx(x) / (exp(x * x) * erfc(x)), erfcx(1e9 * x) * 1.772453850905516e9 * x,
        norm3d(x, 2 * x, 2 * x) / (3 * x), rnorm4d(x, x, x, x) * 2 * x, rhypot(3 * x, 4 * x) * 5 * x, sine * sine + cosine * cosine,
        cyl_bessel_i0(1.0) / 1.2660658777520084, cyl_bessel_i1(-1.0) / -0.565159103992485,
        norm(3, sides) / (3 * x), rnorm(3, sides) * 3 * x, round(normf(2, legs)) / 5, round(100 * rnormf(2, legs)) / 20};
    for (int k = 0; k < 16; ++k) out[k] = ones[k];
  })";
  const device_memory out(queue, 16 * sizeof(double));
  for (const double x : {0.001, 0.3, 0.9999}) {
    require(wf_parallel_for(queue, range({1}), function(round_trips, x, out.data()), nullptr));
    for (size_t k = 0; k < 16; ++k)
      EXPECT_NEAR(out.read<double>()[k], 1, 1e-11) << "function " << k << " at " << x;
  }
}

TEST_F(ParallelFor, NeverFusesAMultiplyAndAnAddUnasked) {
  const device_memory result(queue, sizeof(float));
  const std::string body = "(wf::item, float a, float c, float *out) { *out = a * a + c; }";
  const std::string lambda = "[]" + body;
  const float a = 1 + 0x1p-12F, c = -1 - 0x1p-11F, fused = 0x1p-24F;
  float *out = result.data<float>();
  const function values(lambda.c_str(), a, c, out);
  require(wf_parallel_for(queue, range({1}), values, nullptr));
  EXPECT_EQ(result.read<float>()[0], 0);
  if (!on_cpu())
    return;

  // Plain x86-64 has no fused instruction, so a compiler can only be tempted by this processor's own set.
  const auto computed_with = [&](const char *flags) {
    require(launch(queue, range({1}), compiled(queue, "f", "__device__ void f" + body, flags), values));
    return result.read<float>()[0];
  };
  if (computed_with("-march=native -ffp-contract=fast") != fused)
    GTEST_SKIP() << "this processor cannot fuse";
  EXPECT_EQ(computed_with("-march=native"), 0);
}

TEST_F(ParallelFor, FlagsReachTheCompiler) {
  const temporary_folder folder;
  const device_memory result(queue, sizeof(int));
  const std::string flags = "-D SCALE=10 -I '" + folder / "my headers" + "'";
  folder.write("my headers/value.h", "#define VALUE 4\n");
  const kernel_handle kernel = compiled(queue, "put",
                                        "\xef\xbb\xbf#include \"value.h\"\r\n__device__ void put(wf::item, "
                                        "int *out) { *out = SCALE * VALUE; }\r\n",
                                        flags.c_str());
  require(launch(queue, range({1}), kernel, function("", result.data())));
  EXPECT_EQ(result.read<int>()[0], 40);
}

} // namespace
