// Devices, queues, memory, timers, names and the log.
#include "support/call.hpp"
#include <thread>

namespace {

using Queue = device_test;

TEST(NoDevice, SaysWhyAndWhatToDo) {
  int count = -1;
  const wf_status status = wf_device_count(&count);
  if (status == WF_OK)
    GTEST_SKIP() << "this machine has a device";
  EXPECT_EQ(count, 0);
  EXPECT_TRUE(refused(status, WF_ERROR_NO_DEVICE, "GPU was found"));
  wf_queue *queue = nullptr;
  EXPECT_TRUE(refused(wf_queue_create(0, &queue), WF_ERROR_NO_DEVICE, "-DWAVEFOLD_PLATFORM=cpu"));
  EXPECT_EQ(queue, nullptr);
}

TEST(Names, AreGivenForWhatIsKnown) {
  EXPECT_STREQ(wf_status_name(WF_ERROR_DEVICE), "WF_ERROR_DEVICE");
  EXPECT_STREQ(wf_status_name(static_cast<wf_status>(15)), "an unknown status");
  EXPECT_STREQ(wf_type_name(WF_BF16), "bf16");
  EXPECT_STREQ(wf_op_name(WF_SUBTRACT), "subtract");
  EXPECT_STREQ(wf_primitive_name(WF_PRIMITIVE_ADJACENT_DIFFERENCE), "adjacent_difference");
  EXPECT_EQ(wf_primitive_name(wf_primitive{}), nullptr);
  for (const int32_t unknown : {INT32_MIN, 0, 255, INT32_MAX}) {
    EXPECT_EQ(wf_type_name(unknown), nullptr);
    EXPECT_EQ(wf_type_size(unknown), 0U);
    EXPECT_EQ(wf_op_name(unknown), nullptr);
  }
}

TEST(LastError, BelongsToItsThread) {
  ASSERT_EQ(wf_device_count(nullptr), WF_ERROR_ARGUMENT);
  std::thread([] { EXPECT_EQ(wf_queue_wait(nullptr), WF_ERROR_ARGUMENT); }).join();
  EXPECT_STREQ(wf_last_error(), "wf_device_count: `count` is NULL");
}

TEST_F(Queue, NeedsADeviceThatIsThere) {
  int count = 0;
  require(wf_device_count(&count));
  for (const int device : {-1, count}) {
    wf_queue *made = queue;
    EXPECT_TRUE(
        refused(wf_queue_create(device, &made), WF_ERROR_NO_DEVICE, "no device " + std::to_string(device)));
    EXPECT_EQ(made, nullptr);
  }
}

TEST_F(Queue, RefusesNullByName) {
  const auto names = [](wf_status status, const std::string &parameter) {
    return refused(status, WF_ERROR_ARGUMENT, "`" + parameter + "` is NULL");
  };
  void *memory = nullptr;
  auto config = sized<wf_config>();
  wf_table *table = nullptr;
  EXPECT_TRUE(names(wf_device_describe(0, nullptr), "info"));
  EXPECT_TRUE(names(wf_queue_create(0, nullptr), "queue"));
  EXPECT_TRUE(names(wf_queue_wrap(0, nullptr, nullptr), "queue"));
  EXPECT_TRUE(names(wf_queue_last_call(queue, nullptr, nullptr), "report"));
  EXPECT_TRUE(names(wf_build_describe(queue, nullptr), "info"));
  EXPECT_TRUE(names(wf_malloc(nullptr, 1, &memory), "queue"));
  EXPECT_TRUE(names(wf_malloc(queue, 1, nullptr), "memory"));
  EXPECT_TRUE(names(wf_free(nullptr, &memory), "queue"));
  EXPECT_TRUE(names(wf_copy(queue, nullptr, &memory, 1), "to"));
  EXPECT_TRUE(names(wf_copy(queue, &memory, nullptr, 1), "from"));
  EXPECT_TRUE(names(wf_timer_create(queue, nullptr), "timer"));
  EXPECT_TRUE(names(wf_timer_start(nullptr), "timer"));
  EXPECT_TRUE(names(wf_config_parse(nullptr, &config), "text"));
  EXPECT_TRUE(names(wf_config_format(&config, nullptr, 9), "text"));
  EXPECT_TRUE(names(wf_config_lookup(nullptr, WF_PRIMITIVE_SCAN, WF_I8, 1, &config), "queue"));
  EXPECT_TRUE(names(wf_table_load(queue, nullptr), "path"));
  EXPECT_TRUE(names(wf_table_read(nullptr, &table), "path"));
  EXPECT_TRUE(names(wf_table_create("cpu", 0, nullptr, &table), "basis"));
  EXPECT_TRUE(names(wf_table_write(nullptr, "x"), "table"));
}

TEST_F(Queue, TakesNothingAsNothing) {
  void *memory = &memory;
  EXPECT_EQ(wf_malloc(queue, 0, &memory), WF_OK);
  EXPECT_EQ(memory, nullptr);
  EXPECT_EQ(wf_free(nullptr, nullptr), WF_OK);
  EXPECT_EQ(wf_copy(queue, nullptr, nullptr, 0), WF_OK);
  wf_queue_destroy(nullptr);
  wf_timer_destroy(nullptr);
  wf_table_destroy(nullptr);
}

TEST_F(Queue, OutlivesRunningOutOfMemory) {
  // A GPU's own context takes some of its memory, whereas the CPU may promise all that it has.
  for (const size_t bytes : {SIZE_MAX, device_info().memory_bytes + on_cpu()}) {
    void *memory = &memory;
    EXPECT_TRUE(refused(wf_malloc(queue, bytes, &memory), WF_ERROR_MEMORY, "out of memory"));
    EXPECT_EQ(memory, nullptr);
    EXPECT_TRUE(matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 10000}));
  }
}

