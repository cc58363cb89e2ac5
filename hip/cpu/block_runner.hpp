#pragma once
#include "runtime.h"
#include "turns.hpp"
#include "workspace.hpp"
#include <atomic>
#include <csetjmp>
#include <random>
#include <vector>
#include <wavefold/device/cpu_abi.hpp>

namespace wf::cpu {

inline uint32_t mixed(uint64_t seed, uint64_t number) {
  return static_cast<uint32_t>((seed * 0x9e3779b97f4a7c15U + number) * 0xbf58476d1ce4e5b9U >> 33);
}

struct kernel_fault {
  char why[WFI_CPU_FAULT_BYTES];
};

// Runs a grid's blocks on one thread, one after another. A block of one work-item is a plain call.
// Only the constructor allocates: an exception on a fiber would end the process.
class block_runner {
public:
  // There is a seat under a hostile schedule.
  block_runner(const wfi_cpu_grid &grid, const std::atomic<bool> &failed, turns::seat *seat);

  // Throws kernel_fault where a barrier, shuffle or spin can never complete. Stops early once `failed` is
  // set.
  void run(uint32_t block);

private:
  enum class state { ready, at_barrier, at_shuffle, finished };
  struct work_item {
    state waits = state::ready;
    detail::lane_range lanes{};
    uint32_t word = 0, from = 0, result = 0;
    uint64_t votes = 0;
  };

  struct lane_queue {
    static constexpr uint32_t capacity = 64; // the widest wave
    uint32_t threads[capacity], first = 0, size = 0;

    uint32_t &operator[](uint32_t i) { return threads[(first + i) % capacity]; }
    void push(uint32_t thread) { (*this)[size++] = thread; }
    uint32_t pop() { return --size, threads[first++ % capacity]; }
  };

  const wfi_cpu_grid &grid;
  const std::atomic<bool> &failed;
  turns::seat *seat;
  std::deque<fiber> &fibers;
  detail::cpu_context context{};
  std::minstd_rand random;
  std::vector<work_item> items;
  std::vector<std::jmp_buf *> exits;
  std::vector<lane_queue> ready; // by wave
  uint32_t ready_count = 0, at_barrier = 0, finished = 0, spins = 0;
  bool abandoning = false, gave_way = false, spins_for_ever = false;
  bool has_advanced = false; // done anything but spin, since it last passed the turn

  void run_fibers();
  void run_wave(lane_queue &wave);
  void resume(uint32_t thread);
  void wake(uint32_t thread);
  void suspend();
  kernel_fault describe_deadlock() const;

  void run_work_item();
  [[noreturn]] void leave();
  void barrier();
  const work_item &exchange(detail::lane_range lanes, uint32_t word, uint32_t from);
  void yield(bool spinning);
  bool is_interrupted();
  void pass_turn();
};

} // namespace wf::cpu
