#include "bench/compile_ahead.h"

#include "measure/side_arrays.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_THREADS = 32 };

struct work {
  const struct problem_list *list;
  const struct request *request;
  char *in, *out;
  atomic_size_t next;
};

static void *compile_some(void *shared) {
  struct work *work = shared;
  const struct config_list *configs = &work->request->configs;
  wf_queue *queue = NULL;
  if (wf_queue_create(work->request->device, &queue) != WF_OK)
    return NULL;
  for (size_t i = 0; (i = work->next++) < work->list->count * configs->count;) {
    const struct problem *problem = &work->list->problems[i / configs->count];
    if (!primitive_of(problem->primitive)->forget) /* one with a state is not for two threads */
      (void)problem_call(queue, problem, &configs->configs[i % configs->count], true, work->in,
                         problem->in_place ? work->in : work->out);
  }
  wf_queue_destroy(queue);
  return NULL;
}

static void compile_on_all_cores(struct work *work) {
  cpu_set_t cores;
  pthread_t threads[MOST_THREADS];
  int started = 0;
  const int wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  while (started < wanted && started < MOST_THREADS &&
         pthread_create(&threads[started], NULL, compile_some, work) == 0)
    ++started;
  while (started > 0)
    pthread_join(threads[--started], NULL);
}

void compile_ahead(const struct problem_list *list, const struct request *request,
                   const struct device *device) {
  size_t extent = 0;
  for (size_t i = 0; i < list->count; ++i)
    extent = extent_of(&list->problems[i]) > extent ? extent_of(&list->problems[i]) : extent;
  struct work work = {list, request, .next = 0};
  uint64_t *count = NULL;
  if (side_count(device->queue, &count) != WF_OK ||
      wf_malloc(device->queue, 2 * extent, (void **)&work.in) != WF_OK)
    return;
  work.out = work.in + extent;
  compile_on_all_cores(&work);
  require(wf_free(device->queue, work.in));
}
