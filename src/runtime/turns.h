/* Device memory that calls on any queue take turns at, in the order that the host made them: engines' states.
 *
 * A call on the stream of the call before it is in order already, and costs no event. Only when another
 * stream comes is one recorded, late, at the end of the first. A graph that captures a call keeps the memory
 * alive. */
#pragma once
#include "queue.h"

struct wfi_shared;

/* The device must be current. */
wf_status wfi_shared_create(const struct wfi_device *device, size_t bytes, struct wfi_shared **shared,
                            void **memory);
/* The memory goes once no graph holds it either. */
void wfi_shared_release(struct wfi_shared *shared);

/* While a call has its turn, other threads' calls on that memory wait, and so does fork. So lease scratch
 * before the turn: a program's allocator may need a lock that the forking thread holds, such as Python's. */
struct wfi_turn {
  wf_queue *queue;
  struct wfi_shared *taken; /* a list */
  uint64_t capture;         /* 0 if the queue's stream is not being captured */
};

/* Takes a turn at all such memory whose address is among these 8-byte words, so that it finds an accessor in
 * any argument, struct or lambda. Work that the queue gets from here on follows the earlier calls' work. */
wf_status wfi_turn_begin(wf_queue *queue, const void *words, size_t bytes, struct wfi_turn *turn);
/* After a wfi_turn_begin that succeeded. It passes on the status of the work between them. */
wf_status wfi_turn_end(struct wfi_turn *turn, wf_status status);

/* The queue has been waited for, so no later call need follow it, or touch its stream. */
void wfi_turns_forget(const wf_queue *queue);
