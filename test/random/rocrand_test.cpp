// Raw streams against rocRAND's own headers, which run on the host here.
#include "support/engines.hpp"

#if __has_include(<rocrand/rocrand_mrg32k3a.h>) && __has_include(<hip/hip_runtime.h>)
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#include <hip/hip_runtime.h>
#define FQUALIFIERS inline
#include <rocrand/rocrand_mrg32k3a.h>
#include <rocrand/rocrand_philox4x32_10.h>

namespace {

using RandomRocrand = device_test;

constexpr uint64_t offsets[] = {0, 1, 3, 4, 1001, 0x123456789abcdef};
constexpr uint64_t subsequences[] = {0, 1, 1000};

template <class Engine> words outputs_of(Engine engine) {
  words outputs(50);
  for (uint64_t &output : outputs)
    output = engine.next();
  return outputs;
}

TEST_F(RandomRocrand, PhiloxSubsequencesAre2To66Apart) {
  for (const uint64_t seed : {uint64_t{0}, uint64_t{0xdeadbeefdeadbeef}})
    for (const uint64_t q : subsequences)
      for (const uint64_t offset : offsets)
        EXPECT_EQ(engines::at(queue, WF_PHILOX4X32_10, {seed}, {offset, q << 2}).bits(50),
                  outputs_of(rocrand_state_philox4x32_10(seed, q, offset)));
}

TEST_F(RandomRocrand, Mrg32k3aSubsequencesAre2To76Apart) {
  constexpr uint64_t m1 = 4294967087, m2 = 4294944443;
  for (const uint64_t seed : {1, 12345}) {
    const uint64_t p = (seed ^ 0x55555555) * seed, h = 0xAAAAAAAA * seed; // rocRAND's way to seed
    const words six = {p % m1, h % m1, p % m1, h % m2, p % m2, h % m2};
    for (const uint64_t q : subsequences)
      for (const uint64_t offset : offsets)
        EXPECT_EQ(engines::at(queue, WF_MRG32K3A, six, {offset, q << 12}).bits(50),
                  outputs_of(rocrand_state_mrg32k3a(seed, q, offset)));
  }
}

} // namespace
#else
TEST(RandomRocrand, Streams) { GTEST_SKIP() << "rocRAND's headers are not installed"; }
#endif
