// The sorts beside the vendor's own calls, on kinds of keys that `wavefold bench` does not make. Each result
// is checked against the vendor's.
//
//   sorts [PATTERN [CONFIG...]]     the rows whose names match, under each config; "" is the tables' own
#ifdef __HIP__
#include <iostream> // rocPRIM 5.3 uses these two without including them
#include <rocprim/functional.hpp>

#include <rocprim/device/device_merge.hpp>
#include <rocprim/device/device_merge_sort.hpp>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_segmented_radix_sort.hpp>
#define SORT_KEYS rocprim::radix_sort_keys
#define SORT_PAIRS rocprim::radix_sort_pairs
#define SORT_SEGMENTS(...) rocprim::segmented_radix_sort_keys(__VA_ARGS__, 0, 32, stream)
#define SORT_BY rocprim::merge_sort
#define MERGE(scratch, bytes, a, b, n, out) rocprim::merge(scratch, bytes, a, b, out, n, n, less{}, stream)
using gpu_stream = hipStream_t;
#else
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#define SORT_KEYS cub::DeviceRadixSort::SortKeys
#define SORT_PAIRS cub::DeviceRadixSort::SortPairs
#define SORT_SEGMENTS(...) cub::DeviceSegmentedSort::StableSortKeys(__VA_ARGS__, stream)
#define SORT_BY cub::DeviceMergeSort::StableSortKeysCopy
#define MERGE(scratch, bytes, a, b, n, out) \
  cub::DeviceMerge::MergeKeys(scratch, bytes, a, n, b, n, out, less{}, stream)
using gpu_stream = cudaStream_t;
#endif

#include "timing.hpp"
#include <cstdio>
#include <random>
#include <regex>
#include <string>

struct less {
  __device__ bool operator()(uint32_t a, uint32_t b) const { return a < b; }
};

