// Compile errors, names, flags and kept sources. test/package/test_debugging.py has the debugger's side.
#include "support/user_code.hpp"

namespace {

std::string here(int line) { return __FILE__ ":" + std::to_string(line) + ": error: "; }

// The message's first line starts so, and names the cause.
testing::AssertionResult leads_with(wf_status status, const std::string &start, const std::string &cause) {
  const std::string message = wf_last_error();
  const std::string first = message.substr(0, message.find('\n'));
  if (status == WF_ERROR_COMPILE && first.rfind(start, 0) == 0 && contains(first, cause))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it should start with " << start << "\n" << message;
}

// A file needs no device, so every build tries its own compiler's log.
wf_status compile_file(const std::string &source) {
  void *image = nullptr;
  size_t bytes = 0;
  const wf_status status = wf_image_compile(nullptr, "my (1).hip", source.c_str(), nullptr, &image, &bytes);
  wf_image_free(image);
  return status;
}

TEST(CompileErrors, LeadWithTheFirstErrorAndNotAWarning) {
  EXPECT_TRUE(leads_with(compile_file("#warning early\nvoid f() {\n  first = 1;\n  second = 1;\n}"),
                         "wf_image_compile: my (1).hip:3: error: ", "first"));
}

TEST(CompileErrors, InOurTemplatesNameTheUsersLine) {
  EXPECT_TRUE(leads_with(compile_file("\nvoid f(wf::item it) {\n  wf::work_group(it).reduce(1.0, 2);\n}"),
                         "wf_image_compile: my (1).hip:3: error: ", ""));
}

TEST(CompileErrors, NameTheLineOfAHeaderAndOfWhatFollowsIt) {
  require(wf_header_add("faulty.h", "#pragma once\n\nflaot x;\n"));
  require(wf_header_add("sound.h", "\n\n\n\n"));
  EXPECT_TRUE(
      leads_with(compile_file("#include \"faulty.h\""), "wf_image_compile: faulty.h:3: error: ", "flaot"));
  EXPECT_TRUE(leads_with(compile_file("#include \"sound.h\"\n#if 0\n#include \"sound.h\"\n#endif\nflaot x;"),
                         "wf_image_compile: my (1).hip:5: error: ", "flaot"));
}

TEST(CompilerFlags, ComeFromTheEnvironment) {
  const std::string source = "void put(wf::item, T *out) { *out = N; }\nWF_KERNEL(put)";
  {
    const scoped_variable flags("WAVEFOLD_FLAGS", " -g -D N=4 '-DT=unsigned int'\r\n");
    EXPECT_TRUE(contains(image_of(source), ".debug_line"));
  }
  const scoped_variable flags("WAVEFOLD_FLAGS", "-g O0");
  EXPECT_TRUE(refused(compile_file(source), WF_ERROR_ARGUMENT, "WAVEFOLD_FLAGS: the flag \"O0\""));
}

using Debugging = device_test;

TEST_F(Debugging, AnErrorNamesTheMacrosFileAndFirstLine) {
  const int line = __LINE__ + 1;
  const function misspelt(WF_CODE([](wf::item) {
    int right = 0;
    return rihgt;
  }));
  EXPECT_TRUE(leads_with(wf_parallel_for(queue, range({1}), misspelt, WF_OPTIONS(.name = "my step")),
                         "wf_parallel_for: my step: " + here(line), "rihgt"));
  EXPECT_TRUE(leads_with(wf_parallel_for(queue, range({1}), function(WF_CODE([](int) {})), nullptr),
                         "wf_parallel_for: " + here(__LINE__ - 1), ""));
}

TEST_F(Debugging, AnErrorNamesThePartAtFault) {
  const function map(WF_CODE([](int, uint64_t) { return 1; }));
  const int line = __LINE__ + 1;
  const function store(WF_CODE([](int *, uint64_t) {}));
  EXPECT_TRUE(leads_with(
      wf_reduce(queue, WF_I32, WF_SUM, nullptr, nullptr, 1, WF_OPTIONS(.map = map, .store = store)),
      "wf_reduce: " + here(line), ""));

  wf_type type = 0;
  require(wf_type_create("placed", WF_CODE(struct first{}; struct placed { flaot x; };), 4, &type));
  const std::string place = here(__LINE__ - 1);
  EXPECT_TRUE(leads_with(wf_parallel_for(queue, range({1}), function("[](wf::item) { placed p; }"), nullptr),
                         "wf_parallel_for: " + place, "flaot"));
}

TEST_F(Debugging, KeepsTheSourceOfAKernelThatIsNamedForItsPlace) {
  const temporary_folder folder;
  const scoped_variable keep("WAVEFOLD_KEEP", folder / "new/sources");
  const scoped_variable flags("WAVEFOLD_FLAGS", "-DN=6");
  const device_memory out(queue, sizeof(int));
  const std::string name = "wavefold_parallel_for_debugging_test_cpp_" + std::to_string(__LINE__ + 1);
  const function put(WF_CODE([](wf::item, int *out) { *out = N; }), out.data());
  require(wf_parallel_for(queue, range({1}), put, nullptr));
  EXPECT_EQ(out.read<int>()[0], 6);
  const std::vector<std::string> kept = files_in(folder / "new/sources");
  ASSERT_EQ(kept.size(), 1U);
  EXPECT_TRUE(contains(kept[0], name + "-"));
  EXPECT_TRUE(contains(read_file(kept[0]), "WF_ENTRY(" + name + ","));

  const scoped_variable blocked("WAVEFOLD_KEEP", kept[0]);
  EXPECT_TRUE(refused(wf_parallel_for(queue, range({1}), function(WF_CODE([](wf::item) {})), nullptr),
                      WF_ERROR_IO, "WAVEFOLD_KEEP"));
}

TEST_F(Debugging, TheLogHasTheCallsName) {
  const scoped_variable log("WAVEFOLD_LOG", "1");
  const test_queue logged;
  const device_memory sum(logged, sizeof(int));
  testing::internal::CaptureStderr();
  const wf_status status =
      wf_reduce(logged, WF_I32, WF_SUM, nullptr, sum.data(), 0, WF_OPTIONS(.name = "100%s"));
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "wf_reduce: 100%s sum i32 n=0"));
  EXPECT_EQ(status, WF_OK);
}

