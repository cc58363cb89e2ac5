// Between them, the scenarios make every call of the interface that can allocate or reach the runtime.
// What stands outside an `attempt` is not watched, and never fails.
#include "../../support/host.hpp"
#include "../bench.hpp"
#include "injection.h"
#include "trial.hpp"
#include <cstring>
#include <numeric>

namespace fs = std::filesystem;

namespace {

constexpr size_t items = 40000; // several tiles under any table

void expect_output(const bench &place, const void *expected) {
  expect(place.holds(expected) || !kernels_run, "a result is wrong");
}

void make_known_call(const known_call &call) {
  const bench place(call.in, call.out_after.size());
  const auto reset = [&] { place.fill(call.out_before.data()); };
  // The second, on a warm queue, would meet whatever a failure in the first had left behind.
  for (int i = 0; i < 2; ++i) {
    reset();
    attempt([&] { return call.make(place); }, reset);
    expect_output(place, call.out_after.data());
  }
}

void queues_and_memory(const fs::path & /*folder*/) {
  int count = 0;
  auto device = blank<wf_device_info>();
  attempt([&] { return wf_device_count(&count); });
  attempt([&] { return wf_device_describe(0, &device); });
  expect(count > 0 && device.name[0] && device.compute_units > 0, "the device's facts are missing");

  wf_queue *queue = nullptr;
  wf_queue *borrower = nullptr;
  attempt([&] { return wf_queue_create(0, &queue); });
  attempt([&] { return wf_queue_wrap(0, wf_queue_stream(queue), &borrower); });

  std::vector<uint32_t> sent(items, 7);
  std::vector<uint32_t> received(items);
  void *memory = nullptr;
  attempt([&] { return wf_malloc(queue, items * sizeof sent[0], &memory); });
  attempt([&] { return wf_copy(queue, memory, sent.data(), items * sizeof sent[0]); });
  attempt([&] { return wf_copy(borrower, received.data(), memory, items * sizeof sent[0]); });
  expect(received == sent, "a copy is wrong");

  wf_timer *timer = nullptr;
  double seconds = -1;
  attempt([&] { return wf_timer_create(queue, &timer); });
  attempt([&] { return wf_timer_start(timer); });
  attempt([&] { return wf_inclusive_scan(queue, WF_U32, WF_SUM, memory, memory, items, nullptr); });
  attempt([&] { return wf_timer_stop(timer, &seconds); });
  expect(seconds >= 0, "the timer gives no time");
  attempt_release([&] { wf_timer_destroy(timer); });
  attempt([&] { return wf_queue_wait(queue); });

  // Whatever its status, a caller cannot free a second time.
  attempt([&] { return wf_free(queue, memory); }, [&] { memory = nullptr; });
  attempt_release([&] { wf_queue_destroy(borrower); });
  attempt_release([&] { wf_queue_destroy(queue); });
}

// A compiler that cannot be started is "none", which must not stick.
void describing_the_build(const fs::path & /*folder*/) {
  const bench place({}, 0);
  auto info = blank<wf_build_info>();
  if (attempt([&] { return wf_build_describe(place.queue, &info); }))
    require_ok(wf_build_describe(place.queue, &info));
  expect(info.compiler[0] && std::strcmp(info.compiler, "none") != 0, "the compiler has no name");
}

void growing_scratch(const fs::path & /*folder*/) {
  const bench place({}, items * sizeof(uint32_t));
  auto options = blank<wf_options>();
  options.prepare_only = 1;
  // The scratch grows while this may still be running.
  attempt(
      [&] { return wf_inclusive_scan(place.queue, WF_U32, WF_SUM, place.out, place.out, items, nullptr); });
  for (const size_t n : {items, items << 14})
    attempt(
        [&] { return wf_inclusive_scan(place.queue, WF_U32, WF_SUM, place.out, place.out, n, &options); });
  attempt([&] { return wf_queue_trim(place.queue); });

  std::vector<uint32_t> values(items, 1);
  const auto reset = [&] { place.fill(values.data()); };
  reset();
  attempt(
      [&] { return wf_exclusive_scan(place.queue, WF_U32, WF_SUM, place.out, place.out, items, nullptr); },
      reset);
  std::iota(values.begin(), values.end(), 0);
  expect_output(place, values.data());
}

constexpr const char *basis = "a basis so long that the parser has to grow its buffer";

// `make` makes each call that can fail.
template <class Make> void write_table(const fs::path &path, unsigned entries, Make make) {
  wf_table *table = nullptr;
  make([&] { return wf_table_create("generic", 0, basis, &table); });
  auto config = blank<wf_config>();
  require_ok(wf_config_parse("block_size=64,items_per_thread=2", &config));
  for (unsigned i = 1; i <= entries; ++i) {
    const wf_table_key key{sizeof key, WF_PRIMITIVE_SCAN, WF_I16, i};
    make([&] { return wf_table_add(table, &key, &config); });
  }
  make([&] { return wf_table_write(table, path.c_str()); });
  wf_table_destroy(table);
}

void write_table(const fs::path &path, unsigned entries) {
  write_table(path, entries, [](const auto &call) { require_ok(call()); });
}

void expect_written_table(const wf_table *table) {
  auto info = blank<wf_table_info>();
  require_ok(wf_table_describe(table, &info));
  expect(info.entry_count == 1 && std::strcmp(info.basis, basis) == 0,
         "the table is not the one in the file");
}

void writing_a_table(const fs::path &folder) {
  constexpr unsigned entries = 200; // outgrows every buffer's first size
  write_table(folder / "expected.json", entries);
  write_table(folder / "old.json", 1);
  for (const fs::path &path : {folder / "new" / "table.json", folder / "old.json"}) {
    write_table(path, entries, [](const auto &call) { attempt(call); });
    expect(read_file(path) == read_file(folder / "expected.json"), "the file is wrong");
  }
}

void loading_a_table(const fs::path &folder) {
  const std::string path = folder / "table.json";
  write_table(path, 1);
  wf_table *table = nullptr;
  attempt([&] { return wf_table_read(path.c_str(), &table); });
  expect_written_table(table);
  wf_table_destroy(table);

  const bench place({}, 0);
  const wf_table *first = wf_queue_table(place.queue, 0);
  attempt([&] { return wf_table_load(place.queue, path.c_str()); },
          [&] { expect(wf_queue_table(place.queue, 0) == first, "a refused table has changed the queue"); });
  expect_written_table(wf_queue_table(place.queue, 0));
}

// A table that cannot be read is passed over, with a reason. So is the one here that is broken.
void finding_tables(const fs::path &folder) {
  write_table(folder / "table.json", 1);
  write_file(folder / "broken.json", "{");
  const scoped_variable tables("WAVEFOLD_TABLES", folder);
  wf_queue *queue = nullptr;
  attempt([&] { return wf_queue_create(0, &queue); });
  bool could_not_read = false;
  for (size_t i = 0; wf_queue_table_problem(queue, i); ++i)
    could_not_read |= std::strstr(wf_queue_table_problem(queue, i), ": cannot ") != nullptr;
  expect(wf_queue_table_problem(queue, 0), "a broken table is not reported");
  if (!could_not_read)
    expect_written_table(wf_queue_table(queue, 0));
  wf_queue_destroy(queue);
}

constexpr const char *rotating_source = R"(#include <wavefold/device.hpp>
#include <next.h>
__device__ void rotate(wf::item it, uint32_t *x) {
  auto *shared = static_cast<uint32_t *>(it.shared_memory());
  uint32_t own = it.local_id(0);
  for (int i = 0; i < TURNS; ++i) {
    shared[it.local_id(0)] = own;
    it.barrier();
    own = shared[next(it)];
    it.barrier();
  }
  x[it.local_id(0)] = own;
}
WF_KERNEL(rotate)
)";
constexpr const char *rotating_flags = "-DTURNS=101";

