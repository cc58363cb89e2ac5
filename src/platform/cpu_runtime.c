/* The cpu platform: our own runtime, in hip/cpu, with its settings. It has no streams. */
#include "base/error.h"
#include "base/text.h"
#include "cpu.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024, HOSTILE_THREADS = 4 };

/* False if the variable is unset or empty. One that is no number gives UINT64_MAX. */
static bool read_setting(const char *variable, uint64_t *value) {
  const char *text = getenv(variable);
  if (!text || wfi_trimmed(text).length == 0)
    return false;
  if (!wfi_parse_count(wfi_trimmed(text), value))
    *value = UINT64_MAX;
  return true;
}

static wf_status refuse_setting(const char *variable, const char *allowed) {
  return wfi_fail(WF_ERROR_ARGUMENT, "%s is \"%.64s\"; it must be %s", variable, getenv(variable), allowed);
}

wf_status wfi_cpu_configure(struct wfi_device *device) {
  uint64_t threads = device->info.compute_units;
  uint64_t wave_size = device->info.wave_size;
  uint64_t seed = 0;
  if (read_setting("WAVEFOLD_CPU_WAVE_SIZE", &wave_size) && wave_size != 32 && wave_size != 64)
    return refuse_setting("WAVEFOLD_CPU_WAVE_SIZE", "32 or 64");
  if (read_setting("WAVEFOLD_CPU_SCHEDULE", &seed)) {
    if (seed == UINT64_MAX)
      return refuse_setting("WAVEFOLD_CPU_SCHEDULE", "a whole number, the seed");
    device->schedule = seed + 1;
    threads = HOSTILE_THREADS;
  }
  if (read_setting("WAVEFOLD_CPU_THREADS", &threads) && (threads < 1 || threads > MAX_THREADS))
    return refuse_setting("WAVEFOLD_CPU_THREADS", "from 1 to 1024");

  snprintf(device->info.platform, sizeof device->info.platform, "cpu");
  device->info.wave_size = (uint32_t)wave_size;
  device->info.compute_units = (uint32_t)threads;
  return WF_OK;
}

wf_status wfi_stream_create(void **stream) {
  *stream = NULL;
  return WF_OK;
}

void wfi_stream_destroy(void *stream) { (void)stream; }

wf_status wfi_stream_wait(void *stream) {
  (void)stream;
  return WF_OK;
}

wf_status wfi_cpu_launch(void *stream, const struct wfi_cpu_grid *grid) {
  (void)stream;
  char why[WFI_CPU_FAULT_BYTES];
  const wf_status status = wfi_cpu_run(grid, why);
  return status == WF_OK ? WF_OK : wfi_fail(status, "%s", why);
}
