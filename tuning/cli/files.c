#include "cli/files.h"

#include "table/entries.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The library refuses a table that has a typing mistake, or is from a later release. */
static bool resembles_a_table(const char *path) {
  char start[4 * KIB] = "";
  FILE *file = fopen(path, "rbe");
  if (!file)
    die("cannot read %s: %s", path, strerror(errno));
  start[fread(start, 1, sizeof start - 1, file)] = '\0';
  fclose(file);
  const bool is_results = strstr(start, "\"kind\": \"bench\""); /* which may speak of tables */
  return !is_results && (strstr(start, "\"measured\"") || strstr(start, "\"entries\""));
}

void require_no_measured_table(const char *path, const char *remedy) {
  struct stat facts;
  if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
    return;
  wf_table *table = NULL;
  if (wf_table_read(path, &table) != WF_OK) {
    if (resembles_a_table(path))
      die("%s; it may hold measurements, so it is left alone; %s", wf_last_error(), remedy);
    return;
  }
  /* A tuned table counts as unmeasured if it has even one entry that is. */
  const wf_table_info info = describe_table(table);
  const bool has_measurements = info.measured || strstr(info.basis, TUNED_BASIS);
  wf_table_destroy(table);
  if (has_measurements)
    die("%s is a table with measured entries, so it is left alone; %s", path, remedy);
}

static bool write_and_close(FILE *file, const void *bytes, size_t size) {
  const bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                       (fsync(fileno(file)) == 0 || errno == EINVAL); /* a pipe has nothing to sync */
  return fclose(file) == 0 && written;
}

static mode_t new_files_mode(void) {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

static bool replace(const char *path, mode_t mode, const void *bytes, size_t size) {
  char temporary[PATH_MAX + 16];
  snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
  const int descriptor = mkstemp(temporary);
  if (descriptor < 0)
    return false;
  (void)fchmod(descriptor, mode);
  FILE *file = fdopen(descriptor, "wb");
  if (file && write_and_close(file, bytes, size) && rename(temporary, path) == 0)
    return true;
  const int cause = errno;
  unlink(temporary);
  errno = cause;
  return false;
}

void save_file(const char *path, const void *bytes, size_t size) {
  require_no_measured_table(path, "name another --out");
  struct stat old;
  char target[PATH_MAX];
  bool saved = false;
  if (stat(path, &old) != 0) {
    saved = replace(path, new_files_mode(), bytes, size);
  } else if (S_ISREG(old.st_mode)) { /* a link stays a link */
    saved =
        access(path, W_OK) == 0 && realpath(path, target) && replace(target, old.st_mode & 0777, bytes, size);
  } else { /* a rename would put a file in the place of a pipe or a device */
    FILE *file = fopen(path, "wbe");
    saved = file && write_and_close(file, bytes, size);
  }
  if (!saved)
    die("cannot write %s: %s", path, strerror(errno));
}
