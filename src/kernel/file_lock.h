/* A lock between processes, on a file that exists only while it is held. The system frees the lock of a
 * process that dies, and a forked child does not inherit it. It does not part the threads of one process. */
#pragma once
#include <limits.h>
#include <stdint.h>

struct wfi_file_lock {
  int descriptor; /* -1 unless it is held */
  char path[PATH_MAX];
};

enum wfi_lock_outcome {
  WFI_LOCK_HELD,
  WFI_LOCK_WAS_RELEASED, /* it is not held: another process had it, and has finished */
  WFI_LOCK_TIMED_OUT,
  WFI_LOCK_FAILED /* errno says why; some file systems have no locks */
};

/* Locks `stem` with ".lock" appended. */
enum wfi_lock_outcome wfi_lock_file(struct wfi_file_lock *lock, const char *stem, uint64_t seconds);
/* After any outcome. */
void wfi_unlock_file(struct wfi_file_lock *lock);
