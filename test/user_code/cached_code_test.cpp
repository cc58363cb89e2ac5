// A stored kernel is used only if everything that it was compiled from is unchanged.
#include "support/user_code.hpp"
#include <filesystem>
#include <sys/stat.h>

namespace {

namespace fs = std::filesystem;

class CachedCode : public device_test {
protected:
  temporary_folder folder;
  scoped_variable cache{"WAVEFOLD_CACHE", folder / "kernels"};
  fs::path home = fs::current_path();

  void TearDown() override { fs::current_path(home); }

  void define(const std::string &header, int value) const {
    folder.write(header, "#define VALUE " + std::to_string(value) + "\n");
  }

  // The VALUE that a kernel sees after `prelude`, and where the kernel came from.
  std::string value(const std::string &prelude, const std::string &flags = "") {
    const kernel_handle kernel = compiled(
        queue, "put", prelude + "\n__device__ void put(wf::item, int *out) { *out = VALUE; }", flags.c_str());
    const device_memory result(queue, sizeof(int));
    require(launch(queue, range({1}), kernel, function("", result.data())));
    return std::to_string(result.read<int>()[0]) +
           (queue.last_call().kernel_origin == WF_KERNEL_CACHED ? " cached" : " compiled");
  }
};

TEST_F(CachedCode, SeesAnEditThatKeepsSizeAndTime) {
  const std::string prelude = "// Nothing else is included: we include no more.\n#include <outer.h>";
  const std::string flags = "-D UNUSED -I '" + folder / "my #1 $headers" + "'";
  folder.write("my #1 $headers/outer.h", "#pragma once\n#include \"../parts/inner.h\"\n");
  const std::string inner =
      folder.write("parts/inner.h", "#define VALUE 1\n#if 0\n#include \"../parts/inner.h\"\n#endif\n");
  EXPECT_EQ(value(prelude, flags), "1 compiled");
  EXPECT_EQ(value(prelude, flags), "1 cached");
  const auto time = fs::last_write_time(inner);
  write_file(inner, read_file(inner).replace(14, 1, "2"));
  fs::last_write_time(inner, time);
  EXPECT_EQ(value(prelude, flags), "2 compiled");
  fs::remove(inner);
  EXPECT_ANY_THROW(value(prelude, flags));
}

TEST_F(CachedCode, SeesAHeaderThatAppears) {
  const std::string prelude =
      "#include \"value.h\"\n#if __has_include(<more.h>)\n#undef VALUE\n#define VALUE 3\n#endif";
  const std::string flags = "-I" + folder / "first" + " -I" + folder / "second";
  define("second/value.h", 1);
  EXPECT_EQ(value(prelude, flags), "1 compiled");
  define("first/value.h", 2);
  EXPECT_EQ(value(prelude, flags), "2 compiled");
  folder.write("second/more.h", "");
  EXPECT_EQ(value(prelude, flags), "3 compiled");
}

TEST_F(CachedCode, SeesAHeaderThatAppearsUnderANameFromAMacro) {
  const std::string prelude = "#define MORE <more.h>\n#if __has_include(MORE)\n#define VALUE 2\n"
                              "#else\n#define VALUE 1\n#endif";
  EXPECT_EQ(value(prelude, "-I" + folder / "include"), "1 compiled");
  folder.write("include/more.h", "");
  EXPECT_EQ(value(prelude, "-I" + folder / "include"), "2 compiled");
}

TEST_F(CachedCode, FollowsTheWorkingDirectoryAndANameFromAMacro) {
  define("a/include/value.h", 1);
  define("b/include/value.h", 2);
  for (const char *prelude : {"#include \"value.h\"", "#define NAME(x) <x.h>\n#include NAME(value)"}) {
    fs::current_path(folder / "a");
    EXPECT_EQ(value(prelude, "-Iinclude"), "1 compiled");
    fs::current_path(folder / "b");
    EXPECT_EQ(value(prelude, "-Iinclude"), "2 compiled");
  }
}

TEST_F(CachedCode, OfALambdaSeesAnEditInTheNextProcess) {
  const std::string lambda =
      "[](wf::item, int *out) {\n#include \"" + folder / "value.h" + "\"\n*out = VALUE; }";
  define("value.h", 1);
  EXPECT_EQ(lambda_in_new_process(lambda), "1 compiled");
  EXPECT_EQ(lambda_in_new_process(lambda), "1 cached");
  define("value.h", 2);
  EXPECT_EQ(lambda_in_new_process(lambda), "2 compiled");
}

TEST_F(CachedCode, OfATypeThatIsCreatedAgainSeesAnEdit) {
  const std::string source = "#include \"" + folder / "value.h" + "\"\nstruct edited { int value; };";
  for (const int expected : {1, 2, 1}) {
    define("value.h", expected);
    wf_type type = 0;
    require(wf_type_create("edited", source.c_str(), sizeof(int), &type));
    const device_memory result(queue, sizeof(int));
    require(wf_parallel_for(queue, range({1}),
                            function("[](wf::item, edited *out) { *out = {VALUE}; }", result.data()),
                            nullptr));
    EXPECT_EQ(result.read<int>()[0], expected);
  }
}

TEST_F(CachedCode, OfATypeFollowsATypeThatItUses) {
  std::vector<wf_type> outers;
  for (const int expected : {1, 2, 1, 1}) {
    const std::string inner = "struct inner { int outer = " + std::to_string(expected) + "; };";
    wf_type type = 0;
    require(wf_type_create("inner", inner.c_str(), sizeof(int), &type));
    require(wf_type_create("outer", "struct outer { inner part; };", sizeof(int), &type));
    outers.push_back(type);
    const device_memory result(queue, sizeof(int));
    require(wf_parallel_for(queue, range({1}),
                            function("[](wf::item, outer *out) { *out = {}; }", result.data()), nullptr));
    EXPECT_EQ(result.read<int>()[0], expected);
  }
  EXPECT_EQ(outers, (std::vector{outers[0], outers[1], outers[0], outers[0]}));
}

TEST_F(CachedCode, OfAFileFindsTheHeadersBesideIt) {
  const char *source =
      "#include \"value.h\"\n__device__ void put(wf::item, int *out) { *out = VALUE; }\nWF_KERNEL(put)";
  define("value.h", 0);
  fs::current_path(folder.path);
  for (const int expected : {1, 2}) {
    define("my src/value.h", expected);
    void *image = nullptr;
    size_t bytes = 0;
    require(wf_image_compile(nullptr, "my src/put.hip", source, "-I.", &image, &bytes));
    const std::unique_ptr<void, decltype(&wf_image_free)> owner(image, wf_image_free);
    const device_memory result(queue, sizeof(int));
    require(launch(queue, range({1}), loaded(queue, "put", {static_cast<char *>(image), bytes}),
                   function("", result.data())));
    EXPECT_EQ(result.read<int>()[0], expected);
  }
}

class CachedCodeOnTheCpu : public CachedCode {
protected:
  const std::string is_fast = "#ifdef __FAST_MATH__\n#define VALUE 1\n#else\n#define VALUE 0\n#endif";

