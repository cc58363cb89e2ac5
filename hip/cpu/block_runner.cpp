#include "block_runner.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

namespace wf::cpu {
namespace {

thread_local block_runner *current;

constexpr uint32_t spins_before_yielding = 256;
// Work-items are picked at random, so one that could advance misses this many with a probability of e^-64.
constexpr uint32_t chances_to_advance = 64;

} // namespace

block_runner::block_runner(const wfi_cpu_grid &grid, const std::atomic<bool> &failed, turns::seat *seat)
    : grid(grid), failed(failed), seat(seat), fibers(workspace::of_this_thread().fibers) {
  context.shared_memory = workspace::of_this_thread().shared_memory(grid.shared_bytes);
  context.block_barrier = [] { current->barrier(); };
  context.shuffle = [](detail::lane_range lanes, uint32_t word, uint32_t from) {
    return current->exchange(lanes, word, from).result;
  };
  context.yield = [](bool spinning) { current->yield(spinning); };
  context.ballot = [](detail::lane_range lanes, bool vote) -> detail::u64 {
    return current->exchange(lanes, vote, 0).votes;
  };
  context.leave = [] { current->leave(); };
  context.wave_size = grid.wave_size;
  items.resize(grid.block_size);
  exits.resize(grid.block_size);
  if (grid.block_size == 1)
    return;
  while (fibers.size() < grid.block_size)
    fibers.emplace_back();
  ready.resize((grid.block_size + grid.wave_size - 1) / grid.wave_size);
}

void block_runner::run(uint32_t block) {
  current = this;
  context.block = block;
  if (grid.schedule != 0) {
    random.seed(mixed(grid.schedule, block));
    if (grid.shared_bytes > 0) // no block may count on what the last one left
      std::memset(context.shared_memory, 0xa5, grid.shared_bytes);
  }
  if (grid.block_size == 1)
    run_work_item();
  else
    run_fibers();
  if (spins_for_ever)
    throw describe_deadlock();
}

void block_runner::run_work_item() {
  std::jmp_buf exit;
  exits[context.thread] = &exit;
  if (setjmp(exit) == 0 && !abandoning)
    reinterpret_cast<detail::cpu_entry>(grid.entry)(&context, grid.arguments);
  has_advanced = true;
}

// An exception would end the process in a noexcept kernel. As on a GPU, no destructor runs.
void block_runner::leave() { std::longjmp(*exits[context.thread], 1); }

void block_runner::run_fibers() {
  at_barrier = finished = 0;
  for (uint32_t thread = 0; thread < grid.block_size; ++thread) {
    fibers[thread].start([] {
      current->run_work_item();
      current->items[current->context.thread].waits = state::finished;
      ++current->finished;
    });
    wake(thread);
  }
  for (size_t turn = 0; ready_count > 0 && !failed && !spins_for_ever; ++turn)
    run_wave(ready[(grid.schedule != 0 ? random() : turn) % ready.size()]);
  if (finished == grid.block_size)
    return;

  const kernel_fault fault = describe_deadlock();
  abandoning = true;
  for (uint32_t thread = 0; thread < grid.block_size; ++thread)
    if (items[thread].waits != state::finished)
      resume(thread);
  if (!failed)
    throw kernel_fault(fault);
}

// A wave runs as far ahead of the others as it can, which is what shows a missing barrier.
void block_runner::run_wave(lane_queue &wave) {
  for (gave_way = false; wave.size > 0 && !gave_way;) {
    if (grid.schedule != 0)
      std::swap(wave[0], wave[random() % wave.size]);
    --ready_count;
    resume(wave.pop());
  }
}

void block_runner::resume(uint32_t thread) {
  context.thread = thread;
  fibers[thread].resume();
}

void block_runner::wake(uint32_t thread) {
  items[thread].waits = state::ready;
  ready[thread / grid.wave_size].push(thread);
  ++ready_count;
}

void block_runner::suspend() {
  fibers[context.thread].suspend();
  if (abandoning)
    leave();
}

kernel_fault block_runner::describe_deadlock() const {
  const auto stuck = std::find_if(items.begin(), items.end(),
                                  [](const work_item &item) { return item.waits == state::at_shuffle; });
  kernel_fault fault;
  if (spins_for_ever)
    std::snprintf(fault.why, sizeof fault.why,
                  "block %u waits for a value that no running block will publish", context.block);
  else if (stuck == items.end())
    std::snprintf(fault.why, sizeof fault.why, "only %u of the %u work-items of block %u reached a barrier",
                  at_barrier, grid.block_size, context.block);
  else
    std::snprintf(fault.why, sizeof fault.why, "not all of work-items %u to %u of block %u reached a shuffle",
                  stuck->lanes.first, stuck->lanes.first + stuck->lanes.count - 1, context.block);
  return fault;
}

void block_runner::barrier() {
  if (grid.block_size == 1)
    return;
  has_advanced = true;
  items[context.thread].waits = state::at_barrier;
  if (++at_barrier == grid.block_size) {
    if (is_interrupted())
      pass_turn();
    at_barrier = 0;
    for (uint32_t thread = 0; thread < grid.block_size; ++thread)
      wake(thread);
  }
  suspend();
}

const block_runner::work_item &block_runner::exchange(detail::lane_range lanes, uint32_t word,
                                                      uint32_t from) {
  work_item &own = items[context.thread];
  if (lanes.count == 1)
    return own = {state::ready, lanes, word, 0, word, word != 0};
  has_advanced = true;
  own = {state::at_shuffle, lanes, word, from % lanes.count};
  // From the last lane down: lanes mostly arrive in order, so this mostly ends at once.
  const auto group = items.rend() - (lanes.first + lanes.count);
  const bool complete = std::all_of(group, group + lanes.count, [&](const work_item &item) {
    return item.waits == state::at_shuffle && item.lanes.first == lanes.first &&
           item.lanes.count == lanes.count;
  });
  // Lanes of two waves never meet, as on a GPU.
  if (complete && lanes.first / grid.wave_size == (lanes.first + lanes.count - 1) / grid.wave_size) {
    uint64_t votes = 0;
    for (uint32_t lane = 0; lane < lanes.count; ++lane)
      votes |= uint64_t{items[lanes.first + lane].word != 0} << lane;
    for (uint32_t thread = lanes.first; thread < lanes.first + lanes.count; ++thread) {
      items[thread].votes = votes;
      items[thread].result = items[lanes.first + items[thread].from].word;
      wake(thread);
    }
  }
  suspend();
  return own;
}

void block_runner::yield(bool spinning) {
  has_advanced |= !spinning;
  if (!spinning && !is_interrupted())
    return;
  if (seat)
    pass_turn();
  else if (++spins % spins_before_yielding == 0)
    std::this_thread::yield();
  if (grid.block_size > 1) {
    gave_way = true;
    wake(context.thread);
    suspend();
  }
  if (spinning && (failed || spins_for_ever))
    leave();
}

bool block_runner::is_interrupted() { return seat && random() % 4 == 0; }

void block_runner::pass_turn() {
  const uint64_t idle_passes = seat->pass(std::exchange(has_advanced, false));
  spins_for_ever |= idle_passes > uint64_t{chances_to_advance} * grid.block_size;
}

} // namespace wf::cpu