void add_header() {
  attempt([] {
    return wf_header_add("next.h",
                         "size_t next(wf::item it) { return (it.local_id(0) + 1) % it.local_range(0); }");
  });
}

void rotate_and_destroy(const bench &place, wf_kernel *kernel) {
  constexpr uint32_t expected[] = {1, 2, 3, 0};
  wf_range range = range_of(std::size(expected));
  range.local[0] = std::size(expected);
  range.shared_bytes = sizeof expected;
  const wf_arg args[] = {WF_ARG(place.out)};
  attempt([&] { return wf_parallel_for_kernel(place.queue, &range, kernel, args, 1, nullptr); });
  expect_output(place, expected);
  wf_kernel_destroy(kernel);
}

// Whatever a failure has left in the cache, the next compilation must cope with.
void compiling_with_a_cold_cache(const fs::path &folder) {
  const scoped_variable cache("WAVEFOLD_CACHE", folder);
  const bench place({}, 4 * sizeof(uint32_t));
  wf_kernel *kernel = nullptr;
  add_header();
  attempt([&] { return wf_kernel_compile(place.queue, "rotate", rotating_source, rotating_flags, &kernel); });
  rotate_and_destroy(place, kernel);
  require_ok(wf_kernel_compile(place.queue, "rotate", rotating_source, rotating_flags, &kernel));
  wf_kernel_destroy(kernel);
}

