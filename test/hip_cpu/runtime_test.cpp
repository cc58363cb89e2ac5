// What is HIP-CPU's own: sharing it with a program's kernels, and the limits that Wavefold keeps clear of.
#include "../support/call.hpp"
#include "../support/user_code.hpp"
#include <hip/hip_runtime.h>

namespace {

using HipCpu = device_test;

TEST_F(HipCpu, NamesItselfAndItsWave) {
  EXPECT_STREQ(device_info().platform, "hip-cpu");
  EXPECT_EQ(device_info().wave_size, static_cast<uint32_t>(warpSize));
}

__global__ void fill_late(int32_t *out) {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  out[blockIdx.x] = 7;
}

TEST_F(HipCpu, CallsAndCopiesFollowAProgramsOwnKernels) {
  hipStream_t made = nullptr;
  ASSERT_EQ(hipStreamCreate(&made), hipSuccess);
  for (hipStream_t stream : {hipStream_t{}, made, static_cast<hipStream_t>(wf_queue_stream(queue))}) {
    wf_queue *wrapped = nullptr;
    require(wf_queue_wrap(0, stream, &wrapped));
    const test_queue borrower(wrapped);
    const device_memory memory(borrower, std::vector<int32_t>(2));
    int32_t *const data = memory.data<int32_t>();
    hipLaunchKernelGGL(fill_late, dim3(2), dim3(1), 0, stream, data);
    require(wf_inclusive_scan(borrower, WF_I32, WF_SUM, data, data, 2, nullptr));
    EXPECT_EQ(memory.read<int32_t>(), (std::vector<int32_t>{7, 14}));
    hipLaunchKernelGGL(fill_late, dim3(2), dim3(1), 0, stream, data);
    EXPECT_EQ(memory.read<int32_t>(), (std::vector<int32_t>{7, 7}));
  }
  EXPECT_EQ(hipStreamDestroy(made), hipSuccess);
}

__global__ void fill_soon(int32_t *out, int32_t value) {
  std::this_thread::sleep_for(std::chrono::microseconds(200));
  out[0] = out[1] = value;
}

TEST_F(HipCpu, TheNullStreamKeepsItsOrderWheneverACallComes) {
  wf_queue *wrapped = nullptr;
  require(wf_queue_wrap(0, nullptr, &wrapped));
  const test_queue borrower(wrapped);
  const device_memory memory(borrower, std::vector<int32_t>(2));
  int32_t *const data = memory.data<int32_t>();
  for (int32_t round = 1; round <= 2000; ++round) {
    hipLaunchKernelGGL(fill_soon, dim3(1), dim3(1), 0, nullptr, data, round);
    const auto then = std::chrono::steady_clock::now() + std::chrono::microseconds(round % 100);
    while (std::chrono::steady_clock::now() < then)
      continue;
    const bool scans = round / 100 % 2 == 0;
    if (scans)
      require(wf_inclusive_scan(borrower, WF_I32, WF_SUM, data, data, 2, nullptr));
    ASSERT_EQ(memory.read<int32_t>(), (std::vector<int32_t>{round, scans ? 2 * round : round}));
  }
}

TEST_F(HipCpu, ASortFollowsAProgramsOwnKernel) {
  const device_memory keys(queue, std::vector<int32_t>{2, 1});
  const device_memory sorted(queue, std::vector<int32_t>(2));
  const auto sort = [&] {
    require(wf_sort(queue, WF_I32, WF_ASCENDING, keys.data(), sorted.data(), 2, nullptr));
    return sorted.read<int32_t>();
  };
  EXPECT_EQ(sort(), (std::vector<int32_t>{1, 2})); // and from here on, no allocation waits for the stream
  hipLaunchKernelGGL(fill_late, dim3(2), dim3(1), 0, static_cast<hipStream_t>(wf_queue_stream(queue)),
                     keys.data<int32_t>());
  EXPECT_EQ(sort(), (std::vector<int32_t>{7, 7}));
}

TEST_F(HipCpu, HasMoreQueuesThanItCouldHaveStreams) {
  const std::vector<test_queue> queues(300);
  EXPECT_TRUE(matches_reference(queues.back(), {inclusive_scan, WF_I32, WF_SUM, 1000}));
}

TEST_F(HipCpu, AWorkItemOutgrowsItsStackOf7KB) {
  const char *const lambda = R"([](wf::item it, uint32_t *out) {
    volatile uint32_t own[16384];
    for (auto &word : own) word = it.local_id(0);
    it.barrier();
    for (auto &word : own) out[it.local_id(0)] += word;
  })";
  const device_memory out(queue, std::vector<uint32_t>(4));
  require(wf_parallel_for(queue, range({4}, {}, {4}), function(lambda, out.data()), nullptr));
  EXPECT_EQ(out.read<uint32_t>(), (std::vector<uint32_t>{0, 16384, 2 * 16384, 3 * 16384}));
}

TEST_F(HipCpu, RefusesAForkedChild) {
  EXPECT_EXIT(_exit(refused(wf_queue_wait(queue), WF_ERROR_UNSUPPORTED, "fork") ? 0 : 1),
              testing::ExitedWithCode(0), "");
}

} // namespace