namespace {

constexpr size_t most = 1 << 28;
wf_queue *queue;
wf_timer *timer;
gpu_stream stream;
char *in, *out; // room for `most` items of 8 bytes
std::regex wanted;
std::vector<const char *> configs;

using our_call = std::function<wf_status(const wf_options *)>;
using their_call = std::function<int(void *scratch, size_t &bytes)>;

// Each word weighed by its place, so that the order counts. Clears what it has read.
uint64_t digest(size_t bytes) {
  static auto *result = static_cast<uint64_t *>(device_array(queue, 1, sizeof(uint64_t)));
  auto *words = reinterpret_cast<uint32_t *>(out);
  const wf_arg all[] = {WF_ARG(words)};
  const wf_function weigh = {
      "[](uint32_t x, uint64_t i, uint32_t *all) { return all[i] = 0, x * (2 * i + 1); }", all, 1};
  wf_options options = {sizeof options};
  options.map = &weigh;
  options.out_type = WF_U64;
  uint64_t sum = 0;
  check(wf_reduce(queue, WF_U32, WF_SUM, out, result, bytes / 4, &options));
  check(wf_copy(queue, &sum, result, sizeof sum));
  return sum;
}

double microseconds(const work &run) { return device_medians(timer, {run}, 3)[0] * 1e6; }

// The fastest of the vendor's calls is the peer. With none, only our time is shown.
void compare(const std::string &name, const work &fill, size_t out_bytes, const our_call &ours,
             const std::vector<their_call> &theirs) {
  if (!std::regex_search(name, wanted))
    return;
  fill();
  double peer = 0;
  for (const their_call &call : theirs) {
    size_t bytes = 0;
    (void)call(nullptr, bytes);
    void *scratch = device_array(queue, bytes + 1, 1);
    const double time = microseconds([&] { (void)call(scratch, bytes); });
    peer = peer > 0 ? std::min(peer, time) : time;
    check(wf_free(queue, scratch));
  }
  const uint64_t right = digest(out_bytes);
  for (const char *text : configs) {
    wf_config config = {sizeof config};
    wf_options options = {sizeof options};
    options.config = &config;
    check(wf_config_parse(text, &config));
    config.size_limit =
        config.size_limit ? config.size_limit : most; // with a field set, no table names the vendor
    if (ours(&options) != WF_OK) {
      std::printf("%-28s %s\n", name.c_str(), wf_last_error());
      continue;
    }
    const double time = microseconds([&] { check(ours(&options)); });
    std::printf("%-28s %9.1f us, %6.3f times the vendor's speed %s%s\n", name.c_str(), time, peer / time,
                text, digest(out_bytes) != right && peer > 0 ? " WRONG" : "");
    std::fflush(stdout);
  }
}

// `key` is an expression of the index i and of random(i), which has 64 bits.
work drawing(size_t n, const char *type, const std::string &key) {
  return [=] {
    const std::string lambda = "[](wf::item it, void *keys) { const uint64_t i = it.global_id(0);"
                               "  const auto random = [](uint64_t x) {"
                               "    for (int k = 0; k < 3; ++k) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;"
                               "    return x ^ x >> 32; };"
                               "  static_cast<" +
                               std::string(type) + " *>(keys)[i] = " + key + "; }";
    void *keys = in;
    const wf_arg args[] = {WF_ARG(keys)};
    const wf_function draw = {lambda.c_str(), args, 1};
    const wf_range all = {sizeof all, 1, 0, {n}};
    check(wf_parallel_for(queue, &all, &draw, nullptr));
  };
}

std::string row(const std::string &what, int log_n) { return what + " 2^" + std::to_string(log_n); }

template <class T>
void sort_keys(wf_type type, const char *kind, int log_n, const char *c_type, const std::string &key) {
  const size_t n = size_t{1} << log_n;
  const auto with = [](auto count) -> their_call {
    return [=](void *scratch, size_t &bytes) {
      return SORT_KEYS(scratch, bytes, reinterpret_cast<T *>(in), reinterpret_cast<T *>(out), count, 0,
                       8 * sizeof(T), stream);
    };
  };
  compare(row(std::string("sort ") + wf_type_name(type) + " " + kind, log_n), drawing(n, c_type, key),
          n * sizeof(T),
          [&](const wf_options *options) { return wf_sort(queue, type, WF_ASCENDING, in, out, n, options); },
          {with(n), with(static_cast<int>(n))});
}

template <class T> void sort_pairs(wf_type type, const char *kind, int log_n, const std::string &key) {
  const size_t n = size_t{1} << log_n;
  T *keys = reinterpret_cast<T *>(in), *sorted = reinterpret_cast<T *>(out);
  auto *values = reinterpret_cast<uint32_t *>(keys + n), *moved = reinterpret_cast<uint32_t *>(sorted + n);
  const auto with = [=](auto count) -> their_call {
    return [=](void *scratch, size_t &bytes) {
      return SORT_PAIRS(scratch, bytes, keys, sorted, values, moved, count, 0, 8 * sizeof(T), stream);
    };
  };
  compare(row(std::string("pairs ") + wf_type_name(type) + " " + kind, log_n),
          drawing(2 * n, sizeof(T) == 4 ? "uint32_t" : "uint64_t", key), n * (sizeof(T) + 4),
          [&](const wf_options *options) {
            return wf_sort_pairs(queue, type, WF_U32, WF_ASCENDING, keys, sorted, values, moved, n, options);
          },
          {with(n), with(static_cast<int>(n))});
}

// With no length, a share 1/x of the segments are x or longer.
void sort_segments(int length) {
  constexpr int n = 1 << 26;
  auto *keys = reinterpret_cast<uint32_t *>(in), *sorted = reinterpret_cast<uint32_t *>(out);
  int *offsets = reinterpret_cast<int *>(keys + n), count = 0;
  const auto fill = [&] {
    std::mt19937 random;
    std::vector<int> starts{0};
    while (starts.back() < n)
      starts.push_back(
          std::min<size_t>(n, starts.back() + (length ? length : UINT32_MAX / (random() | 1023))));
    count = static_cast<int>(starts.size()) - 1;
    check(wf_copy(queue, offsets, starts.data(), starts.size() * sizeof(int)));
    drawing(n, "uint32_t", "random(i)")();
  };
  compare("segments of " + (length ? std::to_string(length) : "a mix"), fill, n * sizeof *keys,
          [&](const wf_options *options) {
            const wf_segments segments = {sizeof segments, static_cast<size_t>(count), offsets, WF_I32};
            return wf_segmented_sort(queue, WF_U32, 0, WF_ASCENDING, keys, sorted, nullptr, nullptr, n,
                                     &segments, options);
          },
          {[&](void *scratch, size_t &bytes) {
            return SORT_SEGMENTS(scratch, bytes, keys, sorted, n, count, offsets, offsets + 1);
          }});
}

const std::string normal = "sqrtf(-2 * logf((random(i) % (1 << 24) + 1) * 0x1p-24f)) * cosf((random(i) >> "
                           "40) * 0x1p-24f * 6.2831853f) + 1e-20f";

void top(size_t k, size_t rows, int log_n) {
  const size_t n = rows << log_n;
  const wf_segments segments = {sizeof segments, rows};
  compare(row("top " + std::to_string(k) + " of " + std::to_string(rows) + " x", log_n),
          drawing(n, "float", normal), 4,
          [&](const wf_options *options) {
            return wf_top_k(queue, WF_F32, WF_DESCENDING, in, out,
                            reinterpret_cast<uint64_t *>(out) + k * rows, n, k, &segments, options);
          },
          {});
}

void merge_and_sort_by(int log_n) {
  const int n = 1 << log_n;
  auto *keys = reinterpret_cast<uint32_t *>(in), *sorted = reinterpret_cast<uint32_t *>(out),
       *second = keys + n / 2;
  const work fill = drawing(n, "uint32_t", "random(i)");
  const auto fill_halves = [&] {
    fill();
    for (uint32_t *half : {keys, second})
      check(wf_sort(queue, WF_U32, WF_ASCENDING, half, half, n / 2, nullptr));
  };
  compare(row("merge", log_n), fill_halves, n * sizeof *keys,
          [&](const wf_options *options) {
            return wf_merge(queue, WF_U32, 0, WF_ASCENDING, keys, nullptr, n / 2, second, nullptr, n / 2,
                            sorted, nullptr, options);
          },
          {[&](void *scratch, size_t &bytes) { return MERGE(scratch, bytes, keys, second, n / 2, sorted); }});
  const wf_function by = {"[](uint32_t a, uint32_t b) { return a < b; }", nullptr, 0};
  compare(row("sort_by", log_n), fill, n * sizeof *keys,
          [&](const wf_options *options) { return wf_sort_by(queue, WF_U32, &by, keys, sorted, n, options); },
          {[&](void *scratch, size_t &bytes) {
            return SORT_BY(scratch, bytes, keys, sorted, n, less{}, stream);
          }});
}

} // namespace