  void SetUp() override {
    CachedCode::SetUp();
    if (!IsSkipped() && !on_cpu())
      GTEST_SKIP() << "a GPU's compiler is linked in";
  }

  std::string wrapper(const std::string &name, const std::string &command) const {
    std::string path = folder.write(name, "#!/bin/sh\nexec " + command + "\n");
    chmod(path.c_str(), 0700);
    return path;
  }
};

TEST_F(CachedCodeOnTheCpu, KnowsWhatAWrapperAddsAndLeavesTheHostsArithmetic) {
  const scoped_variable compiler("WAVEFOLD_CXX", wrapper("outer", folder / "inner" + " \"$@\""));
  wrapper("inner", HOST_CXX " \"$@\" -ffast-math");
  EXPECT_EQ(value(is_fast), "1 compiled");
  const volatile float tiny = 0x1p-140F;
  EXPECT_GT(tiny * 2, 0);
  wrapper("inner", HOST_CXX " \"$@\"");
  EXPECT_EQ(value(is_fast), "0 compiled");
}

TEST_F(CachedCodeOnTheCpu, SeesTheFoldersOfAWrapperAndOfCpath) {
  const scoped_variable compiler("WAVEFOLD_CXX", wrapper("cxx", HOST_CXX " \"$@\" -isystem " + folder / "b" +
                                                                    " -isystem " + folder / "c"));
  define("c/value.h", 1);
  EXPECT_EQ(value("#include <value.h>"), "1 compiled");
  define("b/value.h", 2);
  EXPECT_EQ(value("#include <value.h>"), "2 compiled");
  define("a/value.h", 3);
  const scoped_variable path("CPATH", folder / "a");
  EXPECT_EQ(value("#include <value.h>"), "3 compiled");
}

TEST_F(CachedCodeOnTheCpu, NeedsNeitherACompilerNorTmpdirWhenWarm) {
  const std::string prelude = "#include \"" + folder / "value.h" + "\"\n#include <own.h>";
  const std::string inner = wrapper("inner", HOST_CXX " \"$@\" -isystem " + folder / "toolchain");
  const std::string outer = wrapper("outer", inner + " \"$@\"");
  const scoped_variable compiler("WAVEFOLD_CXX", outer);
  folder.write("toolchain/own.h", "");
  define("value.h", 1);
  EXPECT_EQ(value(prelude), "1 compiled");

  const scoped_variable temporary("TMPDIR", folder / "absent");
  fs::remove_all(folder / "toolchain");
  fs::remove(inner);
  EXPECT_EQ(value(prelude), "1 cached");
  wrapper("outer", inner + " \"$@\" -DEDITED");
  EXPECT_ANY_THROW(value(prelude));
  fs::remove(outer);
  EXPECT_EQ(value(prelude), "1 cached");
  define("value.h", 2);
  EXPECT_ANY_THROW(value(prelude));
}

} // namespace
