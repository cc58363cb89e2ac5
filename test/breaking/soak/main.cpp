// Mixed calls on four queues, beside a second process, with every result checked. See docs/testing.md.
#include "insides.h"
#include "neighbour.hpp"
#include "worker.hpp"
#include <chrono>
#include <cinttypes>
#include <deque>
#include <fstream>
#include <future>
#include <getopt.h>
#include <malloc.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
extern "C" size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace {

constexpr int no_device = 77; // ctest's code for a skipped test
constexpr unsigned queues = 4, waits_between_renewals = 16;
constexpr const char *usage = R"(usage: wavefold_soak [OPTION=NUMBER]...
  --calls      to make and check (1000000)
  --seconds    after which to stop early, and report (no limit)
  --patience   seconds with no call returning that count as a hang (30)
  --largest    items in the largest call (8388608)
  --rounds     of some 300 calls that a queue makes between two waits (8)
  --seed       of the sizes, items and order (1)
)";

struct settings {
  uint64_t calls = 1000000, seconds = UINT32_MAX, patience = 30, largest = 1 << 23, rounds = 8, seed = 1;
  bool is_neighbour = false, wants_help = false;
};

settings parse(int argc, char **argv) {
  settings given;
  uint64_t *const numbers[] = {&given.calls,   &given.seconds, &given.patience,
                               &given.largest, &given.rounds,  &given.seed};
  const option options[] = {{"calls", required_argument, nullptr, 0},
                            {"seconds", required_argument, nullptr, 0},
                            {"patience", required_argument, nullptr, 0},
                            {"largest", required_argument, nullptr, 0},
                            {"rounds", required_argument, nullptr, 0},
                            {"seed", required_argument, nullptr, 0},
                            {"neighbour", no_argument, nullptr, 'n'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
  for (int index = 0, found = 0; (found = getopt_long(argc, argv, "", options, &index)) != -1;) {
    char *end = nullptr;
    if (found == 'n')
      given.is_neighbour = true;
    else if (found == 'h')
      given.wants_help = true;
    else if (found != 0 || (*numbers[index] = std::strtoull(optarg, &end, 10)) == 0 || *end)
      throw std::invalid_argument(usage);
  }
  if (optind != argc)
    throw std::invalid_argument(usage);
  return given;
}

double seconds_so_far() {
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct memory_use {
  int64_t heap = 0, resident = 0, scratch = 0, driver = 0;
};

memory_use measure(const std::deque<worker> &workers) {
  memory_use use;
#ifdef __SANITIZE_ADDRESS__ // which keeps freed memory resident
  use.heap = __sanitizer_get_current_allocated_bytes();
#else
  use.heap = mallinfo2().uordblks + mallinfo2().hblkhd;
  std::ifstream("/proc/self/statm") >> use.resident >> use.resident;
  use.resident *= sysconf(_SC_PAGESIZE);
#endif
  for (const worker &each : workers)
    use.scratch += each.scratch_bytes();
  use.driver = driver_bytes();
  return use;
}

// A driver and malloc keep pools, which settle slowly. Over a million calls, a leak of malloc's
// smallest block in one call of eight still passes the limit for the heap.
bool is_growth(const memory_use &change, uint64_t calls) {
  constexpr int64_t mebibyte = 1 << 20;
  const int64_t excused =
      SOAK_RUNTIME_LEAKS ? 128 * calls : 0; // 64 for the call's launch, and for its check's
  return change.heap - excused > (SOAK_ON_GPU ? 2 * mebibyte : mebibyte / 16) ||
         change.resident - excused > 32 * mebibyte || change.scratch > 0 || change.driver > 4 * mebibyte;
}

struct outcome {
  memory_use growth;
  std::optional<uint64_t> neighbours_calls;
};

// Stops at `share` of the calls, or of the time that is left.
void run_for(double share, const settings &given, std::deque<worker> &workers, const tally &counts) {
  const double calls = share * given.calls;
  const double deadline = share * given.seconds + (1 - share) * seconds_so_far();
  std::vector<std::future<void>> threads;
  threads.reserve(workers.size());
  for (worker &each : workers)
    threads.push_back(std::async(std::launch::async, [&] {
      unsigned waits = 0;
      do {
        if (waits++ % waits_between_renewals == 0)
          each.renew_objects();
        each.run_rounds(given.rounds);
      } while (counts.checked_calls < calls && seconds_so_far() < deadline);
    }));
  for (std::future<void> &thread : threads)
    thread.get();
}

outcome soak(const settings &given, neighbour &second_process, tally &counts) {
  const round_plan plan(mixed_calls(given.largest, given.seed));
  std::deque<worker> workers;
  for (unsigned i = 0; i < queues; ++i, ++counts.heartbeats)
    workers.emplace_back(plan, counts, given.seed + i);
  second_process.wait_until_busy();

  run_for(0.1, given, workers, counts); // by when kernels are loaded, and scratch has grown
  const memory_use warm = measure(workers);
  run_for(1, given, workers, counts);
  const memory_use last = measure(workers);
  return {{last.heap - warm.heap, last.resident - warm.resident, last.scratch - warm.scratch,
           last.driver - warm.driver},
          second_process.stop()};
}

const char *fault_in(const tally &counts, const outcome &result) {
  return counts.refused_calls > 0                         ? "FAILED (refused calls)"
         : counts.wrong_words > 0                         ? "FAILED (wrong results)"
         : counts.wraps == 0                              ? "FAILED (the counter never wrapped)"
         : !result.neighbours_calls                       ? "FAILED (the second process)"
         : is_growth(result.growth, counts.checked_calls) ? "FAILED (memory grew)"
                                                          : nullptr;
}

void summarise(const char *verdict, const wf_device_info &device, const tally &counts,
               const outcome &result) {
  std::printf("%s: calls=%" PRIu64 " queues=%u seconds=%.1f wrong_words=%" PRIu64 " refused=%" PRIu64
              " wraps=%" PRIu64 " second_process_calls=%" PRIu64 " growth_bytes(heap=%" PRId64
              " resident=%" PRId64 " scratch=%" PRId64 " device=%" PRId64 ") on %s\n",
              verdict, counts.checked_calls.load(), queues, seconds_so_far(), counts.wrong_words.load(),
              counts.refused_calls.load(), counts.wraps.load(), result.neighbours_calls.value_or(0),
              result.growth.heap, result.growth.resident, result.growth.scratch, result.growth.driver,
              device.name);
  std::fflush(stdout);
}

// Returns once the work has ended, or has stalled. It counts its own looks rather than the clock's
// seconds, so that a paused machine is no hang.
bool hangs(const std::future<outcome> &work, const tally &counts, uint64_t patience) {
  for (uint64_t idle = 0, last = 0; work.wait_for(std::chrono::seconds(1)) != std::future_status::ready;) {
    const uint64_t now = counts.heartbeats;
    idle = now == last ? idle + 1 : 0;
    last = now;
    if (idle >= patience)
      return true;
  }
  return false;
}

int run(const settings &given) {
  auto device = blank<wf_device_info>();
  if (wf_device_describe(0, &device) != WF_OK) {
    std::fprintf(stderr, "skipped: %s\n", wf_last_error());
    return no_device;
  }
  neighbour second_process(given.largest);
  tally counts;
  std::future<outcome> work =
      std::async(std::launch::async, [&] { return soak(given, second_process, counts); });
  if (hangs(work, counts, given.patience)) {
    summarise("FAILED (a hang)", device, counts, {});
    std::_Exit(EXIT_FAILURE);
  }
  try {
    const outcome result = work.get();
    const char *fault = fault_in(counts, result);
    const char *success = counts.checked_calls < given.calls ? "ok until the time limit" : "ok";
    summarise(fault ? fault : success, device, counts, result);
    return fault ? EXIT_FAILURE : EXIT_SUCCESS;
  } catch (const std::exception &) {
    summarise("FAILED (an error)", device, counts, {});
    throw;
  }
}

} // namespace

int main(int argc, char **argv) try {
  seconds_so_far();
  const settings given = parse(argc, argv);
  if (given.wants_help)
    return std::fputs(usage, stdout) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
  return given.is_neighbour ? run_as_neighbour(given.largest) : run(given);
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
