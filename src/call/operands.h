/* The arrays that a call is given, as a table, and the one check of any such table. */
#pragma once
#include <stdbool.h>
#include <wavefold/queue.h>
#include <wavefold/types.h>

enum wfi_use {
  WFI_READ = 0,
  WFI_WRITE = 1,
  WFI_OPTIONAL = 2,         /* NULL means that the call does without it */
  WFI_UP_TO_CAPACITY = 4,   /* options.capacity limits its count */
  WFI_LIBRARYS = 8,         /* it is checked only for overlap */
  WFI_ROWS = 16,            /* its count is of rows, each of options.width items */
  WFI_SOURCE = 32,          /* the kernel's `in`, in rows; optional under options.map */
  WFI_SINK = 64 | WFI_WRITE /* the kernel's `out`, in rows; NULL under options.store */
};

enum { WFI_OUT_TYPE = -1 }; /* as an operand's type: the call's output type */

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that a row reads */
struct wfi_operand {
  const char *name;
  const void *start;
  wf_type type;
  size_t count; /* 0: the call does not touch it */
  unsigned use;
  const char *same_as; /* the name of an earlier operand, which this one may replace in place; or NULL */
  const char *advice;  /* on where else it may lie; or NULL */
};

wf_status wfi_check_count(const char *name, size_t count);
/* Checks `last` by itself, and against each of the `count` operands before it. Only the compiler knows a
 * created type's alignment, so that is left to wfi_check_alignment. */
wf_status wfi_check_operand(const wf_queue *queue, const struct wfi_operand *earlier, size_t count,
                            const struct wfi_operand *last);
wf_status wfi_check_alignment(const struct wfi_operand *operand, size_t alignment);
