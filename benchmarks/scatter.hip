// Exact sums, scatters and histograms beside their peers: the plain reduction, atomics, the vendor's sort and
// reduce-by-key, and the vendor's histogram. Times are in microseconds.
//
// usage: scatter [sum|scatter|integer|histogram|deposit|all] [CONFIG]...
#ifdef __HIP__
#include <iostream> // rocPRIM 5.3 uses it without including it

#include <rocprim/device/device_histogram.hpp>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce_by_key.hpp>
using gpu_stream = hipStream_t;
#define CLEAR hipMemsetAsync
#define SORT_PAIRS rocprim::radix_sort_pairs
#define SUM_BY_KEY(scratch, bytes, keys, in, n, keys_out, out, count, stream) \
  rocprim::reduce_by_key(scratch, bytes, keys, in, n, keys_out, out, count, rocprim::plus<T>(), \
                         rocprim::equal_to<uint32_t>(), stream)
#define HISTOGRAM(scratch, bytes, in, n, out, bins, stream) \
  rocprim::histogram_even(scratch, bytes, in, n, out, bins + 1, 0.F, 1.F, stream)
#else
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
using gpu_stream = cudaStream_t;
#define CLEAR cudaMemsetAsync
#define SORT_PAIRS cub::DeviceRadixSort::SortPairs
#define SUM_BY_KEY(scratch, bytes, keys, in, n, keys_out, out, count, stream) \
  cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, keys_out, in, out, count, cuda::std::plus<>(), n, \
                                 stream)
#define HISTOGRAM(scratch, bytes, in, n, out, bins, stream) \
  cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, bins + 1, 0.F, 1.F, n, stream)
#endif

#include "timing.hpp"
#include <cstdio>
#include <string>