int main(int count, char **words) {
  wanted = count > 1 ? words[1] : "";
  configs.assign(words + std::min(count, 2), words + count);
  if (configs.empty())
    configs = {""};
  check(wf_queue_create(0, &queue));
  check(wf_timer_create(queue, &timer));
  stream = static_cast<gpu_stream>(wf_queue_stream(queue));
  in = static_cast<char *>(device_array(queue, most, 8));
  out = static_cast<char *>(device_array(queue, most, 8));

  for (const int log_n : {10, 13, 16, 18, 20, 22, 24, 26, 28}) {
    sort_keys<uint32_t>(WF_U32, "random", log_n, "uint32_t", "random(i)");
    sort_pairs<uint32_t>(WF_U32, "random", log_n, "random(i)");
    sort_keys<uint64_t>(WF_U64, "random", log_n, "uint64_t", "random(i)");
    sort_pairs<uint64_t>(WF_U64, "random", std::min(log_n, 27), "random(i)");
  }
  for (const auto &[kind, key] :
       {std::pair{"few", "random(random(i) % 16)"}, {"sorted", "i"}, {"20-bit", "random(i) >> 44"}}) {
    sort_keys<uint32_t>(WF_U32, kind, 26, "uint32_t", key);
    sort_pairs<uint32_t>(WF_U32, kind, 26, key);
    sort_keys<uint64_t>(WF_U64, kind, 26, "uint64_t", key);
  }
  sort_keys<float>(WF_F32, "normal", 26, "float", normal);
  sort_keys<double>(WF_F64, "normal", 26, "double", normal + " + random(~i) * 0x1p-90");
  for (const int length : {8, 9, 16, 32, 64, 65, 100, 256, 300, 1000, 4096, 8192, 20000, 1 << 17, 1 << 22, 0})
    sort_segments(length);
  top(50, 64, 17);
  top(100, 1, 28);
  for (const int log_n : {20, 26})
    merge_and_sort_by(log_n);

  wf_timer_destroy(timer);
  check(wf_free(queue, in));
  check(wf_free(queue, out));
  wf_queue_destroy(queue);
}
