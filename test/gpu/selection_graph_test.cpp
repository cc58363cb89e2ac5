// Selection, sort and segments wait for nothing on the host, so one graph can hold a chain of them.
#include "runtime.hpp"

namespace {

using SelectionGraph = with_graphs<device_test>;

TEST_F(SelectionGraph, ReplaysAChainOnNewData) {
  const size_t half = capped(100000) / 2;
  std::vector<uint8_t> odd(2 * half);
  for (size_t i = 0; i < odd.size(); ++i)
    odd[i] = i % 2;
  const device_memory values(queue, 2 * half * sizeof(uint32_t)), flags(queue, odd);
  const device_memory starts(queue, std::vector<uint32_t>{0, 10, static_cast<uint32_t>(half)});
  const device_memory count(queue, sizeof(uint64_t)), least(queue, 2 * sizeof(uint32_t));
  const wf_segments segments{sizeof segments, 2, starts.data(), WF_U32, 0};
  const graph captured(wf_queue_stream(queue), [&] {
    require(wf_select(queue, WF_U32, values.data(), flags.data(), values.data(), 2 * half,
                      count.data<uint64_t>(), nullptr));
    require(wf_sort(queue, WF_U32, WF_DESCENDING, values.data(), values.data(), half, nullptr));
    require(
        wf_segmented_reduce(queue, WF_U32, WF_MIN, values.data(), least.data(), half, &segments, nullptr));
  });
  const stream other;
  for (uint32_t base = 0; base < 3; ++base) {
    std::vector<uint32_t> rising(2 * half);
    for (uint32_t i = 0; i < rising.size(); ++i)
      rising[i] = base + i;
    values.write(rising);
    captured.replay(other);
    other.wait();
    EXPECT_EQ(count.read<uint64_t>()[0], half);
    EXPECT_EQ(least.read<uint32_t>(), (std::vector<uint32_t>{rising[2 * half - 19], base + 1}));
  }
}

} // namespace
