/* The shorthand of the manual's examples. Each macro uses a variable `wf_queue *queue`. */
#pragma once
#include "check.h"

static inline void *uploaded(wf_queue *queue, const void *items, size_t bytes) {
  void *array = device_array(queue, bytes, 1);
  check(wf_copy(queue, array, items, bytes));
  return array;
}

/* A new device array of these items. */
#define UPLOAD(type, ...) ((type *)uploaded(queue, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

/* A new device array with room for n items. */
#define ALLOCATE(type, n) ((type *)device_array(queue, n, sizeof(type)))

/* Prints the first n numbers of a device array on one line. */
#define PRINT(array, n) \
  do { \
    __typeof__(*(array)) copied[n]; \
    check(wf_copy(queue, copied, array, sizeof copied)); \
    for (size_t place = 0; place < (n); ++place) \
      printf("%g%c", (double)copied[place], place + 1 < (n) ? ' ' : '\n'); \
  } while (0)
