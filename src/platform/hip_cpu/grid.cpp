// The HIP kernel that HIP-CPU launches, around a Wavefold kernel's entry.
//
// HIP-CPU's barriers, shuffles and ballots each pass control round the whole block, and are right only if
// every thread makes the same calls. So a block goes in rounds: each work-item runs up to its next
// collective, then all threads call HIP-CPU's, and those whose group was complete go on with the result.
#include "grid.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cpu/fiber.hpp>
#include <csetjmp>
#include <cstdio>
#include <deque>
#include <thread>
#include <wavefold/device/cpu_abi.hpp>

namespace wf::hip_cpu {
namespace {

using detail::lane_range;

constexpr uint32_t shared_alignment = 256, spins_before_yielding = 256;

struct launch {
  const wfi_cpu_grid &grid;
  char *why;
  std::atomic<wf_status> status = WF_OK;

  bool failed() const { return status != WF_OK; }
  template <class... Values> void fail(wf_status cause, const char *format, Values... values) {
    if (wf_status none = WF_OK; status.compare_exchange_strong(none, cause))
      std::snprintf(why, WFI_CPU_FAULT_BYTES, format, values...);
  }
};

enum class state { ready, at_barrier, at_shuffle, at_ballot, finished };

struct work_item {
  state waits = state::ready;
  lane_range lanes{};
  uint32_t word = 0, from = 0;
  uint64_t result = 0;
  std::jmp_buf *exit = nullptr;
};

struct block {
  launch *parent;
  detail::cpu_context context;
  std::fenv_t callers_environment;
  std::vector<work_item> items;
  std::deque<cpu::fiber> stacks; // HIP-CPU's own have 7 KB, and no guard
  bool shuffles, votes, is_over; // in this round
  uint32_t spins;

