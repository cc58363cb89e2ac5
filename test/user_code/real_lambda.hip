// wf::parallel_for with real lambdas, built by the platform's own compiler. It exits with 77 if there is no
// device.
#include <cstdio>
#include <vector>
#include <wavefold/parallel_for.hpp>

static bool passes(wf_queue *queue, int *data) {
  const wf_range plain = {sizeof plain, 2, 0, {3, 40}, {10, 20}, {}};
  const wf_range groups = {sizeof groups, 1, 60000, {120}, {}, {40}};
  const int scale = 1000;
  const auto fill = [=] __device__(wf::item it) {
    data[it.global_linear_id()] = it.global_id(0) * scale + it.global_id(1);
  };
  const auto mirror_and_sum = [=] __device__(wf::item it) {
    int *shared = static_cast<int *>(it.shared_memory());
    shared[39 - it.local_id(0)] = data[it.global_id(0)];
    it.barrier();
    data[it.global_id(0)] =
        wf::logical_group(it, 2).reduce(shared[it.local_id(0)], [](int a, int b) { return a + b; });
  };
  std::vector<int> got(120);
  if (wf::parallel_for(queue, plain, fill) != WF_OK ||
      wf::parallel_for(queue, groups, mirror_and_sum) != WF_OK ||
      wf_copy(queue, got.data(), data, got.size() * sizeof(int)) != WF_OK)
    return false;
  for (int i = 0; i < 120; ++i)
    if (got[i] != 2 * ((10 + i / 40) * scale + 20 + 39 - i % 40 / 2 * 2) - 1)
      return false;
  return true;
}

int main() {
  wf_queue *queue = nullptr;
  void *data = nullptr;
  const wf_status opened = wf_queue_create(0, &queue);
  const bool passed = opened == WF_OK && wf_malloc(queue, 120 * sizeof(int), &data) == WF_OK &&
                      passes(queue, static_cast<int *>(data));
  if (!passed)
    std::printf("not run, or wrong: %s\n", wf_last_error());
  wf_free(queue, data);
  wf_queue_destroy(queue);
  return opened == WF_ERROR_NO_DEVICE ? 77 : !passed;
}
