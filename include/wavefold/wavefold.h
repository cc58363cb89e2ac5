/* Wavefold: autotuned GPU primitives for C. This header is C99 and C++, and needs no ROCm header.
 *
 * These rules hold for all calls. Work runs in order on the queue's stream. A call that only runs kernels
 * returns without waiting for them, and can be captured in a graph. A refused call has written nothing, and
 * the queue remains usable. Only one thread may use a queue at a time, and different queues are independent.
 * No call changes the thread's current device.
 *
 * `struct_size` is sizeof the caller's struct, so that structs can grow: missing fields are zero, and
 * unknown non-zero ones are refused. */
#ifndef WAVEFOLD_H
#define WAVEFOLD_H

#include <wavefold/config.h>
#include <wavefold/error.h>
#include <wavefold/functions.h>
#include <wavefold/kernels.h>
#include <wavefold/moving.h>
#include <wavefold/primitives.h>
#include <wavefold/queue.h>
#include <wavefold/random.h>
#include <wavefold/scatter.h>
#include <wavefold/search.h>
#include <wavefold/segments.h>
#include <wavefold/select.h>
#include <wavefold/sort.h>
#include <wavefold/typed_scans.h>
#include <wavefold/types.h>

#endif
