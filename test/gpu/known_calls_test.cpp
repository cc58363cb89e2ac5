// Every known call, in a graph that outlives the queue on which it was captured.
#include "../breaking/calls.hpp"
#include "../support/engines.hpp"
#include "runtime.hpp"
#include <optional>

namespace {

using KnownCallGraph = with_graphs<device_test>;

void replay_without_its_queue(const test_queue &survivor, const known_call &call) {
  const device_memory in(survivor, call.in);
  const device_memory out(survivor, call.out_before);
  std::optional<graph> captured;
  {
    const test_queue doomed;
    const engines source(doomed, engine_kind, engine_count, {1}, {engine_offset});
    require(wf_queue_wait(doomed));
    wf_status status = WF_OK;
    captured.emplace(wf_queue_stream(doomed), [&] {
      status = call.make({doomed, source, in.data(), out.data()});
    });
    ASSERT_EQ(status, WF_OK) << wf_last_error();
  }
  EXPECT_TRUE(out.read() == call.out_before) << "it ran during the capture";
  const stream other;
  for (int replay = 0; replay < 2; ++replay) {
    out.write(call.out_before);
    require(wf_queue_wait(survivor));
    captured->replay(other);
    other.wait();
    EXPECT_TRUE(out.read() == call.out_after) << "replay " << replay << " is wrong";
  }
}

TEST_F(KnownCallGraph, ReplaysAfterItsQueueIsDestroyed) {
  for (const call_kind &kind : call_kinds()) {
    const known_call call = kind(capped(100001), 1);
    SCOPED_TRACE(call.name);
    if (call.can_be_captured)
      replay_without_its_queue(queue, call);
  }
}

} // namespace
