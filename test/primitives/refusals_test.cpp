// Bad calls of the primitives. Each gets a status and a message, writes nothing, and leaves the queue
// working.
#include "support/call.hpp"

namespace {

// A good call, until a row spoils it.
struct arguments {
  wf_queue *queue;
  unsigned char *in, *out;
  wf_type type = WF_I32;
  wf_op op = WF_SUM;
  size_t n = 100;
  wf_config config = sized<wf_config>();
  wf_options options = sized<wf_options>();
  uint64_t later_field = 0; // of a wf_options from a later version
};

struct refusal : named {
  void (*spoil)(arguments &);
  const char *cause;
  std::vector<entry> entries{std::begin(all_entries), std::end(all_entries)};
};

class Refusal : public device_rows<refusal> {
protected:
  void check(wf_status status) {
    const std::vector<unsigned char> before(4096, 7);
    const device_memory memory(queue, before);
    for (const entry which : GetParam().entries) {
      arguments it{queue, memory.data(), memory.data() + 2048};
      it.options.config = &it.config;
      GetParam().spoil(it);
      EXPECT_TRUE(refused(function_of(which)(it.queue, it.type, it.op, it.in, it.out, it.n, &it.options),
                          status, GetParam().cause))
          << which;
      EXPECT_TRUE(contains(wf_last_error(), "wf_" + testing::PrintToString(which) + ": "));
      EXPECT_TRUE(memory.read() == before) << which;
      EXPECT_TRUE(matches_reference(queue, {which, WF_I32, usual_op(which), 10000}));
    }
  }
};

class BadArgument : public Refusal {};
TEST_P(BadArgument, IsRefused) { check(WF_ERROR_ARGUMENT); }
class BadConfig : public Refusal {};
TEST_P(BadConfig, IsRefused) { check(WF_ERROR_CONFIG); }

const std::vector<entry> scans = {inclusive_scan, exclusive_scan};
const std::vector<entry> combining = {inclusive_scan, exclusive_scan, reduce};
const std::vector<entry> not_scans = {reduce, left_difference, right_difference};
const std::vector<entry> not_reduce = {inclusive_scan, exclusive_scan, left_difference, right_difference};

// clang-format off
const refusal bad_arguments[] = {
  {{"null queue"}, [](arguments &it) { it.queue = nullptr; }, "`queue` is NULL"},
  {{"null in"}, [](arguments &it) { it.in = nullptr; }, "`in` is NULL"},
  {{"null out"}, [](arguments &it) { it.out = nullptr; }, "`out` is NULL"},
  {{"null out for no items"}, [](arguments &it) { it.out = nullptr, it.n = 0; }, "`out` is NULL", {reduce}},
  {{"misaligned in"}, [](arguments &it) { it.in += 2; }, "i32 must be aligned to 4 bytes"},
  {{"misaligned out"}, [](arguments &it) { it.out += 4, it.options.out_type = WF_I64; }, "i64 must be aligned to 8"},
  {{"misaligned total"}, [](arguments &it) { it.options.total = it.out + 1001; }, "`total`", scans},
  {{"out inside in"}, [](arguments &it) { it.out = it.in + 396; }, "`in` and `out` overlap"},
  {{"in inside out"}, [](arguments &it) { it.in = it.out + 4; }, "`in` and `out` overlap", not_reduce},
  {{"widening in place"}, [](arguments &it) { it.out = it.in, it.options.out_type = WF_I64; }, "items of one size"},
  {{"total inside out"}, [](arguments &it) { it.options.total = it.out + 396; }, "`total` overlaps `out`", scans},
  {{"total inside in"}, [](arguments &it) { it.options.total = it.in; }, "`total` overlaps `in`", scans},
  {{"largest n"}, [](arguments &it) { it.n = SIZE_MAX; }, "overflows"},
  {{"n whose bytes wrap to few"}, [](arguments &it) { it.n = SIZE_MAX / 4 + 2; }, "overflows"},
  {{"type 0"}, [](arguments &it) { it.type = 0; }, "type 0 is unknown"},
  {{"negative type"}, [](arguments &it) { it.type = INT32_MIN; }, "is unknown"},
  {{"unknown out type"}, [](arguments &it) { it.options.out_type = 99; }, "out_type 99 is unknown"},
  {{"unknown operator"}, [](arguments &it) { it.op = -1; }, "operator -1 is unknown"},
  {{"a type for an operator"}, [](arguments &it) { it.op = WF_F32; }, "operator 9 is unknown"},
  {{"subtract"}, [](arguments &it) { it.op = WF_SUBTRACT; }, "not associative", combining},
  {{"xor of floats"}, [](arguments &it) { it.type = WF_F32, it.op = WF_XOR; }, "needs an integer type"},
  {{"and into floats"}, [](arguments &it) { it.options.out_type = WF_F16, it.op = WF_AND; }, "needs an integer type"},
  {{"floats into integers"}, [](arguments &it) { it.type = WF_F32, it.options.out_type = WF_I32; }, "do not convert"},
  {{"init"}, [](arguments &it) { it.options.init = &it.n; }, "options.init", {left_difference, right_difference}},
  {{"total"}, [](arguments &it) { it.options.total = it.out + 1000; }, "options.total", not_scans},
  {{"prepare only 2"}, [](arguments &it) { it.options.prepare_only = 2; }, "prepare_only is 2"},
  {{"options of no size"}, [](arguments &it) { it.options.struct_size = 0; }, "sizeof(wf_options)"},
  {{"options that end inside a pointer"}, [](arguments &it) { it.options.struct_size = 12; }, "sizeof(wf_options)"},
  {{"options of a wild size"}, [](arguments &it) { it.options.struct_size = SIZE_MAX - 7; }, "sizeof(wf_options)"},
  {{"options of a later version"}, [](arguments &it) { it.options.struct_size += 8, it.later_field = 1; }, "unknown to Wavefold"},
  {{"config of no size"}, [](arguments &it) { it.config.struct_size = 0; }, "sizeof(wf_config)"},
};

const refusal bad_configs[] = {
  {{"large block"}, [](arguments &it) { it.config.block_size = 2048; }, "block_size is 2048; it must be from 1 to the limit of 1024"},
  {{"many items"}, [](arguments &it) { it.config.items_per_thread = 1U << 31; }, "items_per_thread is 2147483648"},
  {{"odd block"}, [](arguments &it) { it.config = parsed(shape(96, 4)); }, "block_size is 96", combining},
  {{"odd items"}, [](arguments &it) { it.config = parsed(shape(64, 19)); }, "needs a power of two", combining},
  {{"large tile"}, [](arguments &it) { it.config = parsed(shape(1024, on_cpu() ? 8192 : 256)); }, "bytes of shared memory; the limit is"},
  {{"large pipeline"}, [](arguments &it) { it.config = parsed(shape(1024, on_cpu() ? 1024 : 16, "pipeline_depth=6")); }, "at this pipeline_depth", scans},
  {{"load method"}, [](arguments &it) { it.config.load_method = static_cast<wf_method>(6); }, "load_method is 6"},
  {{"store method"}, [](arguments &it) { it.config.store_method = static_cast<wf_method>(7); }, "store_method is 7"},
  {{"use vendor"}, [](arguments &it) { it.config.use_vendor = 2; }, "use_vendor is 2"},
  {{"deep pipeline"}, [](arguments &it) { it.config.pipeline_depth = 7; }, "pipeline_depth is 7"},
  {{"any pipeline"}, [](arguments &it) { it.config.pipeline_depth = 2; }, "pipeline_depth is 2", not_scans},
  {{"unknown prefetch"}, [](arguments &it) { it.config.prefetch = static_cast<wf_switch>(3); }, "prefetch is 3"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Calls, BadArgument, testing::ValuesIn(bad_arguments), row_name());
INSTANTIATE_TEST_SUITE_P(Calls, BadConfig, testing::ValuesIn(bad_configs), row_name());

using StructSize = device_test;

TEST_F(StructSize, MayBeSmallerOrLarger) {
  const device_memory memory(queue, std::vector<int32_t>{1, 2, 0});
  const int32_t init = 10;
  const std::pair<size_t, int32_t> sums_by_size[] = {
      {offsetof(wf_options, init), 3}, {offsetof(wf_options, total), 13}, {sizeof(wf_options) + 8, 13}};
  for (const auto &[size, sum] : sums_by_size) {
    wf_options options[2] = {};
    options[0].struct_size = size;
    options[0].init = &init;
    require(wf_reduce(queue, WF_I32, WF_SUM, memory.data(), memory.data<int32_t>() + 2, 2, options));
    EXPECT_EQ(memory.read<int32_t>()[2], sum) << "struct_size " << size;
  }
}

TEST_F(StructSize, BoundsWhatIsFilled) {
  wf_device_info infos[2];
  for (const size_t size : {offsetof(wf_device_info, name), sizeof(wf_device_info) + 8}) {
    std::memset(infos, 1, sizeof infos);
    infos[0].struct_size = size;
    require(wf_device_describe(0, infos));
    const auto *bytes = reinterpret_cast<const unsigned char *>(infos);
    EXPECT_EQ(infos[0].struct_size, size);
    EXPECT_STREQ(infos[0].arch, device_info().arch);
    EXPECT_EQ(bytes[size - 1], 0);
    EXPECT_EQ(bytes[size], 1);
  }
}

using HostMemory = device_rows<entry>;

// The CPU reaches it, and so do some GPUs.
TEST_P(HostMemory, IsRefusedOrReached) {
  std::vector<int32_t> host = {5, 5};
  const device_memory out(queue, std::vector<int32_t>{1, 1});
  const call row{GetParam(), WF_I32, usual_op(GetParam())};
  const wf_status status =
      function_of(row.which)(queue, row.type, row.op, host.data(), out.data(), 2, nullptr);
  if (status == WF_OK) {
    EXPECT_EQ(out.read<int32_t>()[0], expected(row, items_of(WF_I32, {5, 5}), items(WF_I32, 0))[0]);
  } else {
    EXPECT_TRUE(refused(status, WF_ERROR_ARGUMENT, "is host memory"));
    EXPECT_TRUE(refused(function_of(row.which)(queue, row.type, row.op, out.data(), host.data(), 2, nullptr),
                        WF_ERROR_ARGUMENT, "`out`"));
  }
  EXPECT_TRUE(matches_reference(queue, {row.which, row.type, row.op, 1000}));
}
INSTANTIATE_TEST_SUITE_P(Calls, HostMemory, testing::ValuesIn(all_entries), row_name());

} // namespace
