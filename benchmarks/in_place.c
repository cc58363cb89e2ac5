/* A program for `wavefold tune -- PROGRAM`, which benchmarks/in_place.py drives. Every output of a step goes
 * into the next step's input, so one wrong bit under any config changes the digest. in_place LOG2_ITEMS STEPS
 * prints the digest in_place LOG2_ITEMS STEPS time    and then each call's median time, in batches with no
 * wait inside */
#include "../examples/check.h"
#include <inttypes.h>
#include <wavefold/tuning.h>

enum call { SCAN, REDUCE, FILTER, MARK, STIR, CALLS };
static const char *const names[CALLS] = {"scan", "reduce", "own_type", "mark", "stir"};

struct decay {
  float keep, add;
};

struct signal {
  wf_queue *queue;
  size_t n;
  wf_type decay;
  wf_op compose;
  float *x, *sums, *total, *filtered;
  uint8_t *marks;
};

static const char stir[] =
    "[](wf::item it, const uint32_t *sums, const uint32_t *total, const uint32_t *filtered, const uint8_t "
    "*marks,"
    "   float *x) {"
    "  const size_t i = it.global_id(0);"
    "  uint32_t bits = (uint32_t(i) + sums[i] + *total + filtered[i] + marks[i]) * 2654435761u;"
    "  bits = (bits ^ bits >> 15) * 2246822519u;"
    "  x[i] = (bits >> 8) * 0x1p-24f - 0.5f;"
    "}";

static wf_status make(const struct signal *s, enum call call) {
  const wf_range *all = WF_RANGE(.dimensions = 1, .global = {s->n});
  const void *sums = s->sums, *total = s->total, *filtered = s->filtered; /* to be read as bits */
  if (call == SCAN)
    return wf_inclusive_scan(s->queue, WF_F32, WF_SUM, s->x, s->sums, s->n, NULL);
  if (call == REDUCE)
    return wf_reduce(s->queue, WF_F32, WF_SUM, s->x, s->total, s->n, NULL);
  if (call == FILTER) /* y[i] = 0.9 y[i - 1] + x[i] */
    return wf_inclusive_scan(
        s->queue, WF_F32, s->compose, s->x, NULL, s->n,
        WF_OPTIONS(.out_type = s->decay, .map = WF_LAMBDA("[](float x, uint64_t) { return decay{0.9f, x}; }"),
                   .store = WF_FUNCTION("[](decay d, uint64_t i, float *y) { y[i] = d.add; }",
                                        WF_ARG(s->filtered))));
  if (call == MARK)
    return wf_parallel_for(s->queue, all,
                           WF_FUNCTION("[](wf::item it, uint8_t *marks) {"
                                       "  marks[it.global_id(0)] = marks[it.global_id(0)] * 5 + 1;"
                                       "}",
                                       WF_ARG(s->marks)),
                           NULL);
  return wf_parallel_for(
      s->queue, all,
      WF_FUNCTION(stir, WF_ARG(sums), WF_ARG(total), WF_ARG(filtered), WF_ARG(s->marks), WF_ARG(s->x)), NULL);
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const struct signal *s) {
  enum { ROUNDS = 11, BATCH = 4 };
  wf_timer *timer = NULL;
  check(wf_timer_create(s->queue, &timer));
  for (enum call call = 0; call < CALLS; ++call) {
    double seconds[ROUNDS];
    for (int round = 0; round < ROUNDS; ++round) {
      check(make(s, call));
      check(wf_timer_start(timer));
      for (int i = 0; i < BATCH; ++i)
        check(make(s, call));
      check(wf_timer_stop(timer, &seconds[round]));
    }
    qsort(seconds, ROUNDS, sizeof *seconds, compare);
    printf("%s %.3f\n", names[call], seconds[ROUNDS / 2] / BATCH * 1e6);
  }
  wf_timer_destroy(timer);
}

static void print_digest(const struct signal *s) {
  uint64_t *sum = device_array(s->queue, 1, sizeof *sum);
  uint64_t digest = 0;
  check(wf_reduce(s->queue, WF_U32, WF_SUM, s->x, sum, s->n, WF_OPTIONS(.out_type = WF_U64)));
  check(wf_copy(s->queue, &digest, sum, sizeof digest));
  check(wf_free(s->queue, sum));
  printf("digest %016" PRIx64 "\n", digest);
}

int main(int argc, char **argv) {
  const long log2_items = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
  if (log2_items < 2 || log2_items > 32) {
    fputs("Usage: in_place LOG2_ITEMS STEPS [time], with LOG2_ITEMS from 2 to 32\n", stderr);
    return 2;
  }
  struct signal s = {.n = (size_t)1 << log2_items};
  check(wf_queue_create(0, &s.queue));
  check(wf_type_create("decay", "struct decay { float keep, add; };", sizeof(struct decay), &s.decay));
  check(wf_op_create(s.decay,
                     "[](decay a, decay b) { return decay{a.keep * b.keep, a.add * b.keep + b.add}; }",
                     &(struct decay){1, 0}, &s.compose));
  const size_t floats = 3 * s.n + s.n / 4 + 1;
  s.x = device_array(s.queue, floats, sizeof(float));
  s.sums = s.x + s.n;
  s.filtered = s.sums + s.n;
  s.marks = (uint8_t *)(s.filtered + s.n);
  s.total = s.x + floats - 1;
  check(wf_fill(s.queue, WF_F32, &(float){0}, s.x, floats, NULL));

  for (long step = strtol(argv[2], NULL, 10); step > 0; --step)
    for (enum call call = 0; call < CALLS; ++call)
      check(make(&s, call));
  print_digest(&s);
  if (argc > 3)
    print_times(&s);
  check(wf_free(s.queue, s.x));
  wf_queue_destroy(s.queue);
  return EXIT_SUCCESS;
}
