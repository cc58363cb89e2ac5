// Forks, and the process's limits.
#include "support/user_code.hpp"
#include <algorithm>
#include <atomic>
#include <fstream>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

class Process : public device_test {
protected:
  void SetUp() override {
    device_test::SetUp();
    if (!IsSkipped() && !takes_cpu_settings())
      GTEST_SKIP() << "only the cpu platform has threads and fibers of its own, and runs in a forked child";
  }

  static bool fills(const char *lambda, const wf_range *shape) {
    const test_queue own;
    std::vector<int> out(shape->global[0]);
    return wf_parallel_for(own, shape, function(lambda, out.data()), nullptr) == WF_OK &&
           std::count(out.begin(), out.end(), 7) == std::ptrdiff_t(out.size());
  }

  template <class Work> static bool succeeds_in_a_child(Work work) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(240); // ends a hang
      _exit(work() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  }
};

TEST_F(Process, AChildCompilesWhatAnotherThreadWasCompiling) {
  const char *lambda = "[](wf::item it, int *out) { out[it.global_id(0)] = 7; /* forked */ }";
  const temporary_folder folder;
  const std::string started = folder / "started";
  const std::string forked = folder / "forked";
  ASSERT_EQ(mkfifo(started.c_str(), 0600) | mkfifo(forked.c_str(), 0600), 0);
  // The first compiler waits until the child has ended.
  const std::string script = "#!/bin/sh\nif [ -p " + started + " ]; then echo >" + started + "; read go <" +
                             forked + "; fi\nexec " HOST_CXX " \"$@\"\n";
  ASSERT_EQ(chmod(folder.write("cxx", script).c_str(), 0700), 0);
  const scoped_variable compiler("WAVEFOLD_CXX", folder / "cxx");
  const scoped_variable cache("WAVEFOLD_CACHE", folder / "kernels");

  std::thread other([&] { EXPECT_TRUE(fills(lambda, range({10}))); });
  read_file(started);
  unlink(started.c_str());
  EXPECT_TRUE(succeeds_in_a_child([&] { return fills(lambda, range({10})); }));
  write_file(forked, "\n");
  other.join();
}

TEST_F(Process, AChildRunsWhileAnotherThreadWasLaunching) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer lets no forked child start threads";
#endif
  const scoped_variable threads("WAVEFOLD_CPU_THREADS", "3");
  const auto launches = [] {
    return fills("[](wf::item it, int *out) { out[it.global_id(0)] = 7; }", range({64}, {}, {1}));
  };
  ASSERT_TRUE(launches());
  std::atomic<bool> done = false;
  std::thread other([&] {
    while (!done)
      EXPECT_TRUE(launches());
  });
  for (int i = 0; i < 30; ++i)
    EXPECT_TRUE(succeeds_in_a_child(launches));
  done = true;
  other.join();
}

// A hostile schedule makes every thread take part. A guard for each stack would take 81,920 mappings.
TEST_F(Process, HasMappingsEnoughForLargeGroupsOnManyThreads) {
  if (capped(SIZE_MAX) != SIZE_MAX)
    GTEST_SKIP() << "40,960 stacks are too many for an emulator or a sanitizer";
  const scoped_variable threads("WAVEFOLD_CPU_THREADS", "40");
  const scoped_variable schedule("WAVEFOLD_CPU_SCHEDULE", "1");
  EXPECT_TRUE(fills("[](wf::item it, int *out) { it.barrier(); out[it.global_id(0)] = 7; }",
                    range({size_t{40} * 1024}, {}, {1024})))
      << wf_last_error();
}

} // namespace
