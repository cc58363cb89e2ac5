#include "runtime.h"

#include "block_runner.hpp"
#include "thread_pool.hpp"
#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <numeric>
#include <optional>

namespace wf::cpu {
namespace {

// A program built with fast-math flushes denormals in all its threads, which would change results.
class default_float_environment {
public:
  default_float_environment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  default_float_environment(const default_float_environment &) = delete;
  default_float_environment &operator=(const default_float_environment &) = delete;
  ~default_float_environment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved{};
};

class launch {
public:
  launch(const wfi_cpu_grid &grid, char *why)
      : grid(grid), why(why), order(mixed(grid.schedule, grid.blocks)) {
    if (grid.schedule == 0)
      return;
    const bool reversed = grid.schedule % 2 == 0;
    first = reversed ? grid.blocks - 1 : grid.schedule * 2654435761U % grid.blocks;
    stride = reversed ? grid.blocks - 1 : grid.schedule * 40503U % grid.blocks;
    while (std::gcd(stride, uint64_t{grid.blocks}) != 1)
      ++stride;
  }

  void take_blocks(unsigned team) noexcept {
    const default_float_environment environment;
    std::optional<turns::seat> seat;
    if (grid.schedule != 0)
      seat.emplace(order, team);
    try {
      block_runner runner(grid, failed, seat ? &*seat : nullptr);
      const uint64_t batch = batch_size(team);
      for (uint64_t turn = 0; !failed && (turn = next.fetch_add(batch)) < grid.blocks;)
        for (const uint64_t end = std::min<uint64_t>(turn + batch, grid.blocks); !failed && turn < end;
             ++turn)
          runner.run(static_cast<uint32_t>((first + turn * stride) % grid.blocks));
    } catch (const kernel_fault &fault) {
      fail(WF_ERROR_DEVICE, fault.why);
    } catch (const std::bad_alloc &) {
      fail(WF_ERROR_MEMORY, "out of memory for a block's work-items");
    }
  }

  wf_status outcome() const { return status; }

private:
  alignas(64) std::atomic<uint64_t> next = 0;
  const wfi_cpu_grid &grid;
  char *why;
  turns order;
  uint64_t first = 0, stride = 1;
  wf_status status = WF_OK;
  std::atomic<bool> failed = false;

  // Neighbouring blocks mostly have neighbouring memory, which one core streams faster than two that
  // alternate.
  uint64_t batch_size(unsigned team) const {
    constexpr uint64_t batches_a_thread = 64;
    return grid.schedule != 0 ? 1 : std::max<uint64_t>(1, grid.blocks / (team * batches_a_thread));
  }

  void fail(wf_status cause, const char *message) {
    if (failed.exchange(true))
      return;
    status = cause;
    std::snprintf(why, WFI_CPU_FAULT_BYTES, "%s", message);
  }
};

} // namespace
} // namespace wf::cpu

wf_status wfi_cpu_run(const wfi_cpu_grid *grid, char why[WFI_CPU_FAULT_BYTES]) {
  wf::cpu::launch launch(*grid, why);
  wf::cpu::run_with_helpers(std::min(grid->threads, grid->blocks) - 1,
                            [&launch](unsigned team) { launch.take_blocks(team); });
  return launch.outcome();
}
