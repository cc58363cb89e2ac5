// Device code that compiles for one platform compiles for all. The GPUs' compilers need no device.
#include "support/user_code.hpp"
#include <regex>

namespace {

bool compiles_for_cpu() {
  void *image = nullptr;
  size_t bytes = 0;
  return wf_image_compile("no_such_device", "empty.hip", "", nullptr, &image, &bytes) == WF_ERROR_UNSUPPORTED;
}

TEST(PortableCode, TheManualsListCompilesAndGivesItsValues) {
  const std::string image = image_of(read_file(data_file("portable.hip")));
  int devices = 0;
  if (wf_device_count(&devices) != WF_OK || devices == 0)
    GTEST_SKIP() << "it compiled, and there is no device to run it";
  const test_queue queue;
  const device_memory one(queue, std::vector{1});
  const device_memory word(queue, sizeof(double));
  const device_memory wrong(queue, std::vector{-1});
  require(launch(queue, range({1}, {}, {1}), loaded(queue, "portable", image),
                 function("", one.data(), word.data(), wrong.data())));
  EXPECT_EQ(wrong.read<int>()[0], 0) << "that is a line of portable.hip";
}

// One source, with each on a line of its own, since a compile for each would be slow.
TEST(PortableCode, TheCpuRefusesWhatAGpuLacks) {
  if (!compiles_for_cpu())
    GTEST_SKIP() << "a GPU's compiler has more than the manual's list";
  const char *const statements[] = {
      "memcmp(p, p, 4);",
      "puts(\"\");",
      "fopen(\"\", \"\");",
      "sqrtl(2);",
      "sqrt(2.0L);",
      "fpclassify(1.0);",
      "std::pair<int, int> pair;",
      "std::is_same<int, int>::value;",
      "atomicInc(p, 1);",
      "int array[*p]; *p = sizeof array;",
      "throw 1;",
      "thread_local int each;",
      "__int128 wide;",
  };
  std::string source;
  for (size_t i = 0; i < std::size(statements); ++i)
    source += "void f" + std::to_string(i) + "(int *p) { " + statements[i] + " }\n";
  const auto compile = [](const std::string &text) {
    void *image = nullptr;
    size_t bytes = 0;
    return wf_image_compile(nullptr, "list", text.c_str(), nullptr, &image, &bytes);
  };
  ASSERT_EQ(compile(source), WF_ERROR_COMPILE);
  for (size_t i = 0; i < std::size(statements); ++i)
    EXPECT_TRUE(
        std::regex_search(wf_last_error(), std::regex("\nlist:" + std::to_string(i + 1) + ":[0-9]+: error")))
        << statements[i];
  EXPECT_TRUE(refused(compile("#include <vector>"), WF_ERROR_COMPILE, "list:1: error: "));
  EXPECT_TRUE(refused(compile("void f(short *p) { atomicAdd(p, 1); }"), WF_ERROR_COMPILE, "4 or 8 bytes"));
  EXPECT_TRUE(refused(compile("void f(bool *p) { __ldg(p); }"), WF_ERROR_COMPILE, "__ldg takes"));
}

} // namespace
