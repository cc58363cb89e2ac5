// The tests run from the repository's root. These variables change them:
//   WAVEFOLD_TEST_SEED        another draw of every random row
//   WAVEFOLD_TEST_ROUNDS      kernels that the property test draws
//   WAVEFOLD_TEST_MAX_ITEMS   a cap on sizes, for emulators and sanitizers
#include "support/call.hpp"
#include "support/user_code.hpp"
#include <cstdio>

constexpr const char *origins[] = {"none", "built in", "cached", "compiled", "vendor"};

// The other end of scan_in_new_processes.
static int scan_and_print_origin(const char *config) try {
  const test_queue queue;
  const auto result = matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 1000, config});
  std::fputs(result ? origins[queue.last_call().kernel_origin] : result.message(), stdout);
  return result ? 0 : 1;
} catch (const std::exception &failure) {
  std::fputs(failure.what(), stdout);
  return 1;
}

// The other end of lambda_in_new_process.
static int run_lambda_and_print_origin(const char *lambda) try {
  const test_queue queue;
  const device_memory out(queue, sizeof(int));
  require(wf_parallel_for(queue, range({1}), function(lambda, out.data()), nullptr));
  std::printf("%d %s", out.read<int>()[0], origins[queue.last_call().kernel_origin]);
  return 0;
} catch (const std::exception &failure) {
  std::fputs(failure.what(), stdout);
  return 1;
}

int main(int argc, char **argv) {
  constexpr std::string_view scan_flag = "--scan=";
  if (argc == 2 && std::strncmp(argv[1], scan_flag.data(), scan_flag.size()) == 0)
    return scan_and_print_origin(argv[1] + scan_flag.size());
  constexpr std::string_view lambda_flag = "--lambda=";
  if (argc == 2 && std::strncmp(argv[1], lambda_flag.data(), lambda_flag.size()) == 0)
    return run_lambda_and_print_origin(argv[1] + lambda_flag.size());

  // The user's own cache and tables are neither read nor written.
  const scoped_variable cache("WAVEFOLD_CACHE", own_program() + ".kernels");
  const scoped_variable tables("WAVEFOLD_TABLES", "");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
