// Users' kernels through Wavefold, beside the same kernels written by hand, and what a call costs the host.
// Run it twice: the second run finds its kernels in the disk cache.
//   user_code [CONFIG of the plain ranges]
#ifdef __HIP__
#include <hip/hip_runtime.h>
using gpu_stream = hipStream_t;
#else
using gpu_stream = cudaStream_t;
#endif

#include "timing.hpp"
#include <chrono>
#include <cstdio>

namespace {

constexpr size_t n = size_t{1} << 28;
constexpr size_t side[3] = {512, 512, 1024};
constexpr unsigned block = 256;

__global__ void saxpy(size_t count, float a, const float *x, float *y) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < count)
    y[i] = a * x[i] + y[i];
}

__global__ void copy_3d(size_t rows, size_t columns, const float *from, float *to) {
  const size_t column = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t i = (blockIdx.z * rows + blockIdx.y) * columns + column;
  if (column < columns)
    to[i] = from[i];
}

// Bound by arithmetic: 1024 multiply-adds for each item, which the vendor's compiler fuses by default.
__global__ void polynomial(size_t count, float a, const float *x, float *y) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= count)
    return;
  const float at = x[i];
  float sum = a;
  for (int k = 0; k < 1024; ++k)
    sum = sum * at + a;
  y[i] = sum;
}

const char *const saxpy_text = WF_CODE([](wf::item it, float a, const float *x, float *y) {
  const size_t i = it.global_id(0);
  y[i] = a * x[i] + y[i];
});
const char *const copy_text =
    WF_CODE([](wf::item it, size_t rows, size_t columns, const float *from, float *to) {
      const size_t i = (it.global_id(0) * rows + it.global_id(1)) * columns + it.global_id(2);
      to[i] = from[i];
    });
const char *const polynomial_text = WF_CODE([](wf::item it, float a, const float *x, float *y) {
  const float at = x[it.global_id(0)];
  float sum = a;
  for (int k = 0; k < 1024; ++k)
    sum = sum * at + a;
  y[it.global_id(0)] = sum;
});

double host_seconds(const work &run, int repeats) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i)
    run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

} // namespace

