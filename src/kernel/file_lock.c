#include "file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PAUSES_A_SECOND = 20 };

/* A holder removes the file before it lets go, unless it dies. */
static bool is_still_at(const char *path, int descriptor) {
  struct stat opened;
  struct stat named;
  return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

/* F_SETLKW has no time limit, and a library may not set an alarm. */
static enum wfi_lock_outcome await_lock(const char *path, int descriptor, uint64_t seconds) {
  for (uint64_t pauses = 0;; ++pauses) {
    const bool is_held = fcntl(descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    if (!is_held && errno != EACCES && errno != EAGAIN)
      return WFI_LOCK_FAILED;
    if (!is_still_at(path, descriptor))
      return WFI_LOCK_WAS_RELEASED;
    if (is_held)
      return WFI_LOCK_HELD;
    if (pauses / PAUSES_A_SECOND >= seconds)
      return WFI_LOCK_TIMED_OUT;
    nanosleep(&(struct timespec){.tv_nsec = 1000000000 / PAUSES_A_SECOND}, NULL);
  }
}

enum wfi_lock_outcome wfi_lock_file(struct wfi_file_lock *lock, const char *stem, uint64_t seconds) {
  lock->descriptor = -1;
  errno = ENAMETOOLONG;
  if (snprintf(lock->path, sizeof lock->path, "%s.lock", stem) >= (int)sizeof lock->path)
    return WFI_LOCK_FAILED;
  const int descriptor = open(lock->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (descriptor < 0)
    return WFI_LOCK_FAILED;
  const enum wfi_lock_outcome outcome = await_lock(lock->path, descriptor, seconds);
  if (outcome == WFI_LOCK_HELD) {
    lock->descriptor = descriptor;
    return outcome;
  }
  const int cause = errno;
  if (outcome == WFI_LOCK_FAILED)
    unlink(lock->path);
  close(descriptor);
  errno = cause;
  return outcome;
}

void wfi_unlock_file(struct wfi_file_lock *lock) {
  if (lock->descriptor < 0)
    return;
  unlink(lock->path);
  close(lock->descriptor);
  lock->descriptor = -1;
}
