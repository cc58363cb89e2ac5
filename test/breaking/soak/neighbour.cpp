#include "neighbour.hpp"

#include "worker.hpp"
#include <cinttypes>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

neighbour::neighbour(size_t largest) {
  const std::string size = "--largest=" + std::to_string(largest);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0 || (process = fork()) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start the second process");
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    execl("/proc/self/exe", "wavefold_soak", "--neighbour", size.c_str(), nullptr);
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);
  reports = fdopen(ends[0], "r");
}

void neighbour::wait_until_busy() { std::fgetc(reports); }

std::optional<uint64_t> neighbour::stop() {
  kill(process, SIGUSR1);
  uint64_t calls = 0;
  const bool reported = std::fscanf(reports, "%" SCNu64, &calls) == 1;
  std::fclose(reports);
  int status = -1;
  waitpid(process, &status, 0);
  return reported && status == 0 ? std::optional(calls) : std::nullopt;
}

int run_as_neighbour(size_t largest) {
  constexpr unsigned rounds_between_waits = 64;
  static std::atomic<bool> told_to_stop = false;
  std::signal(SIGUSR1, [](int) { told_to_stop = true; });
  const round_plan plan(large_calls(largest, 1));
  tally counts;
  worker own(plan, counts, 1);
  std::puts("");
  std::fflush(stdout);
  do
    own.run_rounds(rounds_between_waits);
  while (!told_to_stop);
  std::printf("%" PRIu64 "\n", counts.checked_calls.load());
  return counts.wrong_words + counts.refused_calls == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
