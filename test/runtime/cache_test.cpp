// The one way from key to kernel: built in, cached, or compiled now.
#include "support/call.hpp"
#include "support/tables.hpp"
#include <algorithm>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace {

class Cache : public device_test {
protected:
  temporary_folder folder;
  std::string kernels = folder / "kernels";
  scoped_variable cache{"WAVEFOLD_CACHE", kernels};
  scoped_variable cache_home{"XDG_CACHE_HOME", folder / "home"};

  static std::string origin(const std::string &config = shape(2, 1)) {
    return scan_in_new_processes(config)[0];
  }

  static std::string described() {
    char text[8192];
    require(wf_cache_describe(text, sizeof text));
    return text;
  }
};

TEST_F(Cache, IsNotNeededForEverydayCalls) {
  const auto is_built_in = [&](const call &row) {
    EXPECT_TRUE(matches_reference(queue, row));
    const wf_kernel_origin from = queue.last_call().kernel_origin;
    EXPECT_TRUE(from == WF_KERNEL_BUILT_IN || from == WF_KERNEL_VENDOR) << row;
  };
  for (wf_type type = WF_I8; type <= WF_F64; ++type) {
    is_built_in({left_difference, type, WF_SUBTRACT, 100});
    for (const entry which : {exclusive_scan, reduce})
      for (const wf_op op : {WF_SUM, WF_MIN, WF_MAX})
        is_built_in({which, type, op, 100});
  }
  for (const wf_type counts : {WF_I8, WF_U8, WF_I32, WF_U32})
    for (wf_type offsets = WF_I32; offsets <= WF_U64; ++offsets)
      is_built_in({exclusive_scan, counts, WF_SUM, 100, "", offsets});
  EXPECT_EQ(files_in(kernels).size(), 0U);
}

TEST_F(Cache, KeepsEachKernelPrivatelyForTheNextProcess) {
  EXPECT_EQ(origin(), "compiled");
  EXPECT_EQ(origin(), "cached");
  EXPECT_EQ(origin(shape(2, 1, "size_limit=64")), "cached");
  EXPECT_EQ(origin(shape(2, 2)), "compiled");
  struct stat facts {};
  ASSERT_EQ(stat(kernels.c_str(), &facts), 0);
  EXPECT_EQ(facts.st_mode & 0777, 0700U);
}

TEST_F(Cache, IsUnderTheUsersFolderByDefault) {
  const scoped_variable unset("WAVEFOLD_CACHE", {});
  EXPECT_EQ(origin(), "compiled");
  EXPECT_EQ(files_in(folder / "home/wavefold/kernels").size(), 1U);
}

TEST_F(Cache, MayBeOffOrOutOfReach) {
  for (const std::string &place : {std::string("off"), folder.write("file", "") + "/below"}) {
    const scoped_variable unusable("WAVEFOLD_CACHE", place);
    EXPECT_EQ(origin(), "compiled") << place;
    EXPECT_EQ(files_in(place).size() + files_in(folder / "home").size(), 0U);
    EXPECT_EQ(described(),
              place == "off" ? "off" : "off (" + place + " is not used: no such folder can be made)");
  }
}

TEST_F(Cache, ServesWhenReadOnly) {
  ASSERT_EQ(origin(), "compiled");
  ASSERT_EQ(chmod(kernels.c_str(), 0500), 0);
  // Root may write anywhere. One thread gives that up, for the processes that it starts.
  std::thread([&] {
    if (geteuid() == 0 && prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) != 0)
      GTEST_SKIP() << "root cannot give up its right to write here";
    EXPECT_EQ(origin(), "cached");
    EXPECT_EQ(origin(shape(2, 2)), "compiled");
  }).join();
  EXPECT_EQ(files_in(kernels).size(), 1U);
  chmod(kernels.c_str(), 0700);
}

TEST_F(Cache, ServesWhereTheGroupCanWriteButNotWithAFileThatItCan) {
  const mode_t before = umask(002);
  mkdir(kernels.c_str(), 0777);
  EXPECT_EQ(origin(), "compiled");
  umask(before);
  EXPECT_EQ(origin(), "cached");
  ASSERT_EQ(chmod(files_in(kernels).at(0).c_str(), 0660), 0);
  EXPECT_EQ(origin(), "compiled");
}

