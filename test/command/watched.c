/* A program for the tests of `wavefold profile` and `wavefold tune -- PROGRAM`, on the CPU.
 *   watched WORK REPEATS ITEMS BEST [STATUS]
 * Its kernels set its clock forward, by least where a tile has BEST items, so no test depends on a real time.
 * With BEST 0 all tiles cost the same. It prints a digest of all outputs, and then the last call's config. */
#include "../../examples/check.h"
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wavefold/tuning.h>

static uint64_t added_seconds;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time) {
  const int status = (int)syscall(SYS_clock_gettime, clock, time);
  time->tv_sec += clock == CLOCK_MONOTONIC ? (time_t)added_seconds : 0;
  return status;
}

struct job {
  wf_queue *queue;
  size_t n, last;
  uint32_t best_blocks;
  uint32_t *x, *y;
  uint64_t digest;
  bool refuses_scratch;
};

/* The last item's block tells how many there are. */
#define COST \
  "const uint32_t now = wf::detail::block_index() + 1;" \
  "if (i == last)" \
  "  *clock += 10000 + (best == 0 ? 0 : 1000 * (now > best ? now / best - 1 : best / now - 1));"

static void digest(struct job *job, wf_status status) {
  check(status);
  check(wf_queue_wait(job->queue));
  for (size_t i = 0; i < job->n; ++i)
    job->digest = job->digest * 1099511628211 + job->y[i];
}

/* It adds to what is there, so a call that ran twice would show. */
static void run_lambda(struct job *job, const char *text, const wf_config *config) {
  uint64_t *clock = &added_seconds;
  digest(job, wf_parallel_for(job->queue, WF_RANGE(.dimensions = 1, .global = {job->n}),
                              WF_FUNCTION(text, WF_ARG(job->y), WF_ARG(job->best_blocks), WF_ARG(job->last),
                                          WF_ARG(clock)),
                              WF_OPTIONS(.config = config, .name = getenv("CALL_NAME"))));
}

#define LAMBDA(change) \
  "[](wf::item it, uint32_t *y, uint32_t best, size_t last, uint64_t *clock) { const size_t i = " \
  "it.global_id(0);" COST change "}"

static void run_own_type(struct job *job) {
  const struct affine { float m, c, unused; } identity = {1, 0, 0};
  wf_type affine = 0;
  wf_op compose = 0;
  uint64_t *clock = &added_seconds;
  check(wf_type_create("affine", "struct affine { float m, c, unused; };", sizeof identity, &affine));
  check(wf_op_create(affine, "[](affine a, affine b) { return affine{a.m * b.m, a.c * b.m + b.c, 0}; }",
                     &identity, &compose));
  digest(job,
         wf_inclusive_scan(
             job->queue, WF_U32, compose, job->x, NULL, job->n,
             WF_OPTIONS(.out_type = affine,
                        .map = WF_LAMBDA("[](uint32_t x, uint64_t) { return affine{0.999f, x / 7.0f, 0}; }"),
                        .store = WF_FUNCTION(
                            "[](affine a, uint64_t i, uint32_t *y, uint32_t best, size_t last, uint64_t "
                            "*clock) {" COST "y[i] += __builtin_bit_cast(uint32_t, a.c); }",
                            WF_ARG(job->y), WF_ARG(job->best_blocks), WF_ARG(job->last), WF_ARG(clock)))));
}

static void *lend(void *context, size_t bytes, void *stream) {
  (void)stream;
  bool *refuses = context;
  const bool refused = *refuses;
  *refuses = false;
  return refused ? NULL : aligned_alloc(256, (bytes + 255) / 256 * 256);
}

static void take_back(void *context, void *memory, void *stream) {
  (void)context, (void)stream;
  free(memory);
}

/* Calls whose plans keep state. Under `starves`, each one's first request for scratch is refused. */
static void run_steps(struct job *job, bool starves) {
  enum { BINS = 1 << 16, K = 5 };
  check(wf_queue_set_allocator(
      job->queue, &(wf_allocator){sizeof(wf_allocator), lend, take_back, &job->refuses_scratch}));
  job->refuses_scratch = starves;
  digest(job, wf_top_k(job->queue, WF_U32, WF_DESCENDING, job->x, job->y, NULL, job->n,
                       job->n > 100 ? 100 : K, NULL, NULL));
  expect(!job->refuses_scratch, "whether top_k needs scratch");
  job->refuses_scratch = starves;
  digest(job,
         wf_scatter_reduce(job->queue, WF_U32, WF_SUM, WF_U32, job->x, job->x, job->n, job->y, BINS, NULL));
  expect(!job->refuses_scratch, "whether the scatter needs scratch");
}

static void run(struct job *job, const char *work, long repeat) {
  if (strcmp(work, "other_lambda") == 0)
    run_lambda(job, LAMBDA("y[i] += 2 * i;"), NULL);
  else if (strcmp(work, "placed") == 0)
    run_lambda(job, "\n#line 12 \"src/solver.c\"\n" LAMBDA("y[i] += i;"), NULL);
  else if (strcmp(work, "moved") == 0)
    run_lambda(job, "\n#line 40 \"/build/solver.c\"\n" LAMBDA("y[i] += i;"), NULL);
  else if (strcmp(work, "own_config") == 0)
    run_lambda(job, LAMBDA("y[i] += i;"), WF_CONFIG(.items_per_thread = 512));
  else if (strcmp(work, "own_type") == 0)
    run_own_type(job);
  else if (strcmp(work, "steps") == 0 || strcmp(work, "starved_steps") == 0)
    run_steps(job, strcmp(work, "steps") != 0);
  else
    run_lambda(job, LAMBDA("y[i] += i;"), NULL);
  if (strcmp(work, "mixed") == 0 && repeat % 2 == 0)
    digest(job, wf_inclusive_scan(job->queue, WF_F32, WF_SUM, job->x, job->y, job->n / (size_t)(repeat + 1),
                                  NULL));
}

int main(int argc, char **argv) {
  expect(argc >= 5, "the arguments");
  struct job job = {.n = strtoul(argv[3], NULL, 10)};
  job.last = job.n - 1;
  const size_t best = strtoul(argv[4], NULL, 10);
  job.best_blocks = best > 0 ? (uint32_t)((job.n + best - 1) / best) : 0;
  /* A scan's tiles go by ticket, so only on one thread is the last item always in the last block. */
  if (strcmp(argv[1], "own_type") == 0)
    expect(setenv("WAVEFOLD_CPU_THREADS", "1", 1) == 0, "setenv");
  if (strcmp(argv[1], "forks") == 0)
    expect(fork() >= 0, "fork");
  check(wf_queue_create(0, &job.queue));
  job.x = device_array(job.queue, 2 * job.n, sizeof *job.x);
  job.y = job.x + job.n;
  for (size_t i = 0; i < 2 * job.n; ++i)
    job.x[i] = (uint32_t)(i * i % 65521);
  for (long repeat = 0; repeat < strtol(argv[2], NULL, 10); ++repeat)
    run(&job, argv[1], repeat);

  wf_config config = {.struct_size = sizeof config};
  check(wf_queue_last_call(job.queue, &(wf_call_report){.struct_size = sizeof(wf_call_report)}, &config));
  printf("%016" PRIx64 " %" PRIu32 "\n", job.digest, config.items_per_thread);
  check(wf_free(job.queue, job.x));
  wf_queue_destroy(job.queue);
  wait(NULL);
  return argc > 5 ? (int)strtol(argv[5], NULL, 10) : EXIT_SUCCESS;
}
