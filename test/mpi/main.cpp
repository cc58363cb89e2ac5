#include "ranks.hpp"
#include <cstdio>

// NOLINTNEXTLINE(bugprone-exception-escape): one that escapes ends every rank, as it should
int main(int argc, char **argv) {
  const auto says_mpi_is_not_running = [] {
    const auto result = refused(wf_mpi_reduce_f(0, nullptr, WF_I32, WF_SUM, nullptr, nullptr, 0, nullptr),
                                WF_ERROR_ARGUMENT, "MPI is not running");
    std::fputs(result.message(), stdout);
    return static_cast<bool>(result);
  };
  const bool before = says_mpi_is_not_running();
  MPI_Init(&argc, &argv);
  wf_queue *queue = nullptr;
  const wf_status status = wf_queue_create(0, &queue);
  wf_queue_destroy(queue);
  int failed = 0;
  if (status == WF_ERROR_NO_DEVICE) {
    std::printf("skipped: %s: %s\n", wf_status_name(status), wf_last_error());
  } else {
    testing::InitGoogleTest(&argc, argv);
    GTEST_FLAG_SET(catch_exceptions, false);
    failed = RUN_ALL_TESTS();
  }
  MPI_Finalize();
  return failed || !before || !says_mpi_is_not_running();
}
