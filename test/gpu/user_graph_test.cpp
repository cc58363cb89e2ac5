// Users' code in a graph: compiled during the capture, and with the values that it had then.
#include "../support/user_code.hpp"
#include "runtime.hpp"

namespace {

using UserGraph = with_graphs<device_test>;

TEST_F(UserGraph, KeepsItsValuesAndOutlivesItsKernel) {
  const size_t n = capped(100001);
  const device_memory counts(queue, std::vector<int64_t>(n));
  const device_memory sum(queue, sizeof(int64_t));
  const graph captured(wf_queue_stream(queue), [&] {
    const int step = 3;
    const function scaled("[](int64_t x, uint64_t, int by) { return x * by; }", step);
    configured options;
    options.map = scaled;
    require(wf_parallel_for(queue, range({n}),
                            function("[](wf::item it, int step, int64_t *x) { x[it.global_id(0)] += step; }",
                                     step, counts.data()),
                            nullptr));
    require(launch(
        queue, range({n}),
        compiled(queue, "more", "__device__ void more(wf::item it, int64_t *x) { ++x[it.global_id(0)]; }"),
        function("", counts.data())));
    require(wf_reduce(queue, WF_I64, WF_SUM, counts.data(), sum.data(), n, options));
  });
  const stream other;
  for (int64_t replays = 1; replays <= 2; ++replays) {
    captured.replay(other);
    other.wait();
    EXPECT_EQ(sum.read<int64_t>()[0], replays * 12 * static_cast<int64_t>(n));
  }
}

} // namespace
