#include "turns.h"

#include "base/error.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum { BUCKET_BITS = 9 };
#define PER_THREAD_STREAM ((void *)2) /* in HIP and CUDA; another stream in each thread */

struct wfi_shared {
  struct wfi_device device; /* a copy, since the memory may outlast every queue */
  void *memory;
  size_t holders; /* its creator, and graphs */
  LIST_ENTRY(wfi_shared) in_bucket, in_unmarked;

  bool is_taken;
  struct wfi_shared *next_taken;

  /* The last call's work, if it may be unfinished, is at the end of a queue or before the marker. */
  const wf_queue *unmarked_on;
  void *marker;
  bool is_marked, is_new;

  /* Captured calls do not run yet, so they are ordered only among themselves. */
  uint64_t capture;
  void *capture_marker;
};

/* The mutex guards all of the above. It is not held while a call launches or waits. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_ended = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, wfi_shared) buckets[1 << BUCKET_BITS], unmarked;
static atomic_uint bucket_sizes[1 << BUCKET_BITS]; /* so that a call with no such memory takes no lock */
static size_t open_turns, waiting_forks;

static size_t bucket_of(const void *memory) {
  return (uintptr_t)memory * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS);
}

/* ---- A child must not inherit states that another thread has half written. */

static void before_fork(void) {
  pthread_mutex_lock(&mutex);
  ++waiting_forks;
  while (open_turns > 0)
    pthread_cond_wait(&turn_ended, &mutex);
}

static void after_fork_in_parent(void) {
  --waiting_forks;
  pthread_cond_broadcast(&turn_ended);
  pthread_mutex_unlock(&mutex);
}

static void after_fork_in_child(void) {
  waiting_forks = 0;
  pthread_cond_init(&turn_ended, NULL); /* its waiters are gone */
  pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* ---- Lifetime. */

static void set_unmarked_on(struct wfi_shared *shared, const wf_queue *queue) {
  if (shared->unmarked_on && !queue)
    LIST_REMOVE(shared, in_unmarked);
  if (!shared->unmarked_on && queue)
    LIST_INSERT_HEAD(&unmarked, shared, in_unmarked);
  shared->unmarked_on = queue;
}

/* Freeing a GPU's memory waits for its work, and the CPU's has ended by the time that a call returns. */
static void destroy(struct wfi_shared *shared) {
  int previous = 0;
  const bool entered = wfi_device_enter(&shared->device, &previous) == WF_OK;
  if (shared->memory)
    (void)wfi_release(shared->memory);
  if (shared->marker)
    wfi_event_destroy(shared->marker);
  if (shared->capture_marker)
    wfi_event_destroy(shared->capture_marker);
  if (entered)
    wfi_device_leave(&shared->device, previous);
  free(shared);
}

wf_status wfi_shared_create(const struct wfi_device *device, size_t bytes, struct wfi_shared **shared,
                            void **memory) {
  struct wfi_shared *made = malloc(sizeof *made);
  if (!made)
    return wfi_out_of_memory();
  *made = (struct wfi_shared){*device, .holders = 1, .is_new = true};
  wf_status status = wfi_marker_create(&made->marker);
  if (status == WF_OK && bytes > 0)
    status = wfi_allocate(bytes, &made->memory);
  if (status != WF_OK) {
    destroy(made);
    return status;
  }
  pthread_mutex_lock(&mutex);
  LIST_INSERT_HEAD(&buckets[bucket_of(made->memory)], made, in_bucket);
  ++bucket_sizes[bucket_of(made->memory)];
  pthread_mutex_unlock(&mutex);
  *shared = made;
  *memory = made->memory;
  return WF_OK;
}

void wfi_shared_release(struct wfi_shared *shared) {
  pthread_mutex_lock(&mutex);
  const bool is_last = --shared->holders == 0;
  if (is_last) {
    set_unmarked_on(shared, NULL);
    LIST_REMOVE(shared, in_bucket);
    --bucket_sizes[bucket_of(shared->memory)];
  }
  pthread_mutex_unlock(&mutex);
  if (is_last)
    destroy(shared);
}

static void release_for_graph(void *shared) { wfi_shared_release(shared); }

/* ---- Turns among the host's threads. */

/* NULL if the word cannot be the address of such memory. */
static void *candidate_at(const void *words, size_t at) {
  void *memory = NULL;
  memcpy((void *)&memory, (const char *)words + at, sizeof memory);
  return atomic_load_explicit(&bucket_sizes[bucket_of(memory)], memory_order_relaxed) > 0 ? memory : NULL;
}

static struct wfi_shared *find(const void *memory) {
  struct wfi_shared *shared = memory ? LIST_FIRST(&buckets[bucket_of(memory)]) : NULL;
  while (shared && shared->memory != memory)
    shared = LIST_NEXT(shared, in_bucket);
  return shared;
}

static bool must_wait(const void *words, size_t bytes) {
  for (size_t at = 0; at + sizeof(void *) <= bytes; at += sizeof(void *)) {
    const struct wfi_shared *shared = find(candidate_at(words, at));
    if (shared && (shared->is_taken || waiting_forks > 0))
      return true;
  }
  return false;
}

/* All at once, so that two calls cannot each hold what the other waits for. */
static void take_all(const void *words, size_t bytes, struct wfi_turn *turn) {
  while (must_wait(words, bytes))
    pthread_cond_wait(&turn_ended, &mutex);
  for (size_t at = 0; at + sizeof(void *) <= bytes; at += sizeof(void *)) {
    struct wfi_shared *shared = find(candidate_at(words, at));
    if (shared && !shared->is_taken) {
      shared->is_taken = true;
      shared->next_taken = turn->taken;
      turn->taken = shared;
    }
  }
  open_turns += turn->taken != NULL;
}

/* With the mutex, which it unlocks. */
static wf_status give_all_back(struct wfi_turn *turn, wf_status status) {
  for (struct wfi_shared *shared = turn->taken; shared; shared = shared->next_taken)
    shared->is_taken = false;
  --open_turns;
  pthread_cond_broadcast(&turn_ended);
  pthread_mutex_unlock(&mutex);
  return status;
}

/* ---- Order on the device. */

static wf_status mark(struct wfi_shared *shared, void *stream) {
  WFI_TRY(wfi_event_record(shared->marker, stream));
  shared->is_marked = true;
  set_unmarked_on(shared, NULL);
  return WF_OK;
}

/* Under the mutex, which keeps the last call's queue from being destroyed. */
static wf_status mark_if_elsewhere(struct wfi_shared *shared, const struct wfi_turn *turn) {
  if (shared->device.index != turn->queue->device.index)
    return wfi_fail(WF_ERROR_ARGUMENT, "the engines are on device %d, and the queue is on device %d",
                    shared->device.index, turn->queue->device.index);
  if (!shared->unmarked_on || shared->unmarked_on->stream == turn->queue->stream)
    return WF_OK;
  /* An event would be captured too. The null stream fails to answer while a capture rules out its use. */
  bool capturing = false;
  const wf_status asked = wfi_stream_is_capturing(shared->unmarked_on->stream, &capturing);
  if (asked == WF_OK && !capturing)
    return mark(shared, shared->unmarked_on->stream);
  if (turn->capture)
    return WF_OK; /* this call does not run now */
  WFI_TRY(asked);
  return wfi_fail(WF_ERROR_UNSUPPORTED,
                  "this call must follow the engines' last one, whose stream is now being captured; call "
                  "wf_queue_wait on that queue before the capture begins, or make this call after it ends");
}

static wf_status follow_in_graph(struct wfi_shared *shared, const struct wfi_turn *turn) {
  void *stream = turn->queue->stream;
  if (shared->capture == turn->capture)
    return wfi_stream_wait_event(stream, shared->capture_marker);
  /* A graph cannot wait for work outside it, and may be replayed on any stream. */
  if (shared->is_marked)
    WFI_TRY(wfi_event_wait(shared->marker));
  if (!shared->capture_marker)
    WFI_TRY(wfi_marker_create(&shared->capture_marker));
  pthread_mutex_lock(&mutex);
  ++shared->holders;
  pthread_mutex_unlock(&mutex);
  return wfi_graph_keep(stream, release_for_graph, shared);
}

static wf_status follow(struct wfi_shared *shared, const struct wfi_turn *turn) {
  if (turn->capture)
    return follow_in_graph(shared, turn);
  return shared->is_marked ? wfi_stream_wait_event(turn->queue->stream, shared->marker) : WF_OK;
}

static wf_status note_call(struct wfi_shared *shared, const struct wfi_turn *turn) {
  void *stream = turn->queue->stream;
  if (turn->capture) {
    WFI_TRY(wfi_event_record(shared->capture_marker, stream));
    shared->capture = turn->capture;
    return WF_OK;
  }
  shared->is_marked = false;
  set_unmarked_on(shared, turn->queue);
  /* The first call sets the memory up, and even a graph that is captured next on this stream must follow it.
   */
  const bool marks_at_once = shared->is_new || stream == PER_THREAD_STREAM;
  shared->is_new = false;
  return marks_at_once ? mark(shared, stream) : WF_OK;
}

static wf_status find_capture(struct wfi_turn *turn) {
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(turn->queue->stream, &capturing));
  return capturing ? wfi_capture_id(turn->queue->stream, &turn->capture) : WF_OK;
}

