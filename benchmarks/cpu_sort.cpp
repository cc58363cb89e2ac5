// wf_sort on the CPU beside std::stable_sort, on 2^24 random 32-bit keys.
#include "timing.hpp"
#include <chrono>
#include <cstdio>
#include <random>

int main() {
  std::vector<uint32_t> keys(1 << 24), ours(keys.size()), theirs;
  std::generate(keys.begin(), keys.end(), std::mt19937(std::random_device()()));
  wf_queue *queue = nullptr;
  check(wf_queue_create(0, &queue));
  const work by_radix = [&] {
    check(wf_sort(queue, WF_U32, WF_ASCENDING, keys.data(), ours.data(), keys.size(), nullptr));
    check(wf_queue_wait(queue));
  };
  const work by_standard = [&] {
    theirs = keys;
    std::stable_sort(theirs.begin(), theirs.end());
  };
  const std::vector<double> seconds = medians({by_radix, by_standard}, 3, [](const work &run) {
    const auto start = std::chrono::steady_clock::now();
    run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
  std::printf("%.1f ms, %.1f times the speed of std::stable_sort\n", seconds[0] * 1e3,
              seconds[1] / seconds[0]);
  wf_queue_destroy(queue);
  return ours == theirs ? EXIT_SUCCESS : EXIT_FAILURE;
}
