// wf_generate in a graph: the states are on the device, so each replay goes on in the stream.
#include "../support/engines.hpp"
#include "runtime.hpp"

namespace {

using RandomGraph = device_test;

TEST_F(RandomGraph, EachReplayGivesTheNextValues) {
  const size_t n = capped(100001);
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {4});
  const engines twin = engines::at(queue, WF_PHILOX4X32_10, {4});
  const device_memory out(queue, n * sizeof(uint32_t));
  require(wf_queue_wait(queue));
  const graph captured(wf_queue_stream(queue), [&] {
    require(wf_generate(queue, source, distribution(WF_BITS), WF_U32, out.data(), n, nullptr));
  });
  const stream other;
  for (int replay = 0; replay < 2; ++replay) {
    captured.replay(other);
    other.wait();
    EXPECT_TRUE(out.read<uint32_t>() == twin.generate<uint32_t>(distribution(WF_BITS), n));
  }
}

} // namespace