  work_item &own() { return items[context.thread]; }
  bool is_lone() const { return parent->grid.block_size == 1; }
};
__shared__ block current;

// ---- What a work-item calls.

// As on a GPU, no destructor runs.
void leave() { std::longjmp(*current.own().exit, 1); }

void end_turn(state waits) {
  current.own().waits = waits;
  if (!current.is_lone())
    current.stacks[current.context.thread].suspend();
  if (current.parent->failed())
    leave();
}

uint64_t exchange(state kind, lane_range lanes, uint32_t word, uint32_t from) {
  if (lanes.count == 1)
    return word;
  work_item &own = current.own();
  own.lanes = lanes;
  own.word = word;
  own.from = lanes.first + from % lanes.count;
  end_turn(kind);
  return own.result;
}

void yield(bool spinning) {
  if (!spinning)
    return;
  if (++current.spins % spins_before_yielding == 0)
    std::this_thread::yield();
  end_turn(state::ready);
}

void run_work_item() {
  std::jmp_buf exit;
  current.own().exit = &exit;
  const wfi_cpu_grid &grid = current.parent->grid;
  if (setjmp(exit) == 0 && !current.parent->failed())
    reinterpret_cast<detail::cpu_entry>(grid.entry)(&current.context, grid.arguments);
  current.own().waits = state::finished;
}

// ---- What a block's first thread does for all.

void open_block(launch &parent, std::byte *shared) noexcept {
  current.parent = &parent;
  current.context = {
      0,
      blockIdx.x,
      shared + -reinterpret_cast<uintptr_t>(shared) % shared_alignment,
      [] { end_turn(state::at_barrier); },
      [](lane_range lanes, uint32_t word, uint32_t from) -> uint32_t {
        return exchange(state::at_shuffle, lanes, word, from);
      },
      yield,
      [](lane_range lanes, bool vote) -> detail::u64 { return exchange(state::at_ballot, lanes, vote, 0); },
      leave,
      warpSize,
  };
  // A program built with fast-math flushes denormals in all its threads, which would change results.
  std::fegetenv(&current.callers_environment);
  std::fesetenv(FE_DFL_ENV);
  try {
    while (!current.is_lone() && current.stacks.size() < blockDim.x)
      current.stacks.emplace_back();
    current.items.assign(blockDim.x, {});
    current.is_over = parent.failed();
  } catch (const std::bad_alloc &) {
    parent.fail(WF_ERROR_MEMORY, "out of memory for a block's %u work-items", parent.grid.block_size);
    current.is_over = true;
  }
}

bool is_exchanging(const work_item &item) {
  return item.waits == state::at_shuffle || item.waits == state::at_ballot;
}

void release_group(work_item &leader) {
  work_item *const end = &leader + leader.lanes.count;
  const bool complete = std::all_of(&leader, end, [&](const work_item &item) {
    return item.waits == leader.waits && item.lanes.first == leader.lanes.first &&
           item.lanes.count == leader.lanes.count;
  });
  if (!complete)
    return;
  (leader.waits == state::at_shuffle ? current.shuffles : current.votes) = true;
  std::for_each(&leader, end, [](work_item &item) { item.waits = state::ready; });
}

uint32_t count_of(state wanted) {
  return std::count_if(current.items.begin(), current.items.end(),
                       [wanted](const work_item &item) { return item.waits == wanted; });
}

void report_deadlock() {
  const auto stuck = std::find_if(current.items.begin(), current.items.end(), is_exchanging);
  if (stuck == current.items.end())
    current.parent->fail(WF_ERROR_DEVICE, "only %u of the %zu work-items of block %u reached a barrier",
                         count_of(state::at_barrier), current.items.size(), current.context.block);
  else
    current.parent->fail(WF_ERROR_DEVICE, "not all of work-items %u to %u of block %u reached a shuffle",
                         stuck->lanes.first, stuck->lanes.first + stuck->lanes.count - 1,
                         current.context.block);
}

void plan_round() {
  std::vector<work_item> &items = current.items;
  current.shuffles = current.votes = false;
  for (uint32_t thread = 0; thread < items.size(); ++thread)
    if (is_exchanging(items[thread]) && items[thread].lanes.first == thread)
      release_group(items[thread]);
  current.is_over = count_of(state::finished) == items.size();
  if (current.is_over || count_of(state::ready) > 0)
    return;
  if (count_of(state::at_barrier) < items.size())
    report_deadlock(); // those woken next will leave
  for (work_item &item : items)
    if (item.waits != state::finished)
      item.waits = state::ready;
}

// ---- What every thread does.

void take_rounds(uint32_t thread) {
  work_item &own = current.items[thread];
  current.stacks[thread].start(run_work_item);
  for (state asked = state::ready;;) {
    if (own.waits == state::ready) {
      current.context.thread = thread;
      current.stacks[thread].resume();
      asked = own.waits;
    }
    __syncthreads();
    if (thread == 0)
      plan_round();
    __syncthreads();
    if (current.is_over)
      return;
    const uint32_t word = current.shuffles ? __shfl(own.word, own.from % warpSize) : 0;
    const uint64_t votes = current.votes ? __ballot(own.word != 0) : 0;
    if (asked == state::at_shuffle)
      own.result = word;
    else if (asked == state::at_ballot)
      own.result = votes >> own.lanes.first % warpSize & ~uint64_t{0} >> (warpSize - own.lanes.count);
  }
}

__global__ void run_block(launch *parent) {
  HIP_DYNAMIC_SHARED(std::byte, shared)
  const uint32_t thread = threadIdx.x;
  if (thread == 0)
    open_block(*parent, shared);
  __syncthreads();
  if (!current.is_over)
    current.is_lone() ? run_work_item() : take_rounds(thread);
  __syncthreads();
  if (thread == 0)
    std::fesetenv(&current.callers_environment);
}

} // namespace

wf_status run_grid(const wfi_cpu_grid &grid, hipStream_t stream, char why[WFI_CPU_FAULT_BYTES]) {
  launch own{grid, why};
  hipLaunchKernelGGL(run_block, dim3(grid.blocks), dim3(grid.block_size),
                     grid.shared_bytes + shared_alignment, stream, &own);
  if (const hipError_t code = wait_for(stream); code != hipSuccess)
    own.fail(WF_ERROR_DEVICE, "HIP-CPU failed: %s", hipGetErrorString(code));
  return own.status;
}

} // namespace wf::hip_cpu
