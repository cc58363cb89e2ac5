#include "tune/runner.h"

#include "tune/space.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SEARCH_SAMPLES = 3, GPU_FINAL_SAMPLES = 15, CPU_FINAL_SAMPLES = 7 };
enum { CHUNK = 32 };          /* candidates timed between two looks at the clock */
enum { SETUP_SECONDS = 120 }; /* on top of the timeout, for starting, compiling and allocating */

static struct request request_for(const struct runner *runner, const struct study *study, size_t size) {
  return (struct request){.device = runner->device->index, .problem = study_problem(study, size)};
}

static void record_failure(struct runner *runner, const struct study *study, struct candidate *candidate,
                           size_t size, const struct reply *reply) {
  candidate->outcome = reply->outcome;
  candidate->lacked_memory = reply->lacks_memory;
  journal_write(runner->journal, study, size, &candidate->config,
                json_pack("{s:s, s:o}", "outcome", outcome_names[reply->outcome], "message",
                          json_text(reply->message.chars)));
  if ((reply->outcome == DOES_NOT_FIT && !reply->lacks_memory) || reply->outcome == SPILLS) {
    ++runner->progress->dropped;
    return;
  }
  ++runner->progress->failed;
  progress_note("%s, %s: %s (%.*s)", study_name(study).chars, config_label(&candidate->config).chars,
                outcome_names[reply->outcome], (int)strcspn(reply->message.chars, "\n"),
                reply->message.chars);
}

static void show(const struct runner *runner, const struct study *study, const char *doing) {
  progress_show(runner->progress, text_of("%s: %s", study_name(study).chars, doing).chars);
}

static bool lacks_time(const struct study *study, const struct candidate *candidate, size_t size) {
  return candidate->outcome == SOUND && candidate->seconds[size] == 0 && applies_at(study, candidate, size);
}

/* ---- Compiling */

struct batch {
  struct candidate **candidates;
  size_t count;
};

static void finish_compiling(struct runner *runner, const struct study *study, struct batch batch,
                             const wf_config *kernel, const struct reply *reply) {
  ++runner->progress->compiled;
  for (size_t i = 0; i < batch.count; ++i) {
    struct candidate *candidate = batch.candidates[i];
    if (!same_kernel(&candidate->config, kernel))
      continue;
    candidate->compiled = true;
    if (reply->outcome != SOUND)
      record_failure(runner, study, candidate, study->size_count - 1, reply);
  }
  show(runner, study, "compiling");
}

static bool is_first_of_its_kernel(struct batch batch, size_t index) {
  for (size_t i = 0; i < index; ++i)
    if (same_kernel(&batch.candidates[i]->config, &batch.candidates[index]->config))
      return false;
  return true;
}

/* Fills the disk cache, from which the timing worker then loads. Starts nothing new after `until`, except
 * to give each compiler its first kernel. */
static void compile(struct runner *runner, const struct study *study, struct batch batch, double until) {
  const wf_config *kernels[MAX_PROCESSES] = {NULL};
  struct reply reply;
  for (size_t i = 0, started = 0; i < batch.count; ++i) {
    if (batch.candidates[i]->compiled || !is_first_of_its_kernel(batch, i))
      continue;
    size_t idle = started++;
    if (idle >= runner->jobs) {
      idle = process_await(runner->compilers, runner->jobs, &reply);
      finish_compiling(runner, study, batch, kernels[idle], &reply);
      if (now() > until)
        break;
    }
    struct request request = request_for(runner, study, 0);
    request.task = PREPARE;
    request.configs[0] = batch.candidates[i]->config;
    kernels[idle] = &batch.candidates[i]->config;
    process_ask(&runner->compilers[idle], &request, SETUP_SECONDS + runner->timeout);
  }
  for (size_t done = 0; (done = process_await(runner->compilers, runner->jobs, &reply)) < runner->jobs;)
    finish_compiling(runner, study, batch, kernels[done], &reply);
}

/* ---- Timing */

static struct reply ask_timer(struct runner *runner, const struct request *request, double patience) {
  struct reply reply;
  process_ask(&runner->timer, request, patience);
  process_await(&runner->timer, 1, &reply);
  return reply;
}

static void load_problem(struct runner *runner, const struct study *study, struct request request) {
  const struct problem *problem = &request.problem;
  if (runner->timer.id && runner->loaded_by == runner->timer.id && runner->loaded.n == problem->n &&
      runner->loaded.type == problem->type && runner->loaded.primitive == problem->primitive)
    return;
  request.task = LOAD;
  const struct reply reply = ask_timer(runner, &request, SETUP_SECONDS + runner->timeout);
  if (reply.outcome != SOUND)
    die("cannot tune %s at n = %s: %s", study_name(study).chars, count_text(problem->n).chars,
        reply.message.chars);
  runner->loaded = *problem;
  runner->loaded_by = runner->timer.id;
}

