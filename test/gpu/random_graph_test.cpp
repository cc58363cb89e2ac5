// wf_generate in a graph: the states are on the device, so each replay goes on in the stream.
#include "../support/engines.hpp"
#include "runtime.hpp"
#include <optional>

namespace {

using RandomGraph = with_graphs<device_test>;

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

TEST_F(RandomGraph, HasAPoissonTableOfItsOwn) {
  constexpr size_t n = 10000;
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {4});
  const engines twin = engines::at(queue, WF_PHILOX4X32_10, {4});
  const distribution inside(WF_POISSON, 5), outside(WF_POISSON, 900);
  const device_memory out(queue, n * sizeof(uint32_t));
  require(wf_queue_wait(queue));
  const graph captured(wf_queue_stream(queue),
                       [&] { require(wf_generate(queue, source, inside, WF_U32, out.data(), n, nullptr)); });
  const stream other;
  for (int replay = 0; replay < 2; ++replay) {
    EXPECT_TRUE(source.generate<uint32_t>(outside, n) == twin.generate<uint32_t>(outside, n));
    captured.replay(other);
    other.wait();
    EXPECT_TRUE(out.read<uint32_t>() == twin.generate<uint32_t>(inside, n));
  }
}

TEST_F(RandomGraph, KeepsItsEnginesAlive) {
  constexpr size_t n = 1000;
  const device_memory out(queue, n * sizeof(uint32_t));
  const char *body = "[](wf::item, wf::engine_accessor<wf::philox4x32_10> states, uint32_t *out, size_t n) {"
                     "  auto engine = states.load(0);"
                     "  for (size_t i = 0; i < n; ++i) out[i] = engine.bits();"
                     "  states.store(engine, 0);"
                     "}";
  for (const bool in_kernel : {false, true}) {
    std::optional<engines> source = engines::at(queue, WF_PHILOX4X32_10, {4});
    require(wf_queue_wait(queue));
    const graph captured(wf_queue_stream(queue), [&] {
      require(in_kernel ? wf_parallel_for(queue, range({1}),
                                          function(body, source->access(), out.data<uint32_t>(), n), nullptr)
                        : wf_generate(queue, *source, distribution(WF_BITS), WF_U32, out.data(), n, nullptr));
    });
    source.reset();
    const engines successor = engines::at(queue, WF_PHILOX4X32_10, {5}); // would take the freed memory
    const std::string before = successor.exported();
    const stream other;
    captured.replay(other);
    other.wait();
    EXPECT_TRUE(out.read<uint32_t>() ==
                engines::at(queue, WF_PHILOX4X32_10, {4}).generate<uint32_t>(distribution(WF_BITS), n));
    EXPECT_EQ(successor.exported(), before);
  }
}

TEST_F(RandomGraph, BranchesOfOneCaptureTakeTurns) {
  const size_t n = capped(1 << 22);
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {4});
  const device_memory out(queue, 2 * n * sizeof(uint32_t));
  const test_queue branch;
  require(wf_queue_wait(queue));
  const auto follow = [](wf_queue *later, wf_queue *earlier) {
    GPU(Event_t) event = nullptr;
    require(GPU(EventCreateWithFlags)(&event, GPU(EventDisableTiming)));
    require(GPU(EventRecord)(event, static_cast<GPU(Stream_t)>(wf_queue_stream(earlier))));
    require(GPU(StreamWaitEvent)(static_cast<GPU(Stream_t)>(wf_queue_stream(later)), event, 0));
    require(GPU(EventDestroy)(event));
  };
  const graph captured(wf_queue_stream(queue), [&] {
    follow(branch, queue);
    require(wf_generate(branch, source, distribution(WF_BITS), WF_U32, out.data(), n, nullptr));
    require(wf_generate(queue, source, distribution(WF_BITS), WF_U32, out.data<uint32_t>() + n, n, nullptr));
    follow(queue, branch);
  });
  const stream other;
  captured.replay(other);
  other.wait();
  EXPECT_TRUE(out.read<uint32_t>() ==
              engines::at(queue, WF_PHILOX4X32_10, {4}).generate<uint32_t>(distribution(WF_BITS), 2 * n));
}

} // namespace
