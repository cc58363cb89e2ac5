// Device code as people write it: their names, macros and kinds of lambda must not trip the library.
#include "support/user_code.hpp"
#include <numeric>

namespace {

class EverydayCode : public device_test {
protected:
  // What a kernel `(wf::item, int *out)` writes.
  int result_of(const char *name, const std::string &source, const char *flags = nullptr) {
    const device_memory out(queue, sizeof(int));
    require(launch(queue, range({1}), compiled(queue, name, source, flags), function("", out.data())));
    return out.read<int>()[0];
  }

  int result_of(const char *lambda) {
    const device_memory out(queue, sizeof(int));
    require(wf_parallel_for(queue, range({1}), function(lambda, out.data()), nullptr));
    return out.read<int>()[0];
  }
};

TEST_F(EverydayCode, AFlagsMacroMayHaveAnyName) {
  const char *const source = "#ifndef GONE\n"
                             "__device__ void put(wf::item, T *out) { *out = TWICE(N) + Op EMPTY; }\n"
                             "#endif";
  EXPECT_EQ(result_of("put", source, "-DN=4 -DT=int -DOp -DEMPTY= '-DTWICE(x)=(2 * x)' -DGONE -UGONE"), 9);
  EXPECT_EQ(result_of("put", source, "-DN=5 -DT=int -DOp -DEMPTY= '-DTWICE(x)=(2 * x)'"), 11);
}

TEST_F(EverydayCode, AKernelMayShareItsNameWithAFunction) {
  EXPECT_EQ(result_of("norm", "__device__ float norm(float2 v) { return v.x * v.x + v.y * v.y; }\n"
                              "__device__ void norm(const wf::item &, int *out) noexcept {\n"
                              "  *out = norm(make_float2(1, 2));\n"
                              "}"),
            5);
}

TEST_F(EverydayCode, ALambdaMayBeMutableAndNoexcept) {
  EXPECT_EQ(result_of("[=](const auto &, int *const &out) mutable noexcept { *out = 3; }; // done\r\n"), 3);
}

TEST_F(EverydayCode, AMapsResultConvertsAsAnItemDoes) {
  const device_memory out(queue, sizeof(int));
  configured options;
  const function negative("[](float, uint64_t) { return -5L; }");
  options.map = negative;
  require(wf_reduce(queue, WF_F16, WF_SUM, nullptr, out.data(), 1, options));
  EXPECT_EQ(out.read<uint16_t>()[0], 0xc500);

  const function fraction("[](int, uint64_t i) { return 0.5 * i; }");
  options.map = fraction;
  EXPECT_TRUE(refused(wf_reduce(queue, WF_I32, WF_SUM, nullptr, out.data(), 4, options), WF_ERROR_ARGUMENT,
                      "does not convert to an integer"));
}

TEST_F(EverydayCode, AMistakeInATypeIsNotBlamedOnItsSize) {
  wf_type type = 0;
  require(wf_type_create("misspelt", "struct a {}; struct b {\n};\nstruct misspelt { flaot x; int y; };", 8,
                         &type));
  EXPECT_TRUE(refused(wf_parallel_for(queue, range({1}), function("[](wf::item) { misspelt m; }"), nullptr),
                      WF_ERROR_COMPILE, "flaot"));
  const std::string log = wf_last_error();
  EXPECT_TRUE(contains(log, "misspelt:3:") || contains(log, "misspelt(3)")) << log;
}

TEST_F(EverydayCode, TypesMayShareHelperCode) {
  const std::string helpers = "// Don't { mind this.\r\n#define SIDES 2\r\n"
                              "typedef struct { int v[SIDES]; } corner;\r\n"
                              "__device__ inline int area(corner c) { return c.v[0] * c.v[1]; }\r\n";
  wf_type type = 0;
  require(wf_type_create("corner", "struct corner { char unrelated; };", 1, &type));
  require(wf_type_create("plot", (helpers + "struct plot { corner c; };").c_str(), 8, &type));
  require(wf_type_create("house", (helpers + "struct house { corner c; int floors; };").c_str(), 12, &type));
  EXPECT_EQ(
      result_of("[](wf::item, int *out) { *out = area(plot{corner{{2, 3}}}.c) + house{{}, 4}.floors; }"), 10);
}

TEST_F(EverydayCode, TypesSourcesAreReadAsTheCompilerReadsThem) {
  const std::string helpers = "constexpr int thousand = 1'000; constexpr char brace = u8'{';\n"
                              "constexpr char raw[] = R\"x(\")\n{ #if /*)x\";\n"
                              "// a comment that goes on \\\r\n {\n"
                              "#if 0\n#error don't\n#endif\n"
                              "__device__ inline auto twice(int x) -> int { return 2 * x; }\n"
                              "#if 1\nstruct seen {};\n#endif\n"
                              "namespace units { struct gram {}; }\n";
  const std::string west = helpers + "struct cell { int v[1'0 / 5]; }; struct west { cell c; };";
  const std::string east = helpers + "struct cell /* } */ {\n  int v[1'0/5];\n};\nstruct east { cell c; };";
  wf_type type = 0;
  require(wf_type_create("west", west.c_str(), 8, &type));
  require(wf_type_create("east", east.c_str(), 8, &type));
  EXPECT_EQ(result_of("[](wf::item, int *out) { *out = twice(thousand) + sizeof(west) + sizeof(ea\\\nst); }"),
            2016);
}

TEST_F(EverydayCode, ANameInACommentOrALiteralBringsNoType) {
  wf_type type = 0;
  require(wf_type_create("unwanted", "#error it was brought in", 4, &type));
  require(wf_type_create("wanted", "struct wanted { char c[3]; }; // not unwanted", 3, &type));
  EXPECT_EQ(result_of(R"text([](wf::item, int *out) { // unwanted \
    unwanted
    /* unwanted */ *out = sizeof "\"unwanted" + sizeof R"(" unwanted ")" + sizeof "] __device__" + '"' * 0;
    *out += 1'000 * sizeof(wanted);
  })text"),
            10 + 13 + 13 + 3000);
}

