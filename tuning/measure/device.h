/* The device that a subcommand works on. */
#ifndef WAVEFOLD_COMMAND_DEVICE_H
#define WAVEFOLD_COMMAND_DEVICE_H

#include "cli/support.h"

struct device {
  int index;
  wf_queue *queue;
  wf_device_info info;
  wf_build_info build;
  bool is_cpu;
};

int parse_device(const char *given); /* the value of --device; NULL: the first */
wf_status device_open(int index, struct device *device);
void device_close(struct device *device);

#endif
