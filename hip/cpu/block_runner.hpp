#pragma once
#include "fiber.hpp"
#include "runtime.h"
#include <atomic>
#include <csetjmp>
#include <deque>
#include <random>
#include <stdexcept>
#include <vector>
#include <wavefold/device/cpu_abi.hpp>

namespace wf::cpu {

struct kernel_fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs a grid's blocks on one thread, one after another. A block of one work-item is a plain call.
class block_runner {
public:
  block_runner(const wfi_cpu_grid &grid, const std::atomic<bool> &failed);

  // Throws kernel_fault where a barrier or shuffle can never complete. Stops early once `failed` is set.
  void run(uint32_t block);

private:
  enum class state { ready, at_barrier, at_shuffle, finished };
  struct work_item {
    state waits = state::ready;
    detail::lane_range lanes{};
    uint32_t word = 0, from = 0, result = 0;
    uint64_t votes = 0;
  };

  const wfi_cpu_grid &grid;
  const std::atomic<bool> &failed;
  detail::cpu_context context{};
  std::minstd_rand random;
  std::vector<work_item> items;
  std::vector<std::jmp_buf *> exits;
  std::vector<std::deque<uint32_t>> ready; // by wave
  uint32_t ready_count = 0, at_barrier = 0, finished = 0, spins = 0;
  bool abandoning = false, gave_way = false;

  void run_fibers();
  void run_wave(std::deque<uint32_t> &wave);
  void resume(uint32_t thread);
  void wake(uint32_t thread);
  void suspend();
  std::string describe_deadlock() const;

  void run_work_item();
  [[noreturn]] void leave();
  void barrier();
  const work_item &exchange(detail::lane_range lanes, uint32_t word, uint32_t from);
  void yield(bool spinning);
};

} // namespace wf::cpu
