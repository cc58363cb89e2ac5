// Many threads, each with a queue, ask for the same kernel at the same moment, with a cold cache. The
// `threads` preset runs this under ThreadSanitizer.
#include "../support/host.hpp"
#include "bench.hpp"
#include <cstdio>
#include <cstring>
#include <future>
#include <pthread.h>

namespace {

constexpr int no_device = 77; // ctest's code for a skipped test
constexpr unsigned threads = 8;
constexpr size_t items = 40000; // several tiles under any table

// Each thread makes a bench of its own, waits for the others, and then runs `body`.
template <class Body> void race(const std::string &name, const bytes &in, size_t out_bytes, Body body) {
  pthread_barrier_t start;
  pthread_barrier_init(&start, nullptr, threads);
  std::vector<std::future<void>> racers(threads);
  for (std::future<void> &racer : racers)
    racer = std::async(std::launch::async, [&]() noexcept { // the others would wait for one that threw
      const bench place(in, out_bytes);
      pthread_barrier_wait(&start);
      body(place);
    });
  racers.clear();
  pthread_barrier_destroy(&start);
  std::printf("%s: ok\n", name.c_str());
}

void race_known_call(const known_call &call) {
  race(call.name, call.in, call.out_after.size(), [&](const bench &place) {
    place.fill(call.out_before.data());
    require_ok(call.make(place));
    expect(place.holds(call.out_after.data()), call.name + " is wrong");
  });
}

// Here every thread compiles, and all write the same file of the cache.
void race_named_kernel() {
  constexpr const char *source = R"(#include <wavefold/device.hpp>
__device__ void count(wf::item it, uint32_t *x) { x[it.global_id(0)] = it.global_id(0); }
WF_KERNEL(count)
)";
  static constexpr uint32_t expected[] = {0, 1, 2, 3};
  race("a named kernel", {}, sizeof expected, [](const bench &place) {
    wf_kernel *kernel = nullptr;
    const wf_range range = range_of(std::size(expected));
    const wf_arg args[] = {WF_ARG(place.out)};
    require_ok(wf_kernel_compile(place.queue, "count", source, nullptr, &kernel));
    require_ok(wf_parallel_for_kernel(place.queue, &range, kernel, args, 1, nullptr));
    expect(place.holds(expected), "the named kernel is wrong");
    wf_kernel_destroy(kernel);
  });
}

void race_broken_lambda() {
  race("a lambda that does not compile", {}, 0, [](const bench &place) {
    const wf_function functor{"[](wf::item) { undeclared(); }", nullptr, 0};
    const wf_range range = range_of(1);
    const wf_status status = wf_parallel_for(place.queue, &range, &functor, nullptr);
    expect(status == WF_ERROR_COMPILE && std::strstr(wf_last_error(), "undeclared"),
           "a thread does not get the compiler's message");
  });
}

} // namespace

int main() try {
  int devices = 0;
  if (wf_device_count(&devices) != WF_OK) {
    std::fprintf(stderr, "skipped: %s\n", wf_last_error());
    return no_device;
  }
  const temporary_folder folder;
  const scoped_variable cache("WAVEFOLD_CACHE", folder.path);
  for (const call_kind &kind : call_kinds())
    race_known_call(kind(items, 1));
  race_named_kernel();
  race_broken_lambda();
  return EXIT_SUCCESS;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
