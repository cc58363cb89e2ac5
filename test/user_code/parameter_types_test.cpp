// A value never reaches users' code as another type, or in a narrower one.
#include "support/user_code.hpp"

namespace {

class ParameterTypes : public device_test {
protected:
  static testing::AssertionResult names(wf_status status, const std::vector<std::string> &parts) {
    for (const std::string &part : parts)
      if (auto result = refused(status, WF_ERROR_ARGUMENT, part); !result)
        return result;
    return testing::AssertionSuccess();
  }

  wf_status reduce(wf_type type, const char *map, size_t n, const device_memory &out) {
    const function mapping(map);
    configured options;
    options.map = mapping;
    options.prepare_only = n > 1000;
    return wf_reduce(queue, type, WF_SUM, nullptr, out.data(), n, options);
  }

  wf_status combine(wf_type type, const char *lambda, const device_memory &two) {
    wf_op op = 0;
    require(wf_op_create(type, lambda, nullptr, &op));
    return wf_adjacent_difference(queue, type, op, two.data(), two.data(), 2, nullptr);
  }
};

TEST_F(ParameterTypes, OfArguments) {
  const std::string declaration = "enum class side : short { left, right }; struct duo { float a, b; };";
  const std::string rest =
      "(wf::item, float f, const volatile float *__restrict__ in, unsigned u, long long l, side s,"
      " bool b, void *any, const duo *duos, duo d, unsigned *out) { *out = f + u + l; }";
  const std::string source = declaration + "__device__ void sum" + rest + "\nWF_KERNEL(sum)\n";
  const std::string lambda = "[]" + rest;
  wf_type type = 0;
  require(wf_type_create("duo", declaration.c_str(), 8, &type));
  const kernel_handle kernels[] = {compiled(queue, "sum", source), loaded(queue, "sum", image_of(source))};

  const device_memory memory(queue, sizeof(int));
  const enum class side : short { left, right } right = side::right;
  const enum colour : int { red, green } colour = green;
  const float f = 1, *floats = nullptr;
  const double real = 1, *doubles = nullptr;
  const int two = 2, minus = -2, *out = memory.data<int>();
  const long four = 4;
  const uint64_t huge = UINT64_MAX;
  const bool yes = true;
  const uint8_t byte = 2;
  const void *untyped = nullptr;
  const volatile double *changing = nullptr;
  const double(*pairs)[2] = nullptr;
  const float *const *table = nullptr;
  const std::vector<wf_arg> good = {WF_ARG(f),   WF_ARG(floats),  WF_ARG(two),    WF_ARG(four), WF_ARG(right),
                                    WF_ARG(yes), WF_ARG(doubles), WF_ARG(floats), WF_ARG(real), WF_ARG(out)};
  const struct {
    size_t index;
    wf_arg given;
    std::vector<std::string> refusal;
  } rows[] = {
      {0, WF_ARG(f), {}},
      {1, WF_ARG(untyped), {}},
      {1, {static_cast<const void *>(&doubles), sizeof doubles}, {}},
      {0, WF_ARG(two), {"args[0] is int32_t (i32)", "parameter is float (f32)"}},
      {0, WF_ARG(colour), {"args[0] is int32_t", "parameter is float"}},
      {0, WF_ARG(real), {"args[0] has a size of 8", "argument is double", "parameter is float"}},
      {1, WF_ARG(doubles), {"args[1] is double *", "parameter is float *"}},
      {1, WF_ARG(changing), {"args[1] is double *"}},
      {1, WF_ARG(pairs), {"args[1] is double *"}},
      {1, WF_ARG(table), {"args[1] is float **"}},
      {6, WF_ARG(table), {}},
      {3, WF_ARG(untyped), {"args[3] is a pointer", "parameter is int64_t"}},
      {1, WF_ARG(four), {"args[1] is int64_t", "parameter is float *"}},
      {2, WF_ARG(minus), {"args[2] is int32_t", "uint32_t (u32), does not hold"}},
      {2, WF_ARG(f), {"args[2] is float", "parameter is uint32_t"}},
      {3, WF_ARG(huge), {"args[3] is uint64_t", "int64_t (i64), does not hold"}},
      {3, WF_ARG(floats), {"args[3] is float *", "parameter is int64_t"}},
      {5, WF_ARG(byte), {"args[5] is uint8_t", "bool (u8), does not hold"}},
      {6, WF_ARG(four), {"args[6] is int64_t", "parameter is a pointer"}},
  };
  for (const auto &row : rows) {
    for (size_t way = 0; way < 3; ++way) {
      SCOPED_TRACE(testing::Message() << "row " << &row - rows << ", way " << way);
      std::vector<wf_arg> args = good;
      args[row.index] = row.given;
      memory.write<int>({0});
      const wf_function functor = {lambda.c_str(), args.data(), args.size()};
      const wf_status status = way < 2 ? wf_parallel_for_kernel(queue, range({1}), kernels[way].get(),
                                                                args.data(), args.size(), nullptr)
                                       : wf_parallel_for(queue, range({1}), &functor, nullptr);
      EXPECT_TRUE(names(status, row.refusal));
      EXPECT_EQ(memory.read<int>()[0], row.refusal.empty() ? 7 : 0) << wf_last_error();
    }
  }
}

TEST_F(ParameterTypes, AStoredImageWithoutTypesRunsAndIsCheckedBySize) {
  std::string arch = device_info().arch;
#ifdef __x86_64__
  arch = takes_cpu_settings() ? "x86_64" : arch;
#endif
  if (arch != "x86_64" && arch != "sm_90")
    GTEST_SKIP() << "there is no stored image for " << arch;
  const kernel_handle kernel = loaded(queue, "put", read_file(data_file("untyped_" + arch + ".image")));
  const device_memory memory(queue, sizeof(float));
  const float *out = memory.data<float>();
  const auto put = [&](const auto &value) {
    const wf_arg args[] = {WF_ARG(value), WF_ARG(out)};
    return wf_parallel_for_kernel(queue, range({1}), kernel.get(), args, 2, nullptr);
  };
  require(put(2.5F));
  EXPECT_EQ(memory.read<float>()[0], 2.5F);
  require(put(0x40000000));
  EXPECT_EQ(memory.read<float>()[0], 2.0F);
  EXPECT_TRUE(names(put(2.5), {"args[0] has a size of 8 bytes"}));
}

TEST_F(ParameterTypes, OfOperators) {
  const device_memory items(queue, std::vector<int32_t>{-1, 5, 0, 0});
  EXPECT_TRUE(names(combine(WF_F64, "[](float a, float b) { return a + b; }", items),
                    {"operator's first parameter is float", "f64", "make it double"}));
  EXPECT_TRUE(names(combine(WF_F32, "[](auto a, const long &b) { return a + b; }", items),
                    {"operator's second parameter is int64_t", "f32"}));
  EXPECT_TRUE(names(combine(WF_I32, "[](int a, int b) { return (a + b) / 2.0; }", items), {"gives a float"}));
  require(combine(WF_I32, "[](int64_t a, uint32_t b) noexcept { return a - b; }", items));
  EXPECT_EQ(items.read<int32_t>(), (std::vector<int32_t>{-1, 6, 0, 0}));
}

TEST_F(ParameterTypes, OfOperatorsResults) {
  const device_memory items(queue, std::vector<double>{1.1, 2.2});
  const double zero = 0;
  wf_op op = 0;
  require(wf_op_create(WF_F64, "[](double a, double b) { return fmaxf(a, b); }", &zero, &op));
  EXPECT_TRUE(names(wf_inclusive_scan(queue, WF_F64, op, items.data(), items.data(), 2, nullptr),
                    {"operator gives float", "f64"}));
  const function in_a_group(
      "[](wf::item it, double *x) {"
      "  *x = wf::logical_group(it, 1).reduce(*x, [](int a, int b) { return a + b; }); }",
      items.data<double>());
  EXPECT_TRUE(names(wf_parallel_for(queue, range({1}, {}, {1}), in_a_group, nullptr), {"would narrow"}));
  require(combine(WF_F64, "[](double a, double b) { return a != b ? 1 : 0; }", items));
  EXPECT_EQ(items.read<double>(), (std::vector<double>{1.1, 1}));
}

TEST_F(ParameterTypes, OfTheItemsOfMapsAndSelections) {
  const device_memory out(queue, std::vector<int64_t>{9, 9});
  EXPECT_TRUE(names(reduce(WF_I64, "[](int x, uint64_t) { return x; }", 4, out),
                    {"options.map: the first parameter is int32_t", "i64"}));
  EXPECT_TRUE(names(wf_select_if(queue, WF_I32, nullptr, function("[](float x, uint64_t) { return x > 0; }"),
                                 out.data(), 2, out.data<uint64_t>() + 1, nullptr),
                    {"keep: the first parameter is float", "i32"}));
  EXPECT_EQ(out.read<int64_t>(), (std::vector<int64_t>{9, 9}));
}

TEST_F(ParameterTypes, AnIndexMayBeSmallWhileItHoldsEveryIndex) {
  const device_memory out(queue, sizeof(int));
  const char *const small = "[](auto x, int8_t i) { return x + i; }";
  require(reduce(WF_I32, small, 128, out));
  EXPECT_EQ(out.read<int>()[0], 127 * 64);
  EXPECT_TRUE(names(reduce(WF_I32, small, 129, out), {"second parameter is int8_t", "up to 128"}));
  EXPECT_EQ(reduce(WF_I8, "[](double, auto i) { return i; }", 5000, out), WF_OK) << wf_last_error();
}

} // namespace
