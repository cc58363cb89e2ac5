#include "files.h"

#include "error.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static wf_status io_failure(const char *action, const char *path) {
  return wfi_fail(WF_ERROR_IO, "%s: cannot %s it: %s", path, action, strerror(errno));
}

static wf_status check_regular(const char *path, mode_t mode) {
  if (!S_ISREG(mode))
    return wfi_fail(WF_ERROR_IO, "%s: it is %s", path,
                    S_ISDIR(mode) ? "a folder, not a file" : "not a regular file");
  return WF_OK;
}

wf_status wfi_read_open_file(int file, const char *path, size_t limit, struct wfi_bytes *contents) {
  struct stat facts;
  if (fstat(file, &facts) != 0)
    return io_failure("read", path);
  WFI_TRY(check_regular(path, facts.st_mode));
  const size_t size = (size_t)facts.st_size;
  if (size > limit)
    return wfi_fail(WF_ERROR_CONFIG, "%s: it has %zu bytes, and the limit is %zu", path, size, limit);
  char *data = malloc(size + 1);
  if (!data)
    return wfi_out_of_memory();
  size_t done = 0;
  for (ssize_t got = 1; done < size && got != 0; done += got > 0 ? (size_t)got : 0) {
    got = read(file, data + done, size - done);
    if (got < 0 && errno != EINTR) {
      const wf_status status = io_failure("read", path);
      free(data);
      return status;
    }
  }
  data[done] = '\0';
  *contents = (struct wfi_bytes){data, done};
  return WF_OK;
}

wf_status wfi_read_file(const char *path, size_t limit, struct wfi_bytes *contents) {
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not hang the open */
  if (file < 0)
    return io_failure("open", path);
  const wf_status status = wfi_read_open_file(file, path, limit, contents);
  close(file);
  return status;
}

uint64_t wfi_file_digest(const char *path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ENAMETOOLONG
               ? WFI_NO_FILE
               : WFI_UNREADABLE_FILE;
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_64bits_reset(&state);
  char piece[16384];
  struct stat facts;
  const bool is_known = fstat(file, &facts) == 0;
  ssize_t got = -1;
  while (is_known && S_ISREG(facts.st_mode) && (got = read(file, piece, sizeof piece)) > 0)
    XXH3_64bits_update(&state, piece, (size_t)got);
  close(file);
  if (got == 0)
    return XXH3_64bits_digest(&state);
  return is_known && S_ISDIR(facts.st_mode) ? WFI_FOLDER : WFI_UNREADABLE_FILE;
}

bool wfi_write_all(int file, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t written = write(file, (const char *)data + done, size - done);
    if (written < 0 && errno != EINTR)
      return false;
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

wf_status wfi_open_memory_file(struct wfi_memory_file *file) {
  /* Not /proc/self, which names another process to a debugger, and has no files once main's thread has ended.
   */
  char thread[WFI_MEMORY_PATH_BYTES / 2] = "";
  if (readlink("/proc/thread-self", thread, sizeof thread - 1) < 0)
    return io_failure("read", "/proc/thread-self");
  file->descriptor = memfd_create("wavefold", MFD_CLOEXEC);
  if (file->descriptor < 0)
    return io_failure("make", "a file in memory");
  snprintf(file->path, sizeof file->path, "/proc/%s/fd/%d", thread, file->descriptor);
  return WF_OK;
}

wf_status wfi_replace_file(const char *path, const void *data, size_t size, bool durable) {
  /* A link stays a link, and its target is replaced. */
  char target[PATH_MAX];
  if (realpath(path, target))
    path = target;
  /* The rename would put a file in the place of a pipe or a device, /dev/null too. */
  struct stat old;
  const bool exists = stat(path, &old) == 0;
  if (exists)
    WFI_TRY(check_regular(path, old.st_mode));
  /* Not mkstemp, whose files ignore the umask and so could not be shared. */
  unsigned long long suffix = 0;
  char temporary[PATH_MAX + 32];
  if (getentropy(&suffix, sizeof suffix) != 0)
    return io_failure("write", path);
  snprintf(temporary, sizeof temporary, "%s.%016llx.tmp", path, suffix);
  FILE *file = fopen(temporary, "wxe");
  if (!file)
    return io_failure("write", path);
  if (exists)
    (void)fchmod(fileno(file), old.st_mode & 0777);
  bool written =
      fwrite(data, 1, size, file) == size && fflush(file) == 0 && (!durable || fsync(fileno(file)) == 0);
  written = fclose(file) == 0 && written;
  if (written && rename(temporary, path) == 0)
    return WF_OK;
  const wf_status status = io_failure("write", path);
  unlink(temporary);
  return status;
}

void wfi_make_parents(const char *path, mode_t mode) {
  char folder[PATH_MAX];
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    mkdir(folder, mode);
  }
}

bool wfi_xdg_path(const char *variable, const char *fallback, const char *tail, char *path, size_t capacity) {
  const char *base = getenv(variable);
  const char *home = getenv("HOME");
  int length = -1;
  if (base && base[0] == '/')
    length = snprintf(path, capacity, "%s/%s", base, tail);
  else if (home && home[0])
    length = snprintf(path, capacity, "%s/%s/%s", home, fallback, tail);
  return length >= 0 && (size_t)length < capacity;
}
