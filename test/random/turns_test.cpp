// One set of engines in several threads, each with a queue of its own.
#include "support/engines.hpp"
#include <algorithm>
#include <future>

namespace {

using RandomTurns = device_test;

TEST_F(RandomTurns, ThreadsShareOneStreamWhetherTheyGenerateOrRunKernels) {
  constexpr size_t n = 2000;
  constexpr size_t rounds = 20;
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {1});
  const auto draw = [&](bool in_kernel) {
    const test_queue own;
    const device_memory out(own, rounds * n * sizeof(uint32_t));
    const char *body =
        "[](wf::item, wf::engine_accessor<wf::philox4x32_10> states, uint32_t *out, size_t n) {"
        "  auto engine = states.load(0);"
        "  for (size_t i = 0; i < n; ++i) out[i] = engine.bits();"
        "  states.store(engine, 0);"
        "}";
    for (uint32_t *to = out.data<uint32_t>(), *end = to + rounds * n; to < end; to += n)
      require(in_kernel ? wf_parallel_for(own, range({1}), function(body, source.access(), to, n), nullptr)
                        : wf_generate(own, source, distribution(WF_BITS), WF_U32, to, n, nullptr));
    return out.read<uint32_t>();
  };
  const std::vector<uint32_t> first = draw(true); // so that no thread is held up by the compiler
  words got(first.begin(), first.end());
  std::vector<std::future<std::vector<uint32_t>>> threads;
  for (const bool in_kernel : {true, false, true, false})
    threads.push_back(std::async(std::launch::async, draw, in_kernel));
  for (auto &thread : threads)
    for (const uint32_t value : thread.get())
      got.push_back(value);

  words expected = engines::at(queue, WF_PHILOX4X32_10, {1}).bits(got.size());
  std::sort(got.begin(), got.end());
  std::sort(expected.begin(), expected.end());
  EXPECT_TRUE(got == expected);
}

} // namespace
