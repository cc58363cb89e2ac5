// Pinned memory, copies that do not wait, and the order between queues.
#include "support/device.hpp"
#include <numeric>

namespace {

using Overlap = device_test;

TEST_F(Overlap, TwoQueuesPassWorkAlongWithOneWait) {
  const size_t n = capped(1 << 22);
  const test_queue copier;
  const device_memory items(queue, std::vector<uint32_t>(n));
  void *pinned = nullptr;
  require(wf_malloc_host(queue, n * sizeof(uint32_t), &pinned));
  auto *host = static_cast<uint32_t *>(pinned);
  std::vector<uint32_t> right(n);
  for (uint32_t round = 1; round <= 3; ++round) {
    std::fill_n(host, n, round);
    std::partial_sum(host, host + n, right.begin());
    require(wf_copy_async(copier, items.data(), host, n * sizeof *host));
    require(wf_queue_after(queue, copier));
    require(wf_inclusive_scan(queue, WF_U32, WF_SUM, items.data(), items.data(), n, nullptr));
    require(wf_queue_after(copier, queue));
    require(wf_copy_async(copier, host, items.data(), n * sizeof *host));
    require(wf_queue_wait(copier));
    EXPECT_TRUE(std::equal(right.begin(), right.end(), host));
  }
  EXPECT_EQ(wf_free(queue, pinned), WF_OK) << wf_last_error();
}

TEST_F(Overlap, KernelsWritePinnedMemory) {
  void *pinned = nullptr;
  require(wf_malloc_host(queue, sizeof(int), &pinned));
  const device_memory items(queue, std::vector<int>{1, 2, 3});
  require(wf_reduce(queue, WF_I32, WF_SUM, items.data(), pinned, 3, nullptr));
  require(wf_queue_wait(queue));
  EXPECT_EQ(*static_cast<int *>(pinned), 6);
  EXPECT_EQ(wf_free(queue, pinned), WF_OK) << wf_last_error();
}

TEST_F(Overlap, RefusesBadCalls) {
  void *pinned = &pinned;
  EXPECT_TRUE(refused(wf_malloc_host(queue, SIZE_MAX, &pinned), WF_ERROR_MEMORY, "the host has"));
  EXPECT_EQ(pinned, nullptr);
  const device_memory memory(queue, 16);
  EXPECT_TRUE(
      refused(wf_copy_async(queue, memory.data(), memory.data() + 4, 8), WF_ERROR_ARGUMENT, "overlap"));
  EXPECT_TRUE(refused(wf_queue_after(queue, nullptr), WF_ERROR_ARGUMENT, "other"));
  EXPECT_EQ(wf_queue_after(queue, queue), WF_OK);
}

} // namespace
