// The memory of a fiber's stack. Its pages are mapped as they are touched.
#pragma once
#include <atomic>
#include <boost/context/stack_context.hpp>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

namespace wf::cpu {

class fiber_stack {
public:
  static constexpr std::size_t bytes = std::size_t{1} << 20;

  fiber_stack()
      : memory(static_cast<char *>(mmap(nullptr, guard_bytes + bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (memory == MAP_FAILED)
      throw std::bad_alloc();
    madvise(memory, guard_bytes + bytes, MADV_NOHUGEPAGE); // or merged stacks would be wholly resident
    is_guarded = guarded < most_guarded && mprotect(memory, guard_bytes, PROT_NONE) == 0;
    guarded += is_guarded;
  }
  fiber_stack(const fiber_stack &) = delete;
  fiber_stack &operator=(const fiber_stack &) = delete;
  ~fiber_stack() {
    munmap(memory, guard_bytes + bytes);
    guarded -= is_guarded;
  }

  const void *bottom() const { return memory + guard_bytes; }

  boost::context::stack_context context() const {
    boost::context::stack_context whole;
    whole.size = bytes;
    whole.sp = memory + guard_bytes + bytes;
    return whole;
  }

private:
  // Linux allows a process 65,530 mappings. A stack with a guard takes two, while those with none merge.
  static constexpr unsigned most_guarded = 8192;
  static inline std::atomic<unsigned> guarded = 0;

  std::size_t guard_bytes = getpagesize();
  char *memory;
  bool is_guarded = false;
};

} // namespace wf::cpu
