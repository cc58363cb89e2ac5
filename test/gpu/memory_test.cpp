// Whose memory a call may use, when scratch goes back, and what a wait waits for.
#include "../support/call.hpp"
#include "../support/user_code.hpp"
#include "runtime.hpp"
#include <atomic>
#include <thread>

namespace {

using namespace std::chrono_literals;
using Memory = with_graphs<device_test>;
constexpr size_t mib = 1 << 20;

// What the library holds of the device's pool, whatever other processes are doing.
uint64_t pooled_bytes() {
  GPU(MemPool_t) pool = nullptr;
  uint64_t bytes = 0;
  require(GPU(DeviceGetDefaultMemPool)(&pool, 0));
  require(GPU(MemPoolGetAttribute)(pool, GPU(MemPoolAttrReservedMemCurrent), &bytes));
  return bytes;
}

template <class Condition> bool comes_true(Condition condition) {
  for (int tries = 0; tries < 2000 && !condition(); ++tries)
    std::this_thread::sleep_for(10ms);
  return condition();
}

wf_status sort(wf_queue *queue, const device_memory &keys, size_t bytes) {
  return wf_sort(queue, WF_U32, WF_ASCENDING, keys.data(), keys.data(), bytes / 4, nullptr);
}

TEST_F(Memory, IsWithinReachOfANewThread) {
  const device_memory memory(queue, std::vector<int32_t>(1000, 1));
  std::thread([&] {
    EXPECT_EQ(wf_inclusive_sum(queue, memory.data<int32_t>(), memory.data<int32_t>(), 1000), WF_OK)
        << wf_last_error();
  }).join();
  EXPECT_EQ(memory.read<int32_t>().back(), 1000);
}

TEST_F(Memory, MayBeAllocatedInsideACapture) {
  const device_memory in(queue, std::vector<int32_t>(100000, 1));
  auto *on = static_cast<GPU(Stream_t)>(wf_queue_stream(queue));
  const graph captured(on, [&] {
    void *inner = nullptr;
    require(GPU(MallocAsync)(&inner, 400000, on));
    EXPECT_EQ(wf_inclusive_scan(queue, WF_I32, WF_SUM, in.data(), inner, 100000, nullptr), WF_OK)
        << wf_last_error();
    EXPECT_EQ(wf_copy(queue, in.data(), inner, 400000), WF_OK) << wf_last_error();
    require(GPU(FreeAsync)(inner, on));
  });
  const stream other;
  captured.replay(other);
  other.wait();
  EXPECT_EQ(in.read<int32_t>().back(), 100000);
}

TEST_F(Memory, OfAGraphOrAQueueGoesBackWithIt) {
  const device_memory keys(queue, 256 * mib);
  const uint64_t before = pooled_bytes();
  for (int i = 0; i < 5; ++i) {
    const graph captured(wf_queue_stream(queue), [&] { require(sort(queue, keys, 256 * mib)); });
    EXPECT_GE(pooled_bytes(), 256 * mib);
  }
  EXPECT_TRUE(comes_true([&] { return pooled_bytes() <= before; })) << pooled_bytes();
  require(sort(test_queue(), keys, 256 * mib));
  EXPECT_LE(pooled_bytes(), before);
}

TEST_F(Memory, OfAGraphOutlastsItsQueuesReports) {
  const device_memory memory(queue, std::vector<int32_t>{0, 9, 1, 1, 0, 0});
  int32_t *words = memory.data<int32_t>();
  const wf_segments segments{sizeof segments, 1, words, WF_I32, 0};
  std::optional<test_queue> capturing(std::in_place);
  const graph captured(wf_queue_stream(*capturing), [&] {
    require(wf_segmented_reduce(*capturing, WF_I32, WF_SUM, words + 2, words + 4, 2, &segments, nullptr));
    require(wf_parallel_for(*capturing, range({64}), function("[](wf::item it) { it.barrier(); }"), nullptr));
  });
  const stream other;
  captured.replay(other);
  other.wait();
  EXPECT_TRUE(refused(wf_queue_wait(*capturing), WF_ERROR_ARGUMENT, "value 9"));
  capturing.reset();
  const test_queue successor;
  require(wf_parallel_for(successor, range({1}), function("[](wf::item) {}"), nullptr));
  captured.replay(other);
  other.wait();
  EXPECT_EQ(wf_queue_wait(successor), WF_OK);
}

TEST_F(Memory, ThatGrewIsNoReasonToWaitForAnotherStream) {
  const device_memory keys(queue, 64 * mib);
  require(sort(queue, keys, 16 * mib));
  require(wf_queue_wait(queue));
  const stream busy;
  static std::atomic<bool> may_end, gave_up;
  require(GPU(StreamAddCallback)(
      busy.handle,
      [](GPU(Stream_t), GPU(Error_t), void *) { gave_up = !comes_true([] { return may_end.load(); }); },
      nullptr, 0));
  require(GPU(MemsetAsync)(keys.data(), 0, 4, busy.handle));
  {
    const graph dropped(wf_queue_stream(queue), [&] { require(sort(queue, keys, 64 * mib)); });
  }
  require(sort(queue, keys, 64 * mib));
  require(wf_queue_wait(queue));
  require(wf_queue_trim(queue));
  may_end = true;
  busy.wait();
  EXPECT_FALSE(gave_up);
}

TEST_F(Memory, NeedsNoRoomToSpareForScratch) {
  if (!setting("WAVEFOLD_TEST_FILL_DEVICE", 0))
    GTEST_SKIP() << "it takes all of the device's memory; set WAVEFOLD_TEST_FILL_DEVICE=1 and run it alone";
  const device_memory keys(queue, 1100 * mib);
  require(sort(queue, keys, 1000 * mib));
  require(wf_queue_wait(queue));
  size_t unused = 0, all = 0;
  require(GPU(MemGetInfo)(&unused, &all));
  const device_memory rest(queue, unused - 300 * mib);
  EXPECT_EQ(sort(queue, keys, 1100 * mib), WF_OK) << wf_last_error();
}

} // namespace
