#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <wavefold/wavefold.h>

static inline void check(wf_status status) {
  if (status != WF_OK) {
    fprintf(stderr, "%s: %s\n", wf_status_name(status), wf_last_error());
    exit(EXIT_FAILURE);
  }
}

static inline void *device_array(wf_queue *queue, size_t count, size_t item_bytes) {
  void *memory = NULL;
  check(wf_malloc(queue, count * item_bytes, &memory));
  return memory;
}

static inline void expect(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "the device and the host differ in %s\n", what);
    exit(EXIT_FAILURE);
  }
}