void images(const fs::path & /*folder*/) {
  const bench place({}, 4 * sizeof(uint32_t));
  void *image = nullptr;
  size_t size = 0;
  wf_kernel *kernel = nullptr;
  add_header();
  attempt([&] {
    return wf_image_compile(nullptr, "rotate.hip", rotating_source, rotating_flags, &image, &size);
  });
  attempt([&] { return wf_kernel_load(place.queue, "rotate", image, size, &kernel); });
  wf_image_free(image);
  rotate_and_destroy(place, kernel);
}

bytes checkpoint_of(wf_queue *queue, const wf_engines *engines) {
  bytes saved(wf_engines_export_size(engines));
  attempt([&] { return wf_engines_export(queue, engines, saved.data(), saved.size()); });
  return saved;
}

// Three ways to the same engines, and a fourth through a checkpoint.
void engines_and_checkpoints(const fs::path & /*folder*/) {
  const bench place({}, 0);
  const uint64_t seed = 5;
  const uint64_t offset = 9;
  const wf_function make{"[](wf::item it) { return wf::mcg59(5, 9 * it.global_id(0)); }", nullptr, 0};
  wf_engines *made[3] = {};
  attempt([&] { return wf_engines_create(place.queue, engine_kind, engine_count, seed, offset, &made[0]); });
  attempt([&] {
    return wf_engines_create_wide(place.queue, engine_kind, 0, engine_count, &seed, 1, &offset, 1, &made[1]);
  });
  attempt([&] { return wf_engines_create_with(place.queue, engine_kind, engine_count, &make, &made[2]); });

  const bytes saved = checkpoint_of(place.queue, made[0]);
  expect(!kernels_run || checkpoint_of(place.queue, place.engines) != saved, "the seed makes no difference");
  attempt([&] { return wf_engines_import(place.queue, place.engines, saved.data(), saved.size()); });
  expect(checkpoint_of(place.queue, place.engines) == saved, "an import is wrong");
  for (wf_engines *engines : made) {
    expect(checkpoint_of(place.queue, engines) == saved, "the engines' states are wrong");
    attempt_release([&] { wf_engines_destroy(engines); });
  }
}

// The graph must come to own its scratch, and a share in the place where bad offsets are reported.
void capturing_a_graph(const fs::path & /*folder*/) {
  const bench place(bytes(2 * sizeof(uint32_t)), items * sizeof(uint32_t));
  const wf_segments segments{sizeof segments, 1, place.in, WF_U32, 0};
  void *x = place.out;
  begin_capture(wf_queue_stream(place.queue));
  attempt([&] { return wf_inclusive_scan(place.queue, WF_U32, WF_SUM, x, x, items, nullptr); });
  attempt([&] {
    return wf_segmented_exclusive_scan(place.queue, WF_U32, WF_SUM, x, x, items, &segments, nullptr);
  });
  attempt([&] { return wf_sort(place.queue, WF_U32, WF_ASCENDING, x, x, items, nullptr); });
  end_capture_and_destroy_graph();
  attempt([&] { return wf_queue_wait(place.queue); });
}

} // namespace

std::vector<scenario> all_scenarios() {
  std::vector<scenario> all = {
      {"queues_and_memory", queues_and_memory},
      {"growing_scratch", growing_scratch},
      {"writing_a_table", writing_a_table},
      {"loading_a_table", loading_a_table},
      {"finding_tables", finding_tables},
      {"compiling_with_a_cold_cache", compiling_with_a_cold_cache},
      {"images", images},
      {"engines_and_checkpoints", engines_and_checkpoints},
  };
  if (kernels_run) // only the CPU's compiler is a program, which has to be asked its name
    all.push_back({"describing_the_build", describing_the_build});
  if (has_graphs)
    all.push_back({"capturing_a_graph", capturing_a_graph});
  for (const call_kind &kind : call_kinds())
    all.push_back({kind.name, [call = kind(items, 1)](const fs::path &) { make_known_call(call); }});
  return all;
}
