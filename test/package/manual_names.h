/* What the manual's fragments of code may use without declaring it. Each array is 64 KiB of zeros. */
#include "../../examples/manual.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <wavefold/tuning.h>

#define ARRAY(type, name) static type name##_items[65536 / sizeof(type)], *name = name##_items

ARRAY(double, in);
ARRAY(double, out);
ARRAY(float, x);
ARRAY(float, y);
ARRAY(int32_t, counts);
ARRAY(int64_t, offsets);

static size_t n = 64, count = 8, rows = 8;
static uint64_t seed = 1;
static float a = 2;
static double identity[2] = {1, 0};
static wf_type affine;
static wf_op compose;
static wf_queue *queue;
static wf_engines *engines;

static wf_status checked(wf_status status) {
  if (status != WF_OK) {
    puts(wf_last_error());
    exit(1);
  }
  return status;
}
