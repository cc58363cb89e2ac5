// How a kernel tells the host of a bad value among its inputs.
#pragma once
#include "core/arguments.h"
#include <wavefold/device/platform.hpp>

namespace wf::detail {

// Any number of work-items may report at once. They differ only in the value, which is one word.
WF_DEVICE void report(const wfi_reporter &reporter, u64 value, bool is_signed) {
  tell_host(&reporter.to->value, value);
  tell_host(&reporter.to->is_signed, u64{is_signed});
  tell_host(&reporter.to->rule, reporter.rule);
  tell_host(&reporter.to->call, reporter.call);
}

} // namespace wf::detail