static struct reply time_batch(struct runner *runner, const struct study *study, struct batch batch,
                               struct request request) {
  load_problem(runner, study, request);
  /* Apart from the timing, whose short timeout a compiler would overrun where there is no disk cache. */
  request.task = PREPARE;
  for (size_t i = 0; i < batch.count; ++i) {
    if (batch.candidates[i]->loaded_by == runner->timer.id)
      continue;
    request.configs[0] = batch.candidates[i]->config;
    const struct reply reply = ask_timer(runner, &request, SETUP_SECONDS + runner->timeout);
    if (reply.outcome != SOUND && reply.outcome != SPILLS)
      return reply;
    batch.candidates[i]->loaded_by = runner->timer.id;
  }
  request.task = TIME;
  for (request.count = 0; request.count < batch.count; ++request.count)
    request.configs[request.count] = batch.candidates[request.count]->config;
  return ask_timer(runner, &request,
                   runner->timeout * (double)batch.count * request.samples / SEARCH_SAMPLES);
}

static void screen(struct runner *runner, const struct study *study, struct candidate *candidate,
                   size_t size) {
  struct request request = request_for(runner, study, size);
  request.samples = SEARCH_SAMPLES;
  const struct reply reply = time_batch(runner, study, (struct batch){&candidate, 1}, request);
  if (reply.outcome != SOUND) {
    record_failure(runner, study, candidate, size, &reply);
    return;
  }
  candidate->seconds[size] = reply.timings[0].seconds;
  journal_write(runner->journal, study, size, &candidate->config,
                json_pack("{s:s, s:f, s:f}", "outcome", outcome_names[SOUND], "seconds",
                          reply.timings[0].seconds, "spread", reply.timings[0].spread));
  ++runner->progress->timed;
  show(runner, study, "timing");
}

/* Size by size, since changing the problem costs more than changing the config. */
static void screen_compiled(struct runner *runner, const struct study *study, struct batch batch) {
  for (size_t first = 0; first < batch.count && (first == 0 || now() < runner->deadline); first += CHUNK)
    for (size_t size = study->size_count; size-- > 0;)
      for (size_t i = first; i < batch.count && i < first + CHUNK; ++i)
        if (batch.candidates[i]->compiled && lacks_time(study, batch.candidates[i], size))
          screen(runner, study, batch.candidates[i], size);
}

static size_t list_unfinished(struct study *study, const size_t *indices, size_t count,
                              struct candidate **unfinished) {
  size_t listed = 0;
  for (size_t i = 0; i < count; ++i)
    for (size_t size = 0; size < study->size_count; ++size)
      if (lacks_time(study, &study->candidates[indices[i]], size)) {
        unfinished[listed++] = &study->candidates[indices[i]];
        break;
      }
  return listed;
}

bool runner_evaluate(void *context, struct study *study, const size_t *indices, size_t count) {
  struct runner *runner = context;
  struct batch batch = {allocate(count, sizeof(struct candidate *)), 0};
  while ((batch.count = list_unfinished(study, indices, count, batch.candidates)) > 0 &&
         now() < runner->deadline) {
    compile(runner, study, batch, (now() + runner->deadline) / 2);
    screen_compiled(runner, study, batch);
  }
  free(batch.candidates);
  return batch.count == 0;
}

/* A comparison failed. Each is run alone to find out whose fault that was. */
static void find_culprits(struct runner *runner, const struct study *study, size_t size, struct batch batch) {
  for (size_t i = 0; i < batch.count; ++i)
    screen(runner, study, batch.candidates[i], size);
}

struct reply runner_compare(struct runner *runner, struct study *study, size_t size, const size_t *indices,
                            size_t count, bool with_peers) {
  struct request request = request_for(runner, study, size);
  request.samples = runner->device->is_cpu ? CPU_FINAL_SAMPLES : GPU_FINAL_SAMPLES;
  request.with_peers = with_peers;
  show(runner, study, "comparing the best");

  struct candidate *sound[MAX_CONFIGS];
  struct reply reply = {.outcome = CRASHES};
  for (int attempt = 0; reply.outcome != SOUND; ++attempt) {
    if (attempt == 3)
      die("cannot tune %s at n = %s: its best candidates pass one by one, and fail together (%s)",
          study_name(study).chars, count_text(study->sizes[size]).chars, reply.message.chars);
    struct batch batch = {sound, 0};
    for (size_t i = 0; i < count; ++i)
      if (study->candidates[indices[i]].outcome == SOUND)
        sound[batch.count++] = &study->candidates[indices[i]];
    reply = batch.count ? time_batch(runner, study, batch, request) : (struct reply){.outcome = SOUND};
    if (reply.outcome != SOUND)
      find_culprits(runner, study, size, batch);
  }

  struct reply spread_out = reply;
  for (size_t i = 0, next = 0; i < count; ++i)
    spread_out.timings[i] =
        study->candidates[indices[i]].outcome == SOUND ? reply.timings[next++] : (struct timing){INFINITY, 0};
  return spread_out;
}

void runner_close(struct runner *runner) {
  for (size_t i = 0; i < runner->jobs; ++i)
    process_stop(&runner->compilers[i]);
  process_stop(&runner->timer);
}
