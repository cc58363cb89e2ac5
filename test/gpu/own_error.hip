// A program that shares its runtime with the static library keeps its own last error, and is not refused for
// it. It exits with 77 if there is no device.
#include <cstdio>
#include <wavefold/parallel_for.hpp>

#ifdef __HIP__
#define GPU(name) hip##name
constexpr bool errors_last = HIP_VERSION_MAJOR >= 7; // before that, any call that succeeds clears them
#else
#define GPU(name) cuda##name
constexpr bool errors_last = true;
#endif

static bool passes(wf_queue *queue, unsigned *data, size_t n) {
  const wf_range range = {sizeof range, 1, 0, {n}, {}, {}};
  const auto count_down = [=] __device__(wf::item it) { data[it.global_id(0)] = n - it.global_id(0); };
  wf_config vendors = {};
  wf_options options = {};
  vendors.struct_size = sizeof vendors, vendors.use_vendor = 1;
  options.struct_size = sizeof options, options.config = &vendors;
  unsigned third = 0;
  const GPU(Error_t) own = GPU(SetDevice)(-1);
  return own != GPU(Success) && wf::parallel_for(queue, range, count_down) == WF_OK &&
         wf_sort(queue, WF_U32, WF_ASCENDING, data, data, n, nullptr) == WF_OK &&
         wf_inclusive_scan(queue, WF_U32, WF_SUM, data, data, n, &options) == WF_OK &&
         wf_inclusive_scan(queue, WF_U32, WF_SUM, data, data, n, nullptr) == WF_OK &&
         wf_copy(queue, &third, data + 2, sizeof third) == WF_OK && third == 1 + 3 + 6 &&
         (!errors_last || GPU(GetLastError)() == own);
}

int main() {
  constexpr size_t n = 1 << 20;
  wf_queue *queue = nullptr;
  void *data = nullptr;
  const wf_status opened = wf_queue_create(0, &queue);
  const bool passed = opened == WF_OK && wf_malloc(queue, n * sizeof(unsigned), &data) == WF_OK &&
                      passes(queue, static_cast<unsigned *>(data), n);
  if (!passed)
    std::printf("not run, or wrong: %s\n", wf_last_error());
  wf_free(queue, data);
  wf_queue_destroy(queue);
  return opened == WF_ERROR_NO_DEVICE ? 77 : !passed;
}
