#include "support/user_code.hpp"
#include <array>
#include <numeric>

namespace {

// Neighbouring groups take different branches, with different collectives first.
const char *const exercise = R"(
struct wide { wide(uint64_t a, short b) : a(a), b(b) {} const uint64_t a; short b; };
__device__ void exercise(wf::item it, uint32_t size, const float *floats, uint64_t *out) {
  const wf::logical_group group(it, size);
  const uint32_t t = it.local_linear_id();
  const auto then = [](uint32_t a, uint32_t b) { return a * 31 + b; };
  const auto plus = [](float a, float b) { return a + b; };
  out += it.group_linear_id() * 1024 * 16 + t * 16;
  out[0] = group.get_local_linear_id();
  out[1] = group.get_group_linear_id();
  out[2] = group.get_local_linear_range();
  out[3] = group.get_group_linear_range();
  if (group.get_group_linear_id() % 2) {
    out[4] = group.ballot(t % 3 == 0);
    out[5] = group.select(wide(uint64_t(t) << 32, 1), 2 * t + 1).a >> 32;
  } else {
    out[5] = group.select(t, 2 * t + 1);
    group.barrier();
    out[4] = group.ballot(t % 3 == 0);
  }
  out[6] = group.shift_left(t, 3);
  out[7] = group.shift_right(t, 2);
  out[8] = group.permute_xor(t, 5);
  out[9] = group.any(t % 7 == 3) + 2 * group.all(t % 7 != 3);
  out[10] = group.inclusive_scan(t, then);
  out[11] = group.exclusive_scan(t, 9u, then);
  out[12] = group.reduce(t, then);
  out[13] = __float_as_uint(group.inclusive_scan(floats[t], plus));
  out[14] = group.shift_left(t, ~0u) + group.shift_right(t, ~0u);
  out[15] = wf::logical_group(it).get_local_linear_range();
})";

template <class T, class Op> T pairwise(const T *items, size_t n, Op op) {
  size_t half = 1;
  while (2 * half < n)
    half *= 2;
  return n == 1 ? *items : op(pairwise(items, half, op), pairwise(items + half, n - half, op));
}

std::array<uint64_t, 16> expected_of(uint32_t t, uint32_t parent, uint32_t size, uint32_t wave,
                                     const std::vector<float> &floats) {
  const uint32_t id = t % size;
  const uint32_t first = t - id;
  const uint32_t count = std::min(size, parent - first);
  const auto from = [&](uint32_t lane) { return lane < count ? first + lane : t; };
  const auto then = [](uint32_t a, uint32_t b) { return a * 31 + b; }; // only one order gives its result
  std::vector<uint32_t> members(count);
  std::iota(members.begin(), members.end(), first);
  uint64_t votes = 0;
  bool any = false;
  for (const uint32_t member : members) {
    votes |= uint64_t{member % 3 == 0} << (member - first);
    any |= member % 7 == 3;
  }
  const float sum = pairwise(&floats[first], id + 1, std::plus<>());
  return {id,
          t / size,
          count,
          (parent + size - 1) / size,
          votes,
          from((2 * t + 1) % size),
          from(id + 3),
          from(id - 2),
          from(id ^ 5),
          any ? 1U : 2U,
          pairwise(members.data(), id + 1, then),
          id == 0 ? 9 : then(9, pairwise(members.data(), id, then)),
          pairwise(members.data(), count, then),
          __builtin_bit_cast(uint32_t, sum),
          uint64_t{2} * t,
          std::min(wave, parent - t / wave * wave)};
}

struct setting_row : named {
  const char *flags;
  unsigned wave_size;
};
using Groups = device_rows<setting_row>;

TEST_P(Groups, EveryQueryAndCollectiveAtEverySize) {
  const test_queue hostile(GetParam().wave_size, 3);
  const uint32_t wave = takes_cpu_settings() ? GetParam().wave_size : device_info().wave_size;
  const kernel_handle kernel = compiled(hostile, "exercise", exercise, GetParam().flags);
  std::vector<float> floats(1024);
  for (size_t i = 0; i < floats.size(); ++i)
    floats[i] = 1.0F / static_cast<float>(i % 13 + 1);
  const device_memory in(hostile, floats);
  const device_memory out(hostile, sizeof(uint64_t) * 2 * 1024 * 16);

  for (const range::sizes &local : {range::sizes{1}, {10}, {128}, {7, 11}, {3, 5, 9}}) {
    range::sizes global = local;
    global[0] *= 2;
    const uint32_t parent = std::accumulate(local.begin(), local.end(), size_t{1}, std::multiplies<>());
    for (uint32_t size = 1; size <= wave; size *= 2) {
      require(launch(hostile, range(global, {}, local), kernel, function("", size, in.data(), out.data())));
      const auto got = out.read<std::array<uint64_t, 16>>();
      for (uint32_t t = 0; t < parent; ++t)
        ASSERT_EQ(got[1024 + t], expected_of(t, parent, size, wave, floats))
            << "item " << t << " of " << parent << ", groups of " << size;
    }
  }
}

