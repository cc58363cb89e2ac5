#include "support/reference.hpp"
#include "support/user_code.hpp"
#include <array>

namespace {

// Each call follows another at once, so a missing barrier shows under a hostile schedule.
const char *const exercise = R"(
struct wide { wide(uint64_t a, short b) : a(a), b(b) {} const uint64_t a; short b; };
__device__ void exercise(wf::item it, uint64_t *out) {
  const wf::work_group group(it);
  const uint32_t t = it.local_linear_id(), size = it.local_range(0) * it.local_range(1);
  const uint32_t x = t * t + 7 * it.group_linear_id();
  const auto then = [](uint32_t a, uint32_t b) { return a * 31 + b; };
  out += (it.group_linear_id() * size + t) * 10;
  out[0] = group.inclusive_scan(x, then);
  out[1] = group.exclusive_scan(x, 9u, then);
  out[2] = group.reduce(x, then);
  out[3] = group.broadcast(x, size - 1);
  out[4] = group.broadcast(x, size);
  out[5] = group.any(t == size - 1) + 2 * group.any(false) + 4 * group.all(t > 0) + 8 * group.all(true);
  out[6] = __float_as_uint(group.reduce(1.0f / (1 + x), [](float a, float b) { return a + b; }));
  const auto join = [](wide a, wide b) { return wide(a.a + b.a, b.b); };
  const wide before = group.exclusive_scan(wide(uint64_t{1} << 32, t), wide(0, -1), join);
  out[7] = before.a + before.b;
  out[8] = group.broadcast(wide(x, 0), 0).a;
  out[9] = group.inclusive_scan(uint8_t(1), [](uint8_t a, uint8_t b) { return uint8_t(a + b); });
})";

using row = std::array<uint64_t, 10>;

void add_expected(uint32_t group, uint32_t size, std::vector<row> &rows) {
  const auto then = [](uint32_t a, uint32_t b) { return a * 31 + b; }; // only one order gives its result
  std::vector<uint32_t> x(size);
  std::vector<float> sums(size);
  for (uint32_t t = 0; t < size; ++t) {
    x[t] = t * t + 7 * group;
    sums[t] = 1.0F / static_cast<float>(1 + x[t]);
  }
  std::vector<uint32_t> scanned = x;
  pairwise_prefixes(scanned.data(), size, then);
  pairwise_prefixes(sums.data(), size, std::plus<>());
  for (uint32_t t = 0; t < size; ++t)
    rows.push_back({scanned[t], t > 0 ? then(9, scanned[t - 1]) : 9, scanned.back(), x.back(), x[t], 9,
                    __builtin_bit_cast(uint32_t, sums.back()), (uint64_t{t} << 32) + t - 1, x[0],
                    (t + 1) % 256});
}

using WorkGroup = device_test;

TEST_F(WorkGroup, OfAnySizeKeepsThePairwiseOrder) {
  const kernel_handle kernel = compiled(queue, "exercise", exercise);
  const std::array<size_t, 2> shapes[] = {{1, 1},  {1, 5},   {4, 8},   {3, 11},  {1, 64},
                                          {5, 13}, {1, 200}, {7, 100}, {3, 331}, {32, 32}};
  for (const unsigned wave : {32, 64}) {
    const test_queue scheduled(wave, wave / 32);
    for (const auto [rows, columns] : shapes) {
      std::vector<row> expected;
      for (uint32_t group = 0; group < 3; ++group)
        add_expected(group, rows * columns, expected);
      const device_memory out(scheduled, expected.size() * sizeof(row));
      require(launch(scheduled, range({3 * rows, columns}, {}, {rows, columns}), kernel,
                     function("", out.data())));
      EXPECT_TRUE(out.read<row>() == expected) << rows << " by " << columns << ", in waves of " << wave;
    }
  }
}

TEST_F(WorkGroup, NeedsAnNdRange) {
  require(wf_parallel_for(queue, range({8}), function("[](wf::item it) { wf::work_group(it).any(true); }"),
                          nullptr));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_DEVICE, "nd-range"));
}

TEST(WorkGroupCode, CompilesWithNoDevice) {
  EXPECT_TRUE(
      contains(image_of(exercise + std::string("\nWF_KERNEL(exercise)")), "wavefold_kernel_exercise"));
}

} // namespace
