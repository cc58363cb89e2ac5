#pragma once
#include <functional>

namespace wf::cpu {

// Runs `work` on the calling thread, and on up to `helpers` others that are free. `work` must not
// throw, and must be complete when the caller alone runs it.
void run_with_helpers(unsigned helpers, const std::function<void()> &work);

} // namespace wf::cpu
