// Calls on one set of engines take effect in the host's order, though the earlier one's queue is far behind.
#include "../support/engines.hpp"
#include "runtime.hpp"

namespace {

constexpr size_t n = 1000;

class RandomOrder : public device_test {
protected:
  // Gives a queue some milliseconds of work.
  static void delay(wf_queue *late, const device_memory &ballast) {
    for (int i = 0; i < 200; ++i)
      require(GPU(MemsetAsync)(ballast.data(), i, ballast_bytes,
                               static_cast<GPU(Stream_t)>(wf_queue_stream(late))));
  }
  static wf_status bits(wf_queue *on, wf_engines *source, uint32_t *to) {
    return wf_generate(on, source, distribution(WF_BITS), WF_U32, to, n, nullptr);
  }
  std::vector<uint32_t> stream_from(uint64_t offset, size_t count) const {
    return engines::at(queue, WF_PHILOX4X32_10, {4}, {offset})
        .generate<uint32_t>(distribution(WF_BITS), count);
  }

  static constexpr size_t ballast_bytes = 256 << 20;
};

TEST_F(RandomOrder, OfCreationSkipsKernelsAndMaps) {
  const test_queue late;
  const device_memory ballast(queue, ballast_bytes);
  const device_memory out(queue, (3 * n + 1) * sizeof(uint32_t));
  auto *values = out.data<uint32_t>();
  const char *body = "[](wf::item, wf::engine_accessor<wf::philox4x32_10> states, uint32_t *out, size_t n) {"
                     "  auto engine = states.load(0);"
                     "  for (size_t i = 0; i < n; ++i) out[i] = engine.bits();"
                     "  states.store(engine, 0);"
                     "}";
  const char *map = "[](uint32_t, uint64_t, wf::engine_accessor<wf::philox4x32_10> states) {"
                    "  return states.load(0).bits();"
                    "}";
  for (int round = 0; round < 2; ++round) { // the first waits for the compiler, and the queues catch up
    delay(late, ballast);
    const engines source(late, WF_PHILOX4X32_10, 1, {4}, {0});
    require(bits(queue, source, values));
    delay(late, ballast);
    require(wf_parallel_for(late, range({1}), function(body, source.access(), values + n, n), nullptr));
    require(bits(queue, source, values + 2 * n));
    delay(late, ballast);
    require(source.skip({7}));
    const wf_engine_accessor states = source.access();
    const function first_output(map, states);
    configured options;
    options.map = first_output;
    require(wf_reduce(queue, WF_U32, WF_SUM, values, values + 3 * n, 1, options));

    std::vector<uint32_t> got = out.read<uint32_t>();
    EXPECT_EQ(got.back(), stream_from(3 * n + 7, 1)[0]);
    got.pop_back();
    EXPECT_TRUE(got == stream_from(0, 3 * n));
  }
}

TEST_F(RandomOrder, OfCheckpoints) {
  const test_queue late;
  const device_memory ballast(queue, ballast_bytes);
  const device_memory out(queue, n * sizeof(uint32_t));
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {4});
  const std::string start = source.exported();
  const std::string later = engines::at(queue, WF_PHILOX4X32_10, {4}, {n}).exported();
  delay(late, ballast);
  require(bits(late, source, out.data<uint32_t>()));
  EXPECT_EQ(source.exported(), later);

  delay(late, ballast);
  require(bits(late, source, out.data<uint32_t>()));
  require(wf_engines_import(queue, source, start.data(), start.size()));
  require(wf_queue_wait(late));
  EXPECT_EQ(source.exported(), start);
  EXPECT_TRUE(out.read<uint32_t>() == stream_from(n, n));
}

TEST_F(RandomOrder, OfACallOnAQueueThatIsGone) {
  const device_memory out(queue, 2 * n * sizeof(uint32_t));
  const engines source = engines::at(queue, WF_PHILOX4X32_10, {4});
  require(bits(test_queue(), source, out.data<uint32_t>()));
  require(bits(queue, source, out.data<uint32_t>() + n));
  EXPECT_TRUE(out.read<uint32_t>() == stream_from(0, 2 * n));
}

} // namespace