TEST_P(Groups, ReduceInEveryRotation) {
  const test_queue hostile(GetParam().wave_size, 5);
  const uint32_t wave = takes_cpu_settings() ? GetParam().wave_size : device_info().wave_size;
  const kernel_handle kernel = compiled(hostile, "extremes", R"(
    __device__ void extremes(wf::item it, int *out) {
      const wf::logical_group group(it);
      const int x = (it.local_id(0) + it.group_id(0)) % it.local_range(0) + 1;
      out += 3 * it.global_id(0);
      out[0] = group.reduce(x, [](int a, int b) { return min(a, b); });
      out[1] = group.reduce(x, [](int a, int b) { return max(a, b); });
      out[2] = group.reduce(x, [](int a, int b) { return a + b; });
    })",
                                        GetParam().flags);
  using triple = std::array<uint32_t, 3>;
  const device_memory out(hostile, sizeof(triple) * wave * wave);
  require(launch(hostile, range({size_t{wave} * wave}, {}, {wave}), kernel, function("", out.data())));
  EXPECT_TRUE(out.read<triple>() ==
              std::vector<triple>(size_t{wave} * wave, {1, wave, wave * (wave + 1) / 2}));
}

INSTANTIATE_TEST_SUITE_P(All, Groups,
                         testing::Values(setting_row{{"O0 wave 32"}, "-O0", 32},
                                         setting_row{{"O0 wave 64"}, "-O0", 64},
                                         setting_row{{"O3 wave 32"}, "-O3", 32},
                                         setting_row{{"O3 wave 64"}, "-O3", 64}),
                         row_name());

using GroupFaults = device_test;

TEST_F(GroupFaults, ABadConstantSizeDoesNotCompile) {
  if (on_cpu() && is_sanitized())
    GTEST_SKIP() << "only the optimiser sees a constant, and sanitized kernels are not optimised";
  for (const std::string size : {"0", "3", "128"}) {
    const std::string lambda =
        "[](wf::item it, int *out) { *out = wf::logical_group(it, " + size + ").any(true); }";
    EXPECT_TRUE(
        refused(wf_parallel_for(queue, range({64}, {}, {64}), function(lambda.c_str(), nullptr), nullptr),
                WF_ERROR_COMPILE, "power of two"))
        << size;
  }
}

TEST_F(GroupFaults, ABadSizeStopsTheKernelAndTheQueueGoesOn) {
  const char *const lambda =
      "[](wf::item it, uint32_t size, int *out) { *out = wf::logical_group(it, size).any(true); }";
  const device_memory out(queue, std::vector<int>{0});
  for (const uint32_t size : {0U, 6U, 2 * device_info().wave_size}) {
    require(wf_parallel_for(queue, range({128}, {}, {64}), function(lambda, size, out.data()), nullptr));
    EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_DEVICE, "size is " + std::to_string(size)));
    EXPECT_EQ(out.read<int>()[0], 0);
  }
  require(wf_parallel_for(queue, range({1}, {}, {1}), function(lambda, 4U, out.data()), nullptr));
  EXPECT_EQ(out.read<int>()[0], 1);
}

TEST_F(GroupFaults, APlainRangeHasNoBarrier) {
  require(wf_parallel_for(queue, range({100}), function("[](wf::item it) { it.barrier(); }"), nullptr));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_DEVICE, "nd-range"));
}

TEST_F(GroupFaults, TheCpuReportsCollectivesThatNotAllReach) {
  if (!on_cpu())
    GTEST_SKIP() << "on a GPU this is undefined";
  const char *const lambda = R"([](wf::item it, bool shuffles) {
    const wf::logical_group group(it, 8);
    if (it.local_id(0) != 13) shuffles ? void(group.select(1, 0)) : it.barrier();
  })";
  EXPECT_TRUE(refused(wf_parallel_for(queue, range({64}, {}, {16}), function(lambda, true), nullptr),
                      WF_ERROR_DEVICE, "work-items 8 to 15"));
  EXPECT_TRUE(refused(wf_parallel_for(queue, range({64}, {}, {16}), function(lambda, false), nullptr),
                      WF_ERROR_DEVICE, "only 15 of the 16"));
}

} // namespace
