// Bad ranges, arguments, types and images are refused before any launch.
#include "support/user_code.hpp"

namespace {

const char *const source =
    "__device__ void put(wf::item, int value, int *out) { *out = value; }\nWF_KERNEL(put)\n";
const char *const lambda = "[](wf::item, int value, int *out) { *out = value; }";

class UserRefusals : public device_test {
protected:
  std::optional<device_memory> memory;
  int *out = nullptr;
  const int value = 5;

  void SetUp() override {
    device_test::SetUp();
    if (!IsSkipped())
      out = memory.emplace(queue, std::vector<int>(8)).data<int>();
  }

  void TearDown() override {
    if (!out)
      return;
    EXPECT_EQ(memory->read<int>(), std::vector<int>(8));
    require(wf_parallel_for(queue, range({1}), function(lambda, value, out), nullptr));
    EXPECT_EQ(memory->read<int>()[0], value);
  }

  testing::AssertionResult refuses(const range &given, const std::string &cause,
                                   const wf_options *options = nullptr,
                                   wf_status status = WF_ERROR_ARGUMENT) {
    return refused(wf_parallel_for(queue, given, function(lambda, value, out), options), status, cause);
  }
};

TEST_F(UserRefusals, Ranges) {
  EXPECT_TRUE(refuses(range({}), "0 dimensions"));
  EXPECT_TRUE(refuses(range({10}, {}, {3}), "does not divide"));
  EXPECT_TRUE(refuses(range({8, 8}, {}, {4, 0}), "local[1] is 0"));
  EXPECT_TRUE(refuses(range({2048}, {}, {2048}), "too large"));
  EXPECT_TRUE(refuses(range({64, 64}, {}, {64, 64}), "groups of 4096"));
  EXPECT_TRUE(refuses(range({SIZE_MAX}), "overflows"));
  EXPECT_TRUE(refuses(range({size_t{1} << 32, size_t{1} << 32}), "overflows"));
  EXPECT_TRUE(refuses(range({3}, {SIZE_MAX - 1}), "offset[0]"));
  range sharing({4});
  sharing.shared_bytes = UINT32_MAX;
  EXPECT_TRUE(refuses(sharing, "nd-range"));
  sharing.local[0] = 4;
  EXPECT_TRUE(refuses(sharing, "shared memory"));
}

TEST_F(UserRefusals, OptionsAndConfigs) {
  EXPECT_TRUE(refuses(range({4}), "block_size is 4096", configured("block_size=4096"), WF_ERROR_CONFIG));
  EXPECT_TRUE(refuses(range({4}), "prefetch is on", configured("prefetch=on"), WF_ERROR_CONFIG));
  EXPECT_TRUE(refuses(range({4}, {}, {4}), "only size_limit", configured("block_size=2"), WF_ERROR_CONFIG));
  configured options;
  options.out_type = WF_F32;
  EXPECT_TRUE(refuses(range({4}), "out_type", options));
  options.init = &value;
  EXPECT_TRUE(refuses(range({4}), "init", options));
}

TEST_F(UserRefusals, TheNumberAndSizesOfArguments) {
  const kernel_handle kernel = compiled(queue, "put", source);
  const auto both_refuse = [&](const function &values, const char *cause) {
    EXPECT_TRUE(refused(wf_parallel_for(queue, range({1}), values, nullptr), WF_ERROR_ARGUMENT, cause));
    EXPECT_TRUE(refused(launch(queue, range({1}), kernel, values), WF_ERROR_ARGUMENT, cause));
  };
  both_refuse(function(lambda, value), "number of arguments is 1");
  both_refuse(function(lambda, value, out, out), "number of arguments is 3");
  both_refuse(function(lambda, 5.0, out), "args[0] has a size of 8 bytes, and its parameter has 4");

  const function map("[](int x, uint64_t, double by) { return int(x * by); }", value);
  configured options;
  options.map = map;
  EXPECT_TRUE(
      refused(wf_reduce(queue, WF_I32, WF_SUM, nullptr, out, 4, options), WF_ERROR_ARGUMENT, "options.map"));
}

TEST_F(UserRefusals, ACompileErrorHasTheUsersOwnLine) {
  const auto names_line = [](const std::string &file, int line) {
    const std::string log = wf_last_error();
    return log.find(file + ":" + std::to_string(line) + ":") != std::string::npos ||
           log.find(file + "(" + std::to_string(line) + ")") != std::string::npos;
  };
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_TRUE(
        refused(wf_parallel_for(queue, range({1}), function("[](wf::item) {\n\n  missing = 1;\n}"), nullptr),
                WF_ERROR_COMPILE, "missing"));
    EXPECT_TRUE(names_line("functor", 3)) << wf_last_error();
  }
  wf_kernel *kernel = nullptr;
  EXPECT_TRUE(refused(
      wf_kernel_compile(queue, "bad",
                        "#include <wavefold/device.hpp>\n__device__ void bad(wf::item) { missing(); }",
                        nullptr, &kernel),
      WF_ERROR_COMPILE, "missing"));
  EXPECT_TRUE(names_line("bad", 2)) << wf_last_error();
  EXPECT_TRUE(
      refused(wf_kernel_compile(queue, "put()", source, nullptr, &kernel), WF_ERROR_ARGUMENT, "identifier"));
  EXPECT_TRUE(refused(wf_kernel_compile(queue, "put", source, "-DA=1; touch x", &kernel), WF_ERROR_ARGUMENT,
                      "touch"));
  EXPECT_EQ(kernel, nullptr);
}

