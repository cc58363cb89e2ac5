#include "files.h"

#include "error.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static wf_status io_failure(const char *action, const char *path) {
  return wfi_fail(WF_ERROR_IO, "%s: cannot %s it: %s", path, action, strerror(errno));
}

static wf_status check_regular(const char *path, mode_t mode) {
  if (!S_ISREG(mode))
    return wfi_fail(WF_ERROR_IO, "%s: it is %s", path,
                    S_ISDIR(mode) ? "a folder, not a file" : "not a regular file");
  return WF_OK;
}

static wf_status read_open_file(int file, const char *path, size_t limit, struct wfi_bytes *contents) {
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
  const wf_status status = read_open_file(file, path, limit, contents);
  close(file);
  return status;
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
