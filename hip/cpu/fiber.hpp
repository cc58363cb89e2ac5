// A work-item's own stack, so that it can stop at a barrier or shuffle.
#pragma once
#include "fiber_stack.hpp"
#include <boost/context/fiber.hpp>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/common_interface_defs.h>
#endif

namespace wf::cpu {

class fiber {
public:
  // `body` must have returned before the next start, and before the fiber is destroyed.
  void start(void (*body)()) {
    other = {std::allocator_arg, lent_stack{stack.context()},
             [this, body](boost::context::fiber &&scheduler) {
               arrive(&scheduler_stack);
               other = std::move(scheduler);
               body();
               depart(scheduler_stack);
               return std::move(other);
             }};
  }

  // From outside. Returns when the body suspends or returns.
  void resume() {
    depart({stack.bottom(), fiber_stack::bytes});
    other = std::move(other).resume();
    arrive(nullptr);
  }

  // From inside.
  void suspend() {
    depart(scheduler_stack);
    other = std::move(other).resume();
    arrive(&scheduler_stack);
  }

private:
  struct lent_stack {
    boost::context::stack_context stack;
    boost::context::stack_context allocate() const { return stack; }
    void deallocate(boost::context::stack_context & /*stack*/) const noexcept {}
  };
  struct extent {
    const void *bottom;
    std::size_t size;
  };

  fiber_stack stack;
  boost::context::fiber other; // whichever side is not running
  extent scheduler_stack{};

  // AddressSanitizer has to be told of every change of stack.
#if defined(__SANITIZE_ADDRESS__)
  static void depart(extent to) { __sanitizer_start_switch_fiber(nullptr, to.bottom, to.size); }
  static void arrive(extent *from) {
    __sanitizer_finish_switch_fiber(nullptr, from ? &from->bottom : nullptr, from ? &from->size : nullptr);
  }
#else
  static void depart(extent /*to*/) {}
  static void arrive(extent * /*from*/) {}
#endif
};

} // namespace wf::cpu