TEST_F(Cache, GivesWayToTheDefaultWhereOthersCanWriteAndSaysSo) {
  ASSERT_EQ(origin(), "compiled");
  EXPECT_EQ(described(), kernels);
  ASSERT_EQ(chmod(kernels.c_str(), 0777), 0);
  EXPECT_EQ(origin(), "compiled");
  EXPECT_EQ(origin(), "cached");
  const std::string why =
      folder / "home/wavefold/kernels (" + kernels + " is refused: every user may write it)";
  EXPECT_EQ(described(), why);
  const scoped_variable log("WAVEFOLD_LOG", "1");
  EXPECT_TRUE(contains(origin(), why));
}

TEST_F(Cache, IsRefusedInAnotherUsersFolder) {
  const bool can_give_away =
      mkdir(kernels.c_str(), 0700) == 0 && chown(kernels.c_str(), geteuid() + 1, -1) == 0;
  const scoped_variable foreign("WAVEFOLD_CACHE", can_give_away ? kernels : "/");
  EXPECT_TRUE(contains(described(), "is refused: another user owns it"));
}

TEST_F(Cache, ReplacesADamagedFile) {
  ASSERT_EQ(origin(), "compiled");
  const std::string path = files_in(kernels).at(0);
  const std::string good = read_file(path);
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string &damaged : {std::string(), good.substr(0, good.size() / 2), flipped}) {
    write_file(path, damaged);
    EXPECT_EQ(origin(), "compiled") << damaged.size() << " of " << good.size() << " bytes";
    EXPECT_EQ(origin(), "cached");
  }
}

TEST_F(Cache, TellsAnotherKernelUnderItsName) {
  ASSERT_EQ(origin(shape(2, 2)), "compiled");
  const std::string other = read_file(files_in(kernels).at(0));
  ASSERT_EQ(origin(), "compiled");
  for (const std::string &path : files_in(kernels))
    write_file(path, other);
  EXPECT_EQ(origin(), "compiled");
}

TEST_F(Cache, IsSharedByManyProcesses) {
  const std::vector<std::string> printed = scan_in_new_processes(shape(2, 1), 6);
  EXPECT_EQ(std::count(printed.begin(), printed.end(), "compiled"), 1);
  EXPECT_EQ(std::count(printed.begin(), printed.end(), "cached"), 5);
  EXPECT_EQ(files_in(kernels).size(), 1U);
  EXPECT_EQ(origin(), "cached");
}

class WithNoCompiler : public Cache {
protected:
  scoped_variable compiler{"WAVEFOLD_CXX", folder / "no-compiler"};

  void SetUp() override {
    Cache::SetUp();
    if (!IsSkipped() && !on_cpu())
      GTEST_SKIP() << "a GPU's compiler is linked in, and cannot be taken away";
  }
};

TEST_F(WithNoCompiler, ACallsOwnConfigIsRefused) {
  const std::string printed = origin();
  EXPECT_TRUE(contains(printed, "WF_ERROR_COMPILE"));
  EXPECT_TRUE(contains(printed, "set WAVEFOLD_CXX"));
}

TEST_F(WithNoCompiler, TheKernelsOfTheBuildsCompilerServe) {
  {
    const scoped_variable builds_own("WAVEFOLD_CXX", {});
    ASSERT_EQ(origin(), "compiled");
  }
  EXPECT_EQ(origin(), "cached");
}

TEST_F(WithNoCompiler, AUsersTableGivesWayToTheBuiltInOne) {
  const scoped_variable tables(
      "WAVEFOLD_TABLES",
      folder.write("t.json", table_text("cpu", {R"("block_size": 2, "items_per_thread": 1)"})));
  EXPECT_EQ(origin(""), "built in");
  EXPECT_EQ(origin("size_limit=64"), "built in");
  const scoped_variable log("WAVEFOLD_LOG", "1");
  EXPECT_TRUE(contains(origin(""), "t.json asks for a kernel that cannot be compiled"));
}

TEST_F(WithNoCompiler, AFailingOneIsQuoted) {
  ASSERT_EQ(chmod(folder.write("no-compiler", "#!/bin/sh\necho out of cheese\nexit 1\n").c_str(), 0700), 0);
  EXPECT_TRUE(contains(origin(), "failed:\nout of cheese"));
  EXPECT_EQ(files_in(kernels).size(), 0U);
}

} // namespace
