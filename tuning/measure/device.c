#include "measure/device.h"

#include "cli/values.h"
#include <string.h>

int parse_device(const char *given) { return given ? (int)parse_count("--device", given, 0, 1023) : 0; }

wf_status device_open(int index, struct device *device) {
  *device = (struct device){
      .index = index, .info.struct_size = sizeof device->info, .build.struct_size = sizeof device->build};
  TRY(wf_queue_create(index, &device->queue));
  TRY(wf_device_describe(index, &device->info));
  device->is_cpu = strcmp(device->info.arch, "cpu") == 0;
  return wf_build_describe(device->queue, &device->build);
}

void device_close(struct device *device) { wf_queue_destroy(device->queue); }
