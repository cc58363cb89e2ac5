// Every call can be captured in a graph, and the graph owes nothing to the queue.
#include "../support/call.hpp"
#include "runtime.hpp"

namespace {

using Graph = with_graphs<device_rows<call>>;

TEST_P(Graph, ReplaysOnAnyStreamAfterItsQueueIsGone) {
  const call &row = GetParam();
  const size_t n = capped(300001);
  const device_memory in(queue, n * sizeof(int32_t));
  const device_memory out(queue, n * sizeof(int32_t));
  const device_memory &source = row.in_place ? out : in;
  const wf_config config = parsed(row.config);
  const items init = items_of(WF_I32, row.has_init ? std::vector<exact>{7} : std::vector<exact>{});
  auto options = sized<wf_options>();
  options.config = &config;

  std::optional<test_queue> capturing(std::in_place);
  const graph captured(wf_queue_stream(*capturing), [&] {
    int32_t passing = 7;
    options.init = row.has_init ? &passing : nullptr;
    EXPECT_EQ(function_of(row.which)(*capturing, WF_I32, row.op, source.data(), out.data(), n, &options),
              WF_OK)
        << wf_last_error();
  });
  const stream other;
  for (uint64_t seed = 0; seed < 3; ++seed) {
    if (seed == 1) { // a larger call, which outgrows the queue's scratch
      EXPECT_TRUE(matches_reference(*capturing, {row.which, WF_I32, row.op, capped(10 * n), shape(64, 2)}));
    } else if (seed == 2) {
      capturing.reset();
    }
    const items values = random_items(WF_I32, WF_SUM, n, seed);
    source.write(values.bytes);
    captured.replay(other);
    other.wait();
    const items right = expected(row, values, init);
    items got(WF_I32, 0);
    got.bytes = out.read();
    got.bytes.resize(right.bytes.size());
    EXPECT_TRUE(same_bits(got, right)) << ", in replay " << seed;
  }
}

std::vector<call> captures() {
  std::vector<call> rows;
  for (const entry which : all_entries) {
    for (const char *config : {"", "use_vendor=1", "size_limit=50000"}) {
      call row{which, WF_I32, usual_op(which), 0, config};
      row.has_init = which == exclusive_scan || which == reduce;
      rows.push_back(row);
      row.in_place = true;
      rows.push_back(row);
    }
  }
  rows.push_back({inclusive_scan, WF_I32, WF_SUM, 0, shape(64, 4, "pipeline_depth=3,size_limit=100000")});
  return rows;
}
INSTANTIATE_TEST_SUITE_P(Calls, Graph, testing::ValuesIn(captures()), row_name());

using Capture = with_graphs<device_test>;

TEST_F(Capture, HoldsAChainOfCallsAndOutlivesRefusals) {
  const std::vector<int32_t> ones(capped(100000), 1);
  const device_memory memory(queue, ones);
  const graph captured(wf_queue_stream(queue), [&] {
    int32_t host = 0;
    EXPECT_EQ(wf_inclusive_sum(queue, memory.data<int32_t>(), memory.data<int32_t>(), ones.size()), WF_OK);
    EXPECT_TRUE(refused(wf_copy(queue, &host, memory.data(), sizeof host), WF_ERROR_UNSUPPORTED,
                        "cannot be captured"));
    EXPECT_EQ(wf_reduce(queue, WF_I32, WF_MAX, memory.data(), memory.data(), ones.size(), nullptr), WF_OK);
  });
  EXPECT_TRUE(memory.read<int32_t>() == ones) << "capturing runs nothing";
  const stream other;
  captured.replay(other);
  other.wait();
  EXPECT_EQ(memory.read<int32_t>()[0], static_cast<int32_t>(ones.size()));
}

TEST_F(Capture, IsNotSpoiltByAColdQueueBesideIt) {
  const size_t n = capped(100000);
  const stream own, captured_stream;
  wf_queue *wrapped = nullptr;
  require(wf_queue_wrap(0, own.handle, &wrapped));
  const test_queue cold(wrapped);
  const device_memory memory(cold, std::vector<uint32_t>(n, 1));
  const graph captured(captured_stream.handle, [&] {
    EXPECT_EQ(wf_reduce(cold, WF_U32, WF_SUM, memory.data(), memory.data(), n, nullptr), WF_OK)
        << wf_last_error();
  });
  EXPECT_EQ(memory.read<uint32_t>()[0], n);
}

} // namespace