TEST_F(Queue, CopiesWithinTheDeviceUnlessTheRangesOverlap) {
  const device_memory memory(queue, std::vector<uint8_t>{1, 2, 3, 4});
  EXPECT_TRUE(refused(wf_copy(queue, memory.data() + 1, memory.data(), 2), WF_ERROR_ARGUMENT, "overlap"));
  EXPECT_TRUE(
      refused(wf_copy(queue, memory.data() + 1, memory.data(), SIZE_MAX), WF_ERROR_ARGUMENT, "overflow"));
  require(wf_copy(queue, memory.data() + 2, memory.data(), 2));
  EXPECT_EQ(memory.read(), (std::vector<uint8_t>{1, 2, 1, 2}));
}

TEST_F(Queue, ReportsOnlyCallsThatSucceeded) {
  auto report = sized<wf_call_report>();
  ASSERT_NE(wf_reduce(queue, WF_I32, WF_SUM, nullptr, nullptr, 1, nullptr), WF_OK);
  EXPECT_TRUE(
      refused(wf_queue_last_call(queue, &report, nullptr), WF_ERROR_ARGUMENT, "no primitive has run"));
}

TEST_F(Queue, HasTimersThatStartBeforeTheyStop) {
  wf_timer *timer = nullptr;
  double seconds = -1;
  require(wf_timer_create(queue, &timer));
  EXPECT_TRUE(refused(wf_timer_stop(timer, &seconds), WF_ERROR_ARGUMENT, "never started"));
  EXPECT_EQ(wf_timer_start(timer), WF_OK);
  EXPECT_EQ(wf_timer_stop(timer, &seconds), WF_OK);
  EXPECT_GE(seconds, 0);
  wf_timer_destroy(timer);
}

TEST_F(Queue, ChecksTheCpusSettings) {
  if (!takes_cpu_settings())
    GTEST_SKIP() << "only the cpu platform reads them";
  const std::pair<const char *, std::string> rows[] = {{"WAVEFOLD_CPU_WAVE_SIZE", "16"},
                                                       {"WAVEFOLD_CPU_SCHEDULE", "soon"},
                                                       {"WAVEFOLD_CPU_THREADS", "0"},
                                                       {"WAVEFOLD_CPU_THREADS", "-1"}};
  for (const auto &[name, value] : rows) {
    const scoped_variable bad(name, value);
    wf_queue *made = nullptr;
    EXPECT_TRUE(refused(wf_queue_create(0, &made), WF_ERROR_ARGUMENT, name + (" is \"" + value)));
  }
  const scoped_variable wave_size("WAVEFOLD_CPU_WAVE_SIZE", "64");
  EXPECT_EQ(device_info().wave_size, 64U);
}

std::string log_of(const char *setting, const call &row) {
  const scoped_variable log("WAVEFOLD_LOG", setting);
  testing::internal::CaptureStderr();
  EXPECT_TRUE(matches_reference(test_queue(), row));
  return testing::internal::GetCapturedStderr();
}

TEST_F(Queue, LogsEachCallsConfigOriginAndLaunches) {
  const std::string own = log_of("1", {inclusive_scan, WF_F32, WF_SUM, 1025, shape(64, 8, "size_limit=512")});
  EXPECT_TRUE(contains(
      own,
      "wavefold: wf_inclusive_scan sum f32 n=1025: block_size=64,items_per_thread=8,load_method=transpose"));
  EXPECT_TRUE(contains(own, " from options; kernel "));
  EXPECT_TRUE(contains(own, "; 3 launches\n"));
  const std::string usual = log_of("on", {reduce, WF_U8, WF_SUM, 5, "", WF_I32});
  EXPECT_TRUE(contains(usual, "wf_reduce sum u8 into i32 n=5: "));
  EXPECT_TRUE(contains(usual, " from built-in "));
  EXPECT_TRUE(contains(usual, "measured); kernel built in; 1 launch\n"));
  EXPECT_TRUE(
      contains(log_of("1", {reduce, WF_I32, WF_XOR, 5, "use_vendor=1"}), "no vendor's kernel serves"));
}

TEST_F(Queue, PrintsNothingUnasked) {
  for (const char *setting : {"", "0", "OFF", "false"})
    EXPECT_EQ(log_of(setting, {reduce, WF_I32, WF_SUM, 5}), "") << setting;
}

} // namespace
