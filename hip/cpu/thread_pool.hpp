#pragma once
#include <functional>

namespace wf::cpu {

// Runs `work` on the calling thread, and on up to `helpers` others that are free. `work` must not
// throw, and must be complete when the caller alone runs it. It is told the size of the team, all of which
// comes as long as the caller's part has not returned.
void run_with_helpers(unsigned helpers, const std::function<void(unsigned team)> &work);

} // namespace wf::cpu