class AllowFma : public device_test {
protected:
  // (1 + 2^-30)^2 - (1 + 2^-29) is 2^-60, and 0 if the product is rounded.
  const double a = 1 + 0x1p-30, c = -1 - 0x1p-29;

  void SetUp() override {
    device_test::SetUp();
#ifdef __x86_64__
    if (!IsSkipped() && on_cpu() && (is_sanitized() || !__builtin_cpu_supports("fma")))
      GTEST_SKIP() << "the CPU fuses only with that instruction, and only where it optimises";
#endif
  }
};

TEST_F(AllowFma, FusesThatCallAlone) {
  const device_memory out(queue, sizeof(double));
  // From memory, or a compiler might lift the product out of the kernel's loop.
  const function functor("[](wf::item it, double c, double *x) { x += it.global_id(0); *x = *x * *x + c; }",
                         c, out.data());
  const function map("[](double a, uint64_t, double c) { return a * a + c; }", c);
  for (const uint32_t allowed : {0, 1, 0}) {
    out.write(std::vector{a});
    require(wf_parallel_for(queue, range({1}), functor, WF_OPTIONS(.allow_fma = allowed)));
    EXPECT_EQ(out.read<double>()[0], allowed * 0x1p-60);
  }
  out.write(std::vector{a}); // for a map that runs in a step of its call
  require(wf_reduce(queue, WF_F64, WF_EXACT_SUM, out.data(), out.data(), 1,
                    WF_OPTIONS(.map = map, .allow_fma = 1)));
  EXPECT_EQ(out.read<double>()[0], 0x1p-60);
}

TEST_F(AllowFma, IsCheckedAndLeavesBuiltInKernelsAlone) {
  const device_memory x(queue, std::vector{1.0F});
  EXPECT_TRUE(refused(wf_reduce(queue, WF_F32, WF_SUM, x.data(), x.data(), 1, WF_OPTIONS(.allow_fma = 2)),
                      WF_ERROR_ARGUMENT, "0 or 1"));
  require(wf_reduce(queue, WF_F32, WF_SUM, x.data(), x.data(), 1, nullptr));
  const temporary_folder folder;
  const scoped_variable keep("WAVEFOLD_KEEP", folder.path);
  require(wf_reduce(queue, WF_F32, WF_SUM, x.data(), x.data(), 1, WF_OPTIONS(.allow_fma = 1)));
  EXPECT_TRUE(files_in(folder.path).empty());
  EXPECT_TRUE(refused(launch(queue, range({1}), compiled(queue, "idle", "void idle(wf::item) {}"),
                             function(""), WF_OPTIONS(.allow_fma = 1)),
                      WF_ERROR_ARGUMENT, "-ffp-contract=fast"));
}

} // namespace
