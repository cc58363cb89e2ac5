// wf_partition beside the vendor's own call, on 2^28 items of 4 bytes. The vendor's puts the other items at
// the end of the same array, reversed, so `wavefold bench` cannot run it in place of ours.
#ifdef __HIP__
#include <iostream> // rocPRIM 5.3 uses it without including it

#include <rocprim/device/device_partition.hpp>
using gpu_stream = hipStream_t;
#define PARTITION rocprim::partition
#else
#include <cub/device/device_partition.cuh>
using gpu_stream = cudaStream_t;
#define PARTITION cub::DevicePartition::Flagged
#endif

#include "timing.hpp"
#include <cstdio>
#include <string>

namespace {

constexpr size_t n = 1 << 28;

void fill(wf_queue *queue, uint32_t *keys, uint8_t *flags, uint32_t percent) {
  const wf_arg args[] = {WF_ARG(keys), WF_ARG(flags), WF_ARG(percent)};
  const wf_function draw = {"[](wf::item it, uint32_t *keys, uint8_t *flags, uint32_t percent) {"
                            "  uint64_t bits = it.global_id(0);"
                            "  for (int i = 0; i < 3; ++i) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;"
                            "  keys[it.global_id(0)] = bits >> 32;"
                            "  flags[it.global_id(0)] = (bits >> 16 & 0xffff) % 100 < percent; }",
                            args, 3};
  const wf_range all = {sizeof all, 1, 0, {n}};
  check(wf_parallel_for(queue, &all, &draw, nullptr));
}

// Each item weighed by its place, so that the order counts.
uint64_t digest(wf_queue *queue, const uint32_t *items, size_t count, uint64_t *result) {
  const wf_function weigh = {"[](uint32_t x, uint64_t i) { return x * (2 * i + 1); }", nullptr, 0};
  wf_options options = {sizeof options};
  options.map = &weigh;
  options.out_type = WF_U64;
  uint64_t sum = 0;
  check(wf_reduce(queue, WF_U32, WF_SUM, items, result, count, &options));
  check(wf_copy(queue, &sum, result, sizeof sum));
  return sum;
}

} // namespace

int main() {
  wf_queue *queue = nullptr;
  wf_timer *timer = nullptr;
  check(wf_queue_create(0, &queue));
  check(wf_timer_create(queue, &timer));
  const auto stream = static_cast<gpu_stream>(wf_queue_stream(queue));
  auto *keys = static_cast<uint32_t *>(device_array(queue, 3 * n, sizeof(uint32_t)));
  uint32_t *out = keys + n, *rest = out + n;
  auto *flags = static_cast<uint8_t *>(device_array(queue, n, 1));
  auto *count = static_cast<uint64_t *>(device_array(queue, 1, sizeof(uint64_t)));

  const auto compare = [&](const std::string &name, const work &ours, auto vendors) {
    size_t bytes = 0;
    (void)vendors(nullptr, bytes);
    void *scratch = device_array(queue, bytes, 1);
    const work theirs = [&] { (void)vendors(scratch, bytes); };
    uint64_t digests[2];
    for (int i = 0; i < 2; ++i) {
      uint64_t kept = n;
      check(wf_copy(queue, out, keys, n * sizeof *out));
      i ? theirs() : ours();
      check(wf_copy(queue, &kept, count, sizeof kept));
      digests[i] = digest(queue, out, kept, count);
    }
    if (digests[0] != digests[1])
      std::fprintf(stderr, "%s: the results differ\n", name.c_str()), std::exit(EXIT_FAILURE);
    const std::vector<double> seconds = device_medians(timer, {ours, theirs});
    std::printf("%-20s %8.1f us, %.3f times the vendor's speed\n", name.c_str(), seconds[0] * 1e6,
                seconds[1] / seconds[0]);
    check(wf_free(queue, scratch));
  };

  for (const uint32_t percent : {1, 50, 99}) {
    fill(queue, keys, flags, percent);
    compare(
        "partition " + std::to_string(percent) + "%",
        [&] { check(wf_partition(queue, WF_U32, keys, flags, out, rest, n, count, nullptr)); },
        [&](void *scratch, size_t &bytes) {
          return PARTITION(scratch, bytes, keys, flags, out, count, n, stream);
        });
  }

  wf_timer_destroy(timer);
  for (void *memory : std::initializer_list<void *>{keys, flags, count})
    check(wf_free(queue, memory));
  wf_queue_destroy(queue);
}