wf_status wfi_turn_begin(wf_queue *queue, const void *words, size_t bytes, struct wfi_turn *turn) {
  *turn = (struct wfi_turn){.queue = queue};
  bool has_candidate = false;
  for (size_t at = 0; at + sizeof(void *) <= bytes && !has_candidate; at += sizeof(void *))
    has_candidate = candidate_at(words, at) != NULL;
  if (!has_candidate)
    return WF_OK;

  pthread_mutex_lock(&mutex);
  take_all(words, bytes, turn);
  wf_status status = turn->taken ? find_capture(turn) : WF_OK;
  for (struct wfi_shared *shared = turn->taken; shared && status == WF_OK; shared = shared->next_taken)
    status = mark_if_elsewhere(shared, turn);
  pthread_mutex_unlock(&mutex);

  for (struct wfi_shared *shared = turn->taken; shared && status == WF_OK; shared = shared->next_taken)
    status = follow(shared, turn);
  if (status == WF_OK)
    return WF_OK;
  pthread_mutex_lock(&mutex);
  return give_all_back(turn, status);
}

wf_status wfi_turn_end(struct wfi_turn *turn, wf_status status) {
  if (!turn->taken)
    return status;
  pthread_mutex_lock(&mutex);
  for (struct wfi_shared *shared = turn->taken; shared; shared = shared->next_taken) {
    const wf_status noted = note_call(shared, turn);
    status = status == WF_OK ? noted : status;
  }
  return give_all_back(turn, status);
}

void wfi_turns_forget(const wf_queue *queue) {
  pthread_mutex_lock(&mutex);
  for (struct wfi_shared *shared = LIST_FIRST(&unmarked), *next = NULL; shared; shared = next) {
    next = LIST_NEXT(shared, in_unmarked);
    if (shared->unmarked_on == queue)
      set_unmarked_on(shared, NULL);
  }
  pthread_mutex_unlock(&mutex);
}
