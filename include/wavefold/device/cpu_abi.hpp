// How a kernel reaches the CPU runtime. Pointers, not symbols, so that kernels compiled at run time
// link against nothing and work with the static library too. Users' images and programs are built
// against this layout, so it may only grow at its end.
#pragma once
#include "base.hpp"

namespace wf::detail {

struct cpu_context {
  u32 thread, block; // the runtime sets `thread` whenever it switches fibers
  void *shared_memory;
  void (*block_barrier)();
  // Waits for all of `lanes`, and returns the word that lane `from` of them passed.
  u32 (*shuffle)(lane_range lanes, u32 word, u32 from);
  // Lets other waves and blocks run: at every turn of a spin, and under a hostile schedule at every atomic.
  void (*yield)(bool spinning);
  u64 (*ballot)(lane_range lanes, bool vote);
  void (*leave)(); // ends the work-item, and does not return
  u32 wave_size;
};

using cpu_entry = void (*)(const cpu_context *context, const void *arguments);

} // namespace wf::detail
