// Engines in a file that the platform's own compiler builds: oneMKL's under that compiler's fused
// arithmetic, and on a GPU the vendor's states. It exits with 77 if there is no device.
#if defined(__HIP__) && __has_include(<hiprand/hiprand_kernel.h>)
#pragma clang diagnostic ignored "-W#warnings" // rocRAND 5.3 remarks on each GPU that it has no assembly for
#include <hiprand/hiprand_kernel.h>
#define VENDOR(name) hiprand##name
#elif defined(__CUDACC__) && !defined(__HIP__)
#include <curand_kernel.h>
#define VENDOR(name) curand##name
#endif
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <wavefold/parallel_for.hpp>

constexpr size_t count = 5, n = 2050;
constexpr uint64_t seed = 1234, offset = 1000001;
constexpr wf_range each_engine = {sizeof(wf_range), 1, 0, {count}, {}, {}};
static wf_queue *queue;
static void *array; // count * n values

static void expect(bool holds, const char *what) {
  if (holds)
    return;
  std::printf("wrong: %s; the last error was: %s\n", what, wf_last_error());
  std::exit(EXIT_FAILURE);
}
static void require(wf_status status) { expect(status == WF_OK, "a call's status"); }

template <class T> static std::vector<T> values() {
  std::vector<T> host(count * n);
  require(wf_copy(queue, host.data(), array, host.size() * sizeof(T)));
  return host;
}

template <class Engine> struct descriptor {
  wf_engines *engines = nullptr;
  wf::engine_accessor<Engine> accessor = {};

  explicit descriptor(wf_engine_kind kind) {
    require(wf_engines_create(queue, kind, count, seed, offset, &engines));
    require(wf::access(engines, &accessor));
  }
  descriptor(const descriptor &) = delete;
  ~descriptor() { wf_engines_destroy(engines); }
};

template <class T, class Engine> struct drawing {
  wf::engine_accessor<Engine> engines;
  wf_distribution_kind kind;
  T a, b, *out;

  __device__ void operator()(wf::item it) const {
    Engine engine = engines.load(it.global_id(0));
    for (T *to = out + it.global_id(0) * n, *end = to + n; to < end; ++to) {
      if (kind == WF_UNIFORM) {
        *to = wf::uniform(engine, a, b);
      } else if constexpr (static_cast<T>(0.5) == 0) {
        *to = kind == WF_POISSON ? wf::poisson(engine, a) : wf::bernoulli(engine, a);
      } else if (kind == WF_EXPONENTIAL) {
        *to = wf::exponential(engine, a, b);
      } else {
        const wf::pair<T> two = wf::gaussian_pair(engine, a, b);
        *to = two.first;
        *++to = two.second;
      }
    }
    engines.store(engine, it.global_id(0));
  }
};

// Each comparison starts where the last left the states, so it checks those too.
template <class Engine> void generate_equals_device_functions(wf_engine_kind kind) {
  const descriptor<Engine> generating(kind), drawn(kind);
  const auto compare = [&](wf_distribution_kind what, wf_type type, auto a, auto b) {
    using T = decltype(a);
    const wf_distribution distribution = {sizeof distribution,    what, static_cast<double>(a),
                                          static_cast<double>(b), 0,    0};
    require(wf_generate(queue, generating.engines, &distribution, type, array, n, nullptr));
    const std::vector<T> generated = values<T>();
    require(wf::parallel_for(queue, each_engine,
                             drawing<T, Engine>{drawn.accessor, what, a, b, static_cast<T *>(array)}));
    expect(generated == values<T>(), wf_distribution_name(what));
  };
  compare(WF_UNIFORM, WF_F32, -1.3F, 7.7F);
  compare(WF_UNIFORM, WF_F64, -1.3, 7.7);
  if (kind != WF_MRG32K3A)
    compare(WF_GAUSSIAN, WF_F32, 1.1F, 2.3F);
  if (kind < WF_HIPRAND_XORWOW)
    return; // the rest would be compiled at run time, and wavefold_tests covers them
  compare(WF_UNIFORM, WF_I64, int64_t{-5}, int64_t{1} << 50);
  compare(WF_POISSON, WF_I64, int64_t{500}, int64_t{0});
  compare(WF_BERNOULLI, WF_I8, int8_t{1}, int8_t{0});
  compare(WF_EXPONENTIAL, WF_F64, 1.1, 2.3);
  compare(WF_UNIFORM, WF_I8, int8_t{-5}, int8_t{100});
}

#ifdef VENDOR
// A user's existing kernel, on the descriptor's states or on states that it sets up itself.
template <class State> __global__ void existing_kernel(State *states, size_t skipped, float *out) {
  State state;
  if (states)
    state = states[threadIdx.x];
  else
    VENDOR(_init)(seed, threadIdx.x, offset + skipped, &state);
  for (size_t i = 0; i < n; ++i)
    out[threadIdx.x * n + i] = VENDOR(_uniform)(&state);
  if (states)
    states[threadIdx.x] = state;
}

template <class State> std::vector<float> run_existing(void *states, size_t skipped) {
  existing_kernel<<<1, count, 0, static_cast<wf::detail::gpu_stream>(wf_queue_stream(queue))>>>(
      static_cast<State *>(states), skipped, static_cast<float *>(array));
  return values<float>();
}

template <class State> void states_are_the_vendors(wf_engine_kind kind) {
  const descriptor<State> ours(kind), restored(kind);
  expect(run_existing<State>(ours.accessor.states, 0) == run_existing<State>(nullptr, 0), "new states");
  const wf_distribution bits = {sizeof bits, WF_BITS, 0, 0, 0, 0};
  require(wf_generate(queue, ours.engines, &bits, WF_U32, array, 1001, nullptr));
  std::vector<char> checkpoint(wf_engines_export_size(ours.engines));
  require(wf_engines_export(queue, ours.engines, checkpoint.data(), checkpoint.size()));
  require(wf_engines_import(queue, restored.engines, checkpoint.data(), checkpoint.size()));
  expect(run_existing<State>(restored.accessor.states, 0) == run_existing<State>(nullptr, n + 1001),
         "states after a kernel, wf_generate and a checkpoint");
  generate_equals_device_functions<State>(kind);
}
#endif

int main() {
  const wf_status opened = wf_queue_create(0, &queue);
  if (opened == WF_ERROR_NO_DEVICE) {
    std::printf("not run: %s\n", wf_last_error());
    return 77;
  }
  require(opened);
  require(wf_malloc(queue, count * n * sizeof(double), &array));
  generate_equals_device_functions<wf::philox4x32_10>(WF_PHILOX4X32_10);
  generate_equals_device_functions<wf::mrg32k3a>(WF_MRG32K3A);
  wf::engine_accessor<wf::mcg59> of_another_kind = {};
  expect(wf::access(descriptor<wf::mrg32k3a>(WF_MRG32K3A).engines, &of_another_kind) == WF_ERROR_ARGUMENT,
         "an accessor of another kind");
#ifdef VENDOR
  states_are_the_vendors<VENDOR(State_t)>(WF_HIPRAND_XORWOW);
  states_are_the_vendors<VENDOR(StatePhilox4_32_10_t)>(WF_HIPRAND_PHILOX4X32_10);
  states_are_the_vendors<VENDOR(StateMRG32k3a_t)>(WF_HIPRAND_MRG32K3A);
#endif
  require(wf_free(queue, array));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
