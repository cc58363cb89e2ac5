// Wavefold beside a program's own use of HIP or CUDA.
#include "../support/call.hpp"
#include "runtime.hpp"

namespace {

using Stream = device_test;

test_queue wrapping(void *handle) {
  wf_queue *made = nullptr;
  require(wf_queue_wrap(0, handle, &made));
  return test_queue(made);
}

TEST_F(Stream, OrdersCallsWithTheProgramsWorkAndIsOnlyBorrowed) {
  const size_t n = capped(1 << 24);
  const stream own;
  for (const GPU(Stream_t) handle : {own.handle, GPU(Stream_t){}}) {
    void *memory = nullptr;
    uint8_t last = 0;
    require(GPU(Malloc)(&memory, n));
    {
      const test_queue wrapped = wrapping(handle);
      EXPECT_EQ(wf_queue_stream(wrapped), handle);
      require(GPU(MemsetAsync)(memory, 3, n, handle));
      require(wf_exclusive_scan(wrapped, WF_U8, WF_SUM, memory, memory, n, nullptr));
      require(GPU(MemcpyAsync)(&last, static_cast<uint8_t *>(memory) + n - 1, 1, GPU(MemcpyDeviceToHost),
                               handle));
    }
    require(GPU(StreamSynchronize)(handle));
    EXPECT_EQ(last, static_cast<uint8_t>(3 * (n - 1)));
    require(GPU(Free)(memory));
  }
}

TEST_F(Stream, ReachesHostMemoryThatIsRegistered) {
  std::vector<int32_t> host(10000, 1);
  require(GPU(HostRegister)(host.data(), host.size() * sizeof(int32_t), GPU(HostRegisterMapped)));
  void *mapped = nullptr;
  require(GPU(HostGetDevicePointer)(&mapped, host.data(), 0));
  EXPECT_EQ(wf_inclusive_scan(queue, WF_I32, WF_SUM, mapped, mapped, host.size(), nullptr), WF_OK)
      << wf_last_error();
  EXPECT_EQ(wf_queue_wait(queue), WF_OK);
  EXPECT_EQ(host.back(), 10000);
  require(GPU(HostUnregister)(host.data()));
}

TEST_F(Stream, LeavesTheCurrentDeviceAsItWas) {
  int count = 0;
  require(wf_device_count(&count));
  if (count < 2)
    GTEST_SKIP() << "this needs two GPUs";
  require(GPU(SetDevice)(1));
  EXPECT_TRUE(matches_reference(test_queue(), {inclusive_scan, WF_I32, WF_SUM, 100000}));
  int current = -1;
  require(GPU(GetDevice)(&current));
  EXPECT_EQ(current, 1);
  require(GPU(SetDevice)(0));
}

TEST_F(Stream, RefusesToFreeWhatItDidNotAllocate) {
  int32_t host = 0;
  EXPECT_TRUE(refused(wf_free(queue, &host), WF_ERROR_ARGUMENT, "cannot free"));
  EXPECT_TRUE(matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 100000, "use_vendor=1"}));
}

} // namespace
