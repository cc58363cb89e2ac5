// The host's side against each release of ROCm, as the stand-in runtime plays it. No GPU is needed.
#include "bench.hpp"
#include <gtest/gtest.h>
#include <hip/hip_runtime_api.h>

extern "C" {
#include "config/architectures.h"
#include "failures/gpu_runtime.h"
}

namespace {

constexpr size_t items = 40000; // several tiles under any table
constexpr uint32_t kib = 1024;
constexpr int rocm(int major, int minor) { return major * 10000000 + minor * 100000; }

class with_stand_in : public testing::Test {
  const struct stand_in before = stand_in;

protected:
  void TearDown() override {
    EXPECT_STREQ(runtime_disturbance(), nullptr);
    stand_in = before;
  }
};

class Release : public with_stand_in, public testing::WithParamInterface<int> {
protected:
  void SetUp() override { stand_in.hip_version = GetParam(); }
};

wf_status scan(const bench &place, const void *in) {
  return wf_inclusive_scan(place.queue, WF_U32, WF_SUM, in, place.out, items, nullptr);
}

void capture_scan(const bench &place) {
  begin_capture(wf_queue_stream(place.queue));
  require_ok(scan(place, place.out));
  end_capture_and_keep_instance();
}

TEST_P(Release, ClearsAGraphsScratchWithoutAMemset) {
  const bench place({}, items * sizeof(uint32_t));
  capture_scan(place);
  EXPECT_FALSE(stand_in.cleared_by_memset);
  ASSERT_GT(stand_in.cleared_bytes, 0U);
  const char *end = static_cast<char *>(stand_in.cleared) + stand_in.cleared_bytes;
  EXPECT_EQ(owner_of(end - 1), QUEUES_DEVICE);
  EXPECT_EQ(owner_of(end), -1) << "a scan needs all of its scratch cleared";
  destroy_instance();
}

TEST_P(Release, KeepsScratchWhileAnInstanceMayRun) {
  const bench place({}, items * sizeof(uint32_t));
  capture_scan(place);
  require_ok(wf_queue_wait(place.queue));
  EXPECT_EQ(owner_of(stand_in.cleared), QUEUES_DEVICE);
  destroy_instance();
  require_ok(wf_queue_wait(place.queue));
  EXPECT_EQ(owner_of(stand_in.cleared) < 0, GetParam() >= rocm(6, 2));
}

TEST_P(Release, TakesAndFreesMemoryBesideAnotherStreamsCapture) {
  int capturing = 0, other = 0;
  wfi_device device{};
  device.has_memory_pools = true;
  stand_in.current_device = QUEUES_DEVICE;
  stand_in.capturing_stream = &capturing;
  void *memory = nullptr;
  ASSERT_EQ(wfi_stream_allocate(&device, &other, kib, &memory), WF_OK);
  wfi_stream_release(&device, &other, memory);
  EXPECT_EQ(owner_of(memory), -1);
  stand_in.current_device = PROGRAMS_DEVICE;
}

TEST_P(Release, NeitherReportsNorSwallowsTheProgramsError) {
  const bench place({}, items * sizeof(uint32_t));
  stand_in.last_error = hipErrorInvalidSymbol;
  EXPECT_EQ(scan(place, place.out), WF_OK);
  uint32_t first = 0;
  EXPECT_EQ(wf_copy(place.queue, &first, place.out, sizeof first), WF_OK);
  EXPECT_EQ(hipGetLastError(), GetParam() >= rocm(7, 0) ? hipErrorInvalidSymbol : hipSuccess);
}

TEST_P(Release, TakesHostMemoryOnlyWhereKernelsReachIt) {
  const std::vector<uint32_t> host(items);
  for (const bool reaches : {false, true}) {
    stand_in.reaches_host_memory = reaches;
    const bench place({}, items * sizeof(uint32_t));
    EXPECT_EQ(scan(place, host.data()), reaches ? WF_OK : WF_ERROR_ARGUMENT);
  }
}

TEST_P(Release, TakesAnotherGpusMemoryOnlyWithPeerAccess) {
  void *others = allocate_on(PROGRAMS_DEVICE, items * sizeof(uint32_t));
  const struct {
    bool possible, enabled, reaches_host;
  } rows[] = {{false, false, false}, {true, false, false}, {true, false, true}, {true, true, false}};
  for (const auto &row : rows) {
    SCOPED_TRACE(testing::Message() << "row " << &row - rows);
    stand_in.can_have_peers = row.possible;
    stand_in.has_peer_access = row.enabled;
    stand_in.reaches_host_memory = row.reaches_host;
    const bench place({}, items * sizeof(uint32_t));
    EXPECT_EQ(scan(place, others), row.enabled ? WF_OK : WF_ERROR_ARGUMENT);
    EXPECT_STREQ(runtime_disturbance(), nullptr);
    EXPECT_EQ(wf_copy(place.queue, place.out, others, items), WF_OK);
    EXPECT_EQ(stand_in.has_peer_access, row.enabled);
  }
  (void)hipFree(others);
}

INSTANTIATE_TEST_SUITE_P(Rocm, Release,
                         testing::Values(rocm(5, 7), rocm(6, 0), rocm(6, 1), rocm(6, 2), rocm(6, 4),
                                         rocm(7, 0), rocm(7, 2)));

using Target = with_stand_in;

TEST_F(Target, HasAsManyResidentBlocksAsItsLdsAndWavesAllow) {
  const struct {
    const char *target;
    uint32_t shared_bytes, blocks;
  } rows[] = {{"gfx942:sramecc+:xnack-", 16 * kib, 4},
              {"gfx950", 32 * kib, 5},
              {"gfx1030", 32 * kib, 4},
              {"gfx1100", 40 * kib, 3},
              {"gfx1201", 64 * kib, 2},
              {"gfx1201", kib, 8},
              {"gfx1250", 64 * kib, 5}};
  for (const auto &row : rows) {
    stand_in.target = row.target;
    wfi_device device{};
    require_ok(wfi_device_open(QUEUES_DEVICE, &device));
    const wfi_function function{};
    const struct wfi_launch launch { &function, 0, 256, row.shared_bytes, nullptr, 0, false };
    uint32_t blocks = 0;
    require_ok(wfi_resident_blocks(&device, &launch, &blocks));
    EXPECT_EQ(blocks, row.blocks * MULTIPROCESSORS) << row.target << " with " << row.shared_bytes;
  }
}

TEST_F(Target, ThatIsUnknownHasItsDevicesLimits) {
  stand_in.target = "gfx1400:xnack-";
  stand_in.limits = {64, 1024, 96 * kib, 0, 0};
  auto info = blank<wf_device_info>();
  require_ok(wf_device_describe(QUEUES_DEVICE, &info));
  EXPECT_STREQ(info.arch, "gfx1400");
  EXPECT_EQ(info.wave_size, 64U);
  EXPECT_EQ(info.shared_memory_bytes, 96 * kib);
}

TEST_F(Target, ThatWasNotBuiltIsRefusedHiprandsKernels) {
  stand_in.target = "gfx1400";
  stand_in.limits = {64, 1024, 96 * kib, 0, 0};
  wf_queue *queue = nullptr;
  wf_engines *engines = nullptr;
  require_ok(wf_queue_create(QUEUES_DEVICE, &queue));
  EXPECT_EQ(wf_engines_create(queue, WF_HIPRAND_XORWOW, 4, 1, 0, &engines), WF_ERROR_UNSUPPORTED);
  const std::string error = wf_last_error();
  wf_queue_destroy(queue);
  if (error.find("has neither") != std::string::npos)
    GTEST_SKIP() << "this build has no hipRAND";
  EXPECT_NE(error.find("gfx1400 in this build; add it to GPU_TARGETS"), std::string::npos) << error;
}

TEST_F(Target, RunsCodeOfItsOwnOrItsGenericTargetWithNoOtherFeature) {
  const struct {
    const char *built, *target;
    bool runs;
  } rows[] = {{"gfx90a", "gfx90a:sramecc+:xnack-", true},
              {"gfx90a:xnack-", "gfx90a:sramecc+:xnack-", true},
              {"gfx90a:xnack+", "gfx90a:sramecc+:xnack-", false},
              {"gfx1100", "gfx1101", false},
              {"gfx9-generic", "gfx906:xnack-", true},
              {"gfx9-generic", "gfx90a", false},
              {"gfx9-4-generic", "gfx950:sramecc+:xnack-", true},
              {"gfx9-4-generic:xnack+", "gfx942:sramecc+:xnack-", false},
              {"gfx10-3-generic", "gfx1036", true},
              {"gfx10-3-generic", "gfx1010", false},
              {"gfx11-generic", "gfx1151", true},
              {"gfx12-generic", "gfx1201", true},
              {"gfx12-generic", "gfx1250", false}};
  for (const auto &row : rows)
    EXPECT_EQ(wfi_runs_on(row.built, row.target), row.runs) << row.built << " on " << row.target;
}

} // namespace