namespace {

constexpr size_t gib = 1 << 30;
constexpr int scattered = 1 << 26, block_size = 256;

wf_queue *queue;
wf_timer *timer;
gpu_stream stream;
std::vector<wf_config> configs;
void *values, *indices, *out, *spare[3];

enum data { normal, lognormal, whole_range, uniform };
enum order { at_random, sorted, skewed };
const char *const data_names[] = {"normal", "lognormal", "any"};
const char *const order_names[] = {"random", "sorted", "skewed"};

template <class T> constexpr wf_type type_of = WF_U32;
template <> constexpr wf_type type_of<float> = WF_F32;
template <> constexpr wf_type type_of<double> = WF_F64;

__device__ size_t own_index() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__device__ double fraction(uint64_t bits) {
  for (int i = 0; i < 3; ++i)
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15 + 1;
  return ((bits >> 11) + 0.5) * 0x1p-53;
}

// Lognormal values span six decades within three deviations.
template <class T> __global__ void draw_values(T *to, data kind) {
  const size_t i = own_index();
  const double u = fraction(2 * i), z = sqrt(-2 * log(u)) * cospi(2 * fraction(2 * i + 1));
  const int exponents = sizeof(T) == 8 ? 2000 : 240;
  to[i] = kind == normal        ? z
          : kind == lognormal   ? pow(10.0, z)
          : kind == whole_range ? ldexp(z, int(fraction(~i) * exponents) - exponents / 2)
                                : u;
}

// Skewed indices follow Zipf's law, with the busy bins spread among the others.
__global__ void draw_indices(uint32_t *to, uint64_t bins, order kind) {
  const size_t i = own_index();
  const double u = fraction(i + (uint64_t{1} << 40));
  to[i] = kind == sorted   ? i * bins / scattered
          : kind == skewed ? uint64_t(pow(double(bins), u)) * 2654435761U % bins
                           : uint64_t(u * bins);
}

template <class T> struct alignas(4 * sizeof(T)) four { T at[4]; };

template <class T, bool TakesMax>
__global__ void by_atomics(const four<uint32_t> *bins, const four<T> *items, T *to) {
  const four<uint32_t> bin = bins[own_index()];
  const four<T> item = items[own_index()];
  for (int i = 0; i < 4; ++i)
    if constexpr (TakesMax)
      atomicMax(to + bin.at[i], item.at[i]);
    else
      atomicAdd(to + bin.at[i], item.at[i]);
}

double microseconds(const work &run) {
  double seconds = 0;
  run();
  const double median = medians({run}, 3, [&](const work &) {
    check(wf_timer_start(timer));
    run();
    check(wf_timer_stop(timer, &seconds));
    return seconds;
  })[0];
  return median * 1e6;
}

void show(const char *name, const work &run) { std::printf("  %s %6.0f", name, microseconds(run)); }

// Under each config, and then the end of the row.
void show_ours(const std::function<wf_status(const wf_options *)> &call) {
  std::printf("  wavefold");
  for (const wf_config &config : configs) {
    wf_options options = {sizeof options, &config};
    std::printf(" %6.0f", microseconds([&] { check(call(&options)); }));
  }
  std::printf("\n");
  std::fflush(stdout);
}

void show_reading(size_t bytes) {
  show("read", [=] { check(wf_reduce(queue, WF_U32, WF_SUM, values, out, bytes / 4, nullptr)); });
}

template <class T> void time_sums() {
  constexpr size_t n = gib / sizeof(T);
  for (const data kind : {normal, lognormal, whole_range}) {
    draw_values<<<n / block_size, block_size, 0, stream>>>(static_cast<T *>(values), kind);
    std::printf("sum of 1 GiB, %s %-9s", wf_type_name(type_of<T>), data_names[kind]);
    show("plain", [] { check(wf_reduce(queue, type_of<T>, WF_SUM, values, out, n, nullptr)); });
    show_ours([](const wf_options *options) {
      return wf_reduce(queue, type_of<T>, WF_EXACT_SUM, values, out, n, options);
    });
  }
}

template <class T> void sum_by_sorting(int bits) {
  auto *keys = static_cast<uint32_t *>(spare[0]);
  auto *moved = static_cast<T *>(spare[1]);
  size_t bytes = gib;
  (void)SORT_PAIRS(spare[2], bytes, static_cast<uint32_t *>(indices), keys, static_cast<T *>(values), moved,
                   scattered, 0, bits, stream);
  bytes = gib;
  (void)SUM_BY_KEY(spare[2], bytes, keys, moved, scattered, keys + scattered, static_cast<T *>(out),
                   keys + 2 * scattered, stream);
}

template <class T, bool TakesMax = false> void time_scatter(data kind, order indices_kind, int bits) {
  const size_t bins = size_t{1} << bits;
  draw_indices<<<scattered / block_size, block_size, 0, stream>>>(static_cast<uint32_t *>(indices), bins,
                                                                  indices_kind);
  std::printf("%s of 2^26 %s %-9s %s, 2^%-2d bins", TakesMax ? "max" : "sum", wf_type_name(type_of<T>),
              type_of<T> == WF_U32 ? "" : data_names[kind], order_names[indices_kind], bits);
  show_reading(scattered * (sizeof(T) + sizeof(uint32_t)));
  show("atomics", [=] {
    (void)CLEAR(out, 0, bins * sizeof(T), stream);
    by_atomics<T, TakesMax><<<scattered / 4 / block_size, block_size, 0, stream>>>(
        static_cast<four<uint32_t> *>(indices), static_cast<four<T> *>(values), static_cast<T *>(out));
  });
  if constexpr (type_of<T> != WF_U32)
    show("sort", [=] { sum_by_sorting<T>(bits); });
  show_ours([=](const wf_options *options) {
    return wf_scatter_reduce(queue, type_of<T>, TakesMax ? WF_MAX : WF_SUM, WF_U32, indices, values,
                             scattered, out, bins, options);
  });
}

template <class T> void time_float_scatters() {
  for (const data kind : {normal, lognormal, whole_range}) {
    draw_values<<<scattered / block_size, block_size, 0, stream>>>(static_cast<T *>(values), kind);
    for (const order indices_kind : {at_random, sorted, skewed})
      for (const int bits : {4, 8, 12, 16, 20, 24, 26})
        if (kind == normal || indices_kind == at_random)
          time_scatter<T>(kind, indices_kind, bits);
  }
}

void time_integer_scatters() {
  draw_values<<<scattered / block_size, block_size, 0, stream>>>(static_cast<float *>(values), normal);
  for (const order indices_kind : {at_random, sorted})
    for (const int bits : {8, 16, 20, 24}) {
      time_scatter<uint32_t>(normal, indices_kind, bits);
      time_scatter<uint32_t, true>(normal, indices_kind, bits);
    }
}

void time_histograms() {
  constexpr int n = 1 << 28;
  draw_values<<<n / block_size, block_size, 0, stream>>>(static_cast<float *>(values), uniform);
  for (const int count : {16, 256, 1000, 8192, 1 << 16, 1 << 20}) {
    std::printf("histogram of 2^28 f32, %7d bins", count);
    show_reading(gib);
    size_t bytes = 0;
    const auto vendors = [&](void *scratch) {
      (void)HISTOGRAM(scratch, bytes, static_cast<float *>(values), n, static_cast<uint32_t *>(out), count,
                      stream);
    };
    vendors(nullptr);
    void *scratch = nullptr;
    check(wf_malloc(queue, bytes + 1, &scratch));
    show("vendor", [&] { vendors(scratch); });
    check(wf_free(queue, scratch));
    const wf_bins bins = {sizeof bins, size_t(count), 0, 1};
    show_ours([&](const wf_options *options) {
      return wf_histogram(queue, WF_F32, WF_U32, values, nullptr, n, &bins, out, options);
    });
  }
}

// Cloud in cell, on a periodic grid of 128^3 cells, with 8 particles in each.
#define DEPOSIT(add) \
  "  const size_t i = it.global_id(0);" \
  "  const float x = p[i], y = p[i + (1 << 24)], z = p[i + (2 << 24)];" \
  "  const int cx = int(x), cy = int(y), cz = int(z);" \
  "  for (int corner = 0; corner < 8; ++corner) {" \
  "    const int dx = corner & 1, dy = corner >> 1 & 1, dz = corner >> 2;" \
  "    const float weight = (dx ? x - cx : 1 - (x - cx)) * (dy ? y - cy : 1 - (y - cy)) * (dz ? z - cz : 1 " \
  "- (z - cz));" \
  "    const int node = ((cz + dz & 127) * 128 + (cy + dy & 127)) * 128 + (cx + dx & 127);" add "} }"

__global__ void place_particles(float *p) {
  const size_t i = own_index();
  for (size_t axis = 0; axis < 3; ++axis)
    p[i + (axis << 24)] = (i / 8 >> 7 * axis & 127) + 0.999 * fraction(3 * i + axis);
}

void time_deposit() {
  constexpr size_t particles = 1 << 24, nodes = 1 << 21;
  place_particles<<<particles / block_size, block_size, 0, stream>>>(static_cast<float *>(values));
  const wf_range all = {sizeof all, 1, 0, {particles}};
  const wf_arg args[] = {WF_ARG(values), WF_ARG(out)};
  const wf_function adding = {
      "[](wf::item it, const float *p, float *grid) {" DEPOSIT("atomicAdd(grid + node, weight);"), args, 2};
  const wf_function emitting = {
      "[](wf::item it, wf::emitter<float> emit, const float *p) {" DEPOSIT("emit(node, weight);"), args, 1};
  std::printf("cloud in cell, 2^24 particles");
  show("atomics", [&] {
    (void)CLEAR(out, 0, nodes * sizeof(float), stream);
    check(wf_parallel_for(queue, &all, &adding, nullptr));
  });
  show_ours([&](const wf_options *options) {
    return wf_parallel_scatter(queue, &all, &emitting, WF_F32, WF_SUM, out, nodes, options);
  });
}

} // namespace

int main(int count, char **words) {
  const std::string wanted = count > 1 ? words[1] : "all";
  for (int i = 2; i < count || configs.empty(); ++i) {
    configs.push_back({sizeof(wf_config)});
    check(wf_config_parse(i < count ? words[i] : "", &configs.back()));
  }
  check(wf_queue_create(0, &queue));
  check(wf_timer_create(queue, &timer));
  stream = static_cast<gpu_stream>(wf_queue_stream(queue));
  for (void **array : {&values, &indices, &out, &spare[0], &spare[1], &spare[2]})
    check(wf_malloc(queue, gib, array));
  const std::pair<const char *, work> groups[] = {
      {"sum", time_sums<float>},
      {"sum", time_sums<double>},
      {"scatter", time_float_scatters<float>},
      {"scatter", time_float_scatters<double>},
      {"integer", time_integer_scatters},
      {"histogram", time_histograms},
      {"deposit", time_deposit},
  };
  for (const auto &[name, time] : groups)
    if (wanted == name || wanted == "all")
      time();
  check(wf_queue_wait(queue));
}