TEST_F(UserRefusals, TypesAndOperators) {
  const char *const pair = "struct pair { int a, b; };";
  const char *const first = "[](pair a, pair) { return a; }";
  const int identity[3] = {};
  wf_type type = 0;
  wf_op op = 0;
  EXPECT_TRUE(refused(wf_type_create("pair", pair, 65, &type), WF_ERROR_ARGUMENT, "64"));
  EXPECT_TRUE(refused(wf_type_create("a pair", pair, 8, &type), WF_ERROR_ARGUMENT, "identifier"));
  EXPECT_TRUE(refused(wf_type_create("pair", std::string(2 << 20, ' ').c_str(), 8, &type), WF_ERROR_ARGUMENT,
                      "limit"));
  require(wf_type_create("pair", pair, 12, &type));
  require(wf_op_create(type, first, identity, &op));
  EXPECT_TRUE(refused(wf_inclusive_scan(queue, type, op, out, out, 2, nullptr), WF_ERROR_ARGUMENT,
                      "pair was created with 12 bytes"));

  require(wf_type_create("pair", pair, 8, &type));
  EXPECT_TRUE(refused(wf_reduce(queue, type, op, out, out, 2, nullptr), WF_ERROR_ARGUMENT, "created for"));
  EXPECT_TRUE(
      refused(wf_reduce(queue, type, WF_SUM, out, out, 2, nullptr), WF_ERROR_ARGUMENT, "wf_op_create"));
  require(wf_op_create(type, first, nullptr, &op));
  EXPECT_TRUE(refused(wf_reduce(queue, type, op, out, out, 2, nullptr), WF_ERROR_ARGUMENT, "no identity"));
  EXPECT_TRUE(refused(wf_reduce(queue, op, type, out, out, 2, nullptr), WF_ERROR_ARGUMENT, "unknown"));
  unsigned char *odd = memory->data() + 2;
  EXPECT_TRUE(refused(wf_adjacent_difference(queue, type, op, odd, odd, 2, nullptr), WF_ERROR_ARGUMENT,
                      "aligned to 4"));
  configured converting;
  converting.out_type = type;
  EXPECT_TRUE(refused(wf_adjacent_difference(queue, WF_I64, op, out, out, 2, converting), WF_ERROR_ARGUMENT,
                      "does not convert"));
}

TEST_F(UserRefusals, Images) {
  const std::string image = image_of(source);
  const auto load = [&](const std::string &bytes, const char *name = "put") {
    wf_kernel *kernel = nullptr;
    return wf_kernel_load(queue, name, bytes.data(), bytes.size(), &kernel);
  };
  for (const size_t size : {size_t{0}, size_t{5}, size_t{95}, size_t{96}, image.size() / 2, image.size() - 1})
    EXPECT_TRUE(refused(load(image.substr(0, size)), WF_ERROR_ARGUMENT, "cut short")) << size;
  std::string changed = image;
  changed[image.size() / 2] ^= 1;
  EXPECT_TRUE(refused(load(changed), WF_ERROR_ARGUMENT, "damaged"));
  changed[8] = 2;
  EXPECT_TRUE(refused(load(changed), WF_ERROR_ARGUMENT, "format 2"));
  EXPECT_TRUE(refused(load(source), WF_ERROR_ARGUMENT, "no image"));
  EXPECT_TRUE(refused(load(image, "pu"), WF_ERROR_ARGUMENT, "no kernel named pu"));
  // A stored image of format 1, whose code is a placeholder.
  EXPECT_TRUE(
      refused(load(read_file(data_file("gfx900.image"))), WF_ERROR_ARGUMENT, "for the architecture gfx900"));
}

TEST(ImageCompile, NeedsNoDeviceAndNamesWhatIsWrong) {
  void *image = nullptr;
  size_t bytes = 0;
  EXPECT_EQ(image_of(source).substr(0, 8), "WAVEFOLD");
  EXPECT_NE(wf_image_compile("gfx99999", "a.hip", source, nullptr, &image, &bytes), WF_OK);
  EXPECT_TRUE(contains(wf_last_error(), "gfx99999"));
  EXPECT_TRUE(refused(wf_image_compile(nullptr, "a.hip", "", nullptr, &image, &bytes), WF_ERROR_COMPILE,
                      "WF_KERNEL"));
}

} // namespace