TEST_F(EverydayCode, AFaultInANoexceptKernelIsAStatus) {
  const int three = 3;
  const function grouped("[](wf::item it, int size) noexcept { wf::logical_group(it, size).barrier(); }",
                         three);
  for (const range &given : {range({8}), range({8}, {}, {8})}) {
    require(wf_parallel_for(queue, given, grouped, nullptr));
    EXPECT_EQ(wf_queue_wait(queue), WF_ERROR_DEVICE);
  }
  EXPECT_EQ(result_of("[](wf::item, int *out) { *out = 1; }"), 1);
}

TEST_F(EverydayCode, AtomicsTakeFloatsAndSizes) {
  const char *const tally = R"([](wf::item it, double *reals, size_t *sizes) {
    const int i = it.global_id(0);
    atomicMin(reals, 5.0 - i), atomicMax(reals + 1, double(i)), atomicSub(reals + 2, 0.5), atomicExch(reals + 3, 7.0);
    atomicAdd(sizes, size_t{1} << 32), atomicMax(sizes + 1, size_t(i)), atomicOr(sizes + 2, size_t{1} << i % 40);
    atomicCAS(sizes + 3, size_t{0}, size_t{9});
  })";
  const device_memory reals(queue, std::vector<double>(4));
  const device_memory sizes(queue, std::vector<size_t>(4));
  require(wf_parallel_for(queue, range({100}), function(tally, reals.data(), sizes.data()), nullptr));
  EXPECT_EQ(reals.read<double>(), (std::vector<double>{-94, 99, -50, 7}));
  EXPECT_EQ(sizes.read<size_t>(), (std::vector<size_t>{size_t{100} << 32, 99, (size_t{1} << 40) - 1, 9}));
}

TEST_F(EverydayCode, HasTheEverydayConstants) {
  EXPECT_EQ(result_of(R"([](wf::item, int *out) {
    static_assert(FLT_MAX < INFINITY && DBL_MAX < INFINITY && 1 + FLT_EPSILON > 1 && DBL_MIN < FLT_MIN);
    static_assert(INT_MIN + INT32_MAX == -1 && INT64_MIN + INT64_MAX == -1);
    static_assert(UINT32_MAX + 1 == 0 && UINT64_MAX + 1 == 0 && SIZE_MAX + 1 == 0);
    *out = isnan(NAN) ? 100 * M_PI : 0;
  })"),
            314);
}

TEST_F(EverydayCode, ALambdaMaySayDeviceAndTakeReferences) {
  const device_memory items(queue, std::vector<int>{1, 2, 3});
  const int zero = 0;
  wf_op op = 0;
  require(wf_op_create(WF_I32, "[] __host__ __device__(int &a, int &b) { return a += b; }", &zero, &op));
  require(wf_inclusive_scan(queue, WF_I32, op, items.data(), items.data(), 3, nullptr));
  EXPECT_EQ(items.read<int>(), (std::vector<int>{1, 3, 6}));
}

TEST_F(EverydayCode, AMapMayGoToAndFromAnOddSize) {
  const size_t n = 1000;
  wf_type rgb = 0;
  wf_op later = 0;
  require(wf_type_create("rgb", "struct rgb { uint8_t r, g, b; };", 3, &rgb));
  require(wf_op_create(rgb, "[](rgb own, rgb) { return own; }", nullptr, &later));
  std::vector<uint32_t> values(n);
  std::iota(values.begin(), values.end(), 70000);
  const device_memory words(queue, values);
  const device_memory pixels(queue, 3 * n);
  const device_memory sum(queue, sizeof(uint32_t));

  const function split(
      "[](uint32_t x, uint64_t) { return rgb{uint8_t(x), uint8_t(x >> 8), uint8_t(x >> 16)}; }");
  const function join("[](rgb x, uint64_t) { return x.r | x.g << 8 | x.b << 16; }");
  configured options("block_size=64,items_per_thread=4");
  options.map = split;
  options.out_type = rgb;
  require(wf_adjacent_difference(queue, WF_U32, later, words.data(), pixels.data(), n, options));
  options.map = join;
  options.out_type = WF_U32;
  require(wf_reduce(queue, rgb, WF_SUM, pixels.data(), sum.data(), n, options));
  EXPECT_EQ(sum.read<uint32_t>()[0], std::accumulate(values.begin(), values.end(), 0U));
}

} // namespace