int main(int argc, char **argv) {
  wf_queue *queue = nullptr;
  wf_timer *timer = nullptr;
  wf_config config = {sizeof config};
  wf_device_info device = {sizeof device};
  check(wf_config_parse(argc > 1 ? argv[1] : "", &config));
  check(wf_queue_create(0, &queue));
  check(wf_device_describe(0, &device));
  check(wf_timer_create(queue, &timer));
  const auto stream = static_cast<gpu_stream>(wf_queue_stream(queue));
  auto *x = static_cast<float *>(device_array(queue, n, sizeof(float)));
  auto *y = static_cast<float *>(device_array(queue, n, sizeof(float)));
  auto *result = static_cast<float *>(device_array(queue, 1, sizeof(float)));
  const float a = 0.5F;

  const wf_options shaped = {sizeof shaped, &config};
  const auto over = [&](const wf_range &range, const char *lambda, std::initializer_list<wf_arg> args) {
    const wf_function functor = {lambda, args.begin(), args.size()};
    check(wf_parallel_for(queue, &range, &functor, argc > 1 ? &shaped : nullptr));
  };
  const auto line = [](size_t count) { return wf_range{sizeof(wf_range), 1, 0, {count}}; };
  const auto our_saxpy = [&](size_t count) {
    over(line(count), saxpy_text, {WF_ARG(a), WF_ARG(x), WF_ARG(y)});
  };
  const work our_copy = [&] {
    over({sizeof(wf_range), 3, 0, {side[0], side[1], side[2]}}, copy_text,
         {WF_ARG(side[1]), WF_ARG(side[2]), WF_ARG(x), WF_ARG(y)});
  };
  const auto our_polynomial = [&](uint32_t allow_fma) {
    const wf_range range = line(n);
    const wf_arg args[] = {WF_ARG(a), WF_ARG(x), WF_ARG(y)};
    const wf_function functor = {polynomial_text, args, 3};
    wf_options options = {sizeof options, argc > 1 ? &config : nullptr};
    options.allow_fma = allow_fma;
    check(wf_parallel_for(queue, &range, &functor, &options));
  };
  const work their_polynomial = [&] { polynomial<<<n / block, block, 0, stream>>>(n, a, x, y); };
  const wf_arg second = WF_ARG(y);
  const wf_function product = {"[](float x, uint64_t i, const float *y) { return x * y[i]; }", &second, 1};
  const wf_options mapped = {sizeof mapped, nullptr, nullptr, nullptr, &product};
  const work dot = [&] { check(wf_reduce(queue, WF_F32, WF_SUM, x, result, n, &mapped)); };

  // First calls of a process, so that nothing is warm but the disk.
  const double first_built_in = host_seconds(
      [&] {
        check(wf_inclusive_scan(queue, WF_F32, WF_SUM, x, y, 1 << 20, nullptr));
        check(wf_queue_wait(queue));
      },
      1);
  wf_call_report report = {sizeof report};
  const double first_call = host_seconds(
      [&] {
        over(line(n), "[](wf::item it, float *x) { x[it.global_id(0)] = it.global_id(0) % 4; }", {WF_ARG(x)});
      },
      1);
  check(wf_queue_last_call(queue, &report, nullptr));

  // With x = 0, 1, 2, 3, 0... and y = 1.5 x, their product averages 5.25, exactly.
  float sum = 0;
  our_copy();
  our_saxpy(n);
  dot();
  check(wf_copy(queue, &sum, result, sizeof sum));
  if (sum != 5.25F * n)
    return std::fprintf(stderr, "wrong result: %g\n", sum), EXIT_FAILURE;
  over(line(n),
       "[](wf::item it, float *x) { x[it.global_id(0)] = uint32_t(it.global_id(0)) * 2654435761u * 0x1p-32f; "
       "}",
       {WF_ARG(x)});

  std::vector<float> ours(block), theirs(block);
  our_polynomial(1);
  check(wf_copy(queue, ours.data(), y, block * sizeof(float)));
  their_polynomial();
  check(wf_copy(queue, theirs.data(), y, block * sizeof(float)));
  if (ours != theirs)
    return std::fprintf(stderr, "the two fused polynomials differ\n"), EXIT_FAILURE;
  const std::vector<double> in_arithmetic =
      device_medians(timer, {[&] { our_polynomial(1); }, [&] { our_polynomial(0); }, their_polynomial});

  const std::vector<double> on_device = device_medians(
      timer, {[&] { our_saxpy(n); }, [&] { saxpy<<<n / block, block, 0, stream>>>(n, a, x, y); }, our_copy,
              [&] {
                copy_3d<<<dim3(side[2] / block, side[1], side[0]), block, 0, stream>>>(side[1], side[2], x,
                                                                                       y);
              },
              dot, [&] { check(wf_copy(queue, y, x, n * sizeof(float))); }});
  wf_config found = {sizeof found};
  const std::vector<double> on_host =
      medians({[&] { our_saxpy(block); }, [&] { saxpy<<<1, block, 0, stream>>>(block, a, x, y); },
               [&] { check(wf_inclusive_scan(queue, WF_F32, WF_SUM, x, y, 1 << 16, nullptr)); },
               [&] { check(wf_config_lookup(queue, WF_PRIMITIVE_SCAN, WF_F32, n, &found)); }},
              51, [&](const work &run) {
                check(wf_queue_wait(queue));
                return host_seconds(run, 100);
              });

  std::printf("%s, 2^28 floats\n", device.name);
  std::printf("saxpy        %7.1f us, %.3f times the hand-written kernel\n", on_device[0] * 1e6,
              on_device[1] / on_device[0]);
  std::printf("3-D copy     %7.1f us, %.3f times the hand-written kernel\n", on_device[2] * 1e6,
              on_device[3] / on_device[2]);
  std::printf("polynomial   %7.1f us, %.3f times the hand-written kernel with allow_fma, %.3f without\n",
              in_arithmetic[0] * 1e6, in_arithmetic[2] / in_arithmetic[0],
              in_arithmetic[2] / in_arithmetic[1]);
  std::printf("dot by map   %7.1f us, %.3f of a copy's bytes a second\n", on_device[4] * 1e6,
              on_device[5] / on_device[4]);
  std::printf("host time: a bare launch %.2f us, a lambda %.2f us, a scan %.2f us, a config lookup %.0f ns\n",
              on_host[1] * 1e6, on_host[0] * 1e6, on_host[2] * 1e6, on_host[3] * 1e9);
  std::printf("first scan   %7.1f ms, built in\n", first_built_in * 1e3);
  std::printf("first lambda %7.1f ms, %s\n", first_call * 1e3,
              report.kernel_origin == WF_KERNEL_CACHED ? "from the disk cache" : "compiled");

  wf_timer_destroy(timer);
  for (float *memory : {x, y, result})
    check(wf_free(queue, memory));
  wf_queue_destroy(queue);
}
