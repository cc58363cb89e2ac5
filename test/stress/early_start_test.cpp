// With `prefetch`, a kernel may start before the one that writes its input has ended.
#include "support/call.hpp"
#include "support/engines.hpp"
#include <functional>
#include <mutex>
#include <sys/stat.h>
#include <utility>

static std::mutex ending;
static std::function<void()> earlier_kernel;

extern "C" void end_earlier_kernel() {
  const std::lock_guard lock(ending);
  if (earlier_kernel)
    std::exchange(earlier_kernel, nullptr)();
}

namespace {

using EarlyStart = device_test;

TEST_F(EarlyStart, SeesTheCallBefore) {
  if (on_cpu())
    GTEST_SKIP() << "the CPU's kernels never overlap";
  const size_t n = capped(1 << 22);
  constexpr size_t rounds = 50;
  const device_memory ones(queue, std::vector<uint32_t>(n, 1));
  const device_memory counts(queue, n * sizeof(uint32_t));
  const device_memory sums(queue, rounds * sizeof(uint32_t));
  const configured early("prefetch=on");
  for (size_t round = 0; round < rounds; ++round) {
    uint8_t *const sum = sums.data() + round * sizeof(uint32_t);
    require(wf_inclusive_scan(queue, WF_U32, WF_SUM, ones.data(), counts.data(), n, early));
    require(wf_adjacent_difference(queue, WF_U32, WF_SUBTRACT, counts.data(), ones.data(), n, early));
    require(wf_exclusive_scan(queue, WF_U32, WF_SUM, ones.data(), counts.data(), n, early));
    require(wf_reduce(queue, WF_U32, WF_SUM, counts.data(), sum, n, early));
  }
  EXPECT_EQ(sums.read<uint32_t>(), std::vector<uint32_t>(rounds, n * (n - 1) / 2));
}

TEST_F(EarlyStart, OfLambdasAndRandomValuesSeesTheCallBefore) {
  if (on_cpu())
    GTEST_SKIP() << "the CPU's kernels never overlap";
  const size_t n = capped(1 << 20);
  constexpr size_t rounds = 50;
  const device_memory values(queue, n * sizeof(uint32_t)), sums(queue, std::vector<uint32_t>(n));
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {3}),
                twin = engines::at(queue, WF_PHILOX4X32_10, {3});
  const auto *from = values.data(), *to = sums.data();
  const function add_reversed("[](wf::item it, const uint32_t *__restrict__ x, uint32_t *sums, size_t n) {"
                              "  sums[it.global_id(0)] += x[n - 1 - it.global_id(0)]; }",
                              from, to, n);
  for (size_t round = 0; round < rounds; ++round) {
    require(wf_generate(queue, source, distribution(WF_BITS), WF_U32, values.data(), n, nullptr));
    require(wf_parallel_for(queue, range({n}), add_reversed, nullptr));
  }
  std::vector<uint32_t> right(n);
  for (size_t round = 0; round < rounds; ++round) {
    const auto drawn = twin.generate<uint32_t>(distribution(WF_BITS), n);
    for (size_t i = 0; i < n; ++i)
      right[i] += drawn[n - 1 - i];
  }
  EXPECT_TRUE(sums.read<uint32_t>() == right);
}

// On the CPU the test plays the kernel before, as late as can be: it writes when the first block waits for
// it. This compiler makes that wait, which is otherwise empty, call end_earlier_kernel.
constexpr const char *compiler_with_a_wait = R"(#!/bin/sh
[ ! -f "$1" ] || sed -i 's/inline void wait_for_earlier_kernels() {/extern "C" void end_earlier_kernel(); & end_earlier_kernel();/' "$1"
exec )" HOST_CXX R"( "$@"
)";

TEST_F(EarlyStart, TouchesNoArrayBeforeItWaits) {
  if (!on_cpu())
    GTEST_SKIP() << "a GPU's kernel cannot call the host";
  const temporary_folder folder;
  const scoped_variable cache("WAVEFOLD_CACHE", "off");
  const scoped_variable compiler("WAVEFOLD_CXX", folder.write("cxx", compiler_with_a_wait));
  ASSERT_EQ(chmod((folder / "cxx").c_str(), 0700), 0);
  const scoped_variable threads("WAVEFOLD_CPU_THREADS", "1");
  queue = test_queue();

  // No other test has these kernels, which the process would remember.
  const std::string early = shape(8, 4, "prefetch=on");
  const items in = random_items(WF_U16, WF_XOR, 200, 1);
  for (const call &row : {call{inclusive_scan, WF_U16, WF_XOR, in.size(), early},
                          call{exclusive_scan, WF_U16, WF_XOR, in.size(), early + ",pipeline_depth=2"},
                          call{reduce, WF_U16, WF_XOR, in.size(), early},
                          call{left_difference, WF_U16, WF_XOR, in.size(), early}}) {
    const items right = expected(row, in, items(WF_U16, 0));
    const device_memory source(queue, items(WF_U16, in.size()).bytes), out(queue, right.bytes.size());
    earlier_kernel = [&] {
      std::memcpy(source.data(), in.bytes.data(), in.bytes.size());
      std::memset(out.data(), 0xa5, right.bytes.size());
    };
    EXPECT_EQ(function_of(row.which)(queue, row.type, row.op, source.data(), out.data(), row.n,
                                     configured(row.config)),
              WF_OK)
        << wf_last_error();
    EXPECT_TRUE(out.read() == right.bytes) << row;
    EXPECT_FALSE(std::exchange(earlier_kernel, nullptr)) << "no block waited, in " << row;
  }
}

} // namespace
