#include "cli/files.h"

#include "table/entries.h"
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct start {
  char chars[4 * KIB];
};

static struct start start_of(const char *path) {
  struct start start = {""};
  FILE *file = fopen(path, "rbe");
  if (!file)
    die("cannot read %s: %s", path, strerror(errno));
  start.chars[fread(start.chars, 1, sizeof start.chars - 1, file)] = '\0';
  fclose(file);
  return start;
}

static bool has_contents(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > 0;
}

/* The library refuses a table that has a typing mistake, or is from a later release. */
static bool resembles_a_table(const char *start) {
  const bool is_results = strstr(start, "\"kind\": \"bench\""); /* which may speak of tables */
  return !is_results && (strstr(start, "\"measured\"") || strstr(start, "\"entries\""));
}

void require_replaceable(const char *path, const char *remedy) {
  if (!has_contents(path))
    return;
  const struct start start = start_of(path);
  if (strncmp(start.chars, "WFBUNDLE", strlen("WFBUNDLE")) == 0)
    die("%s is a bundle, so it is left alone; %s", path, remedy);
  wf_table *table = NULL;
  if (wf_table_read(path, &table) != WF_OK) {
    if (resembles_a_table(start.chars))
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

/* A file is replaced by a new one beside it. That is tried in the nearest folder that exists. */
static bool can_write_beside(const char *path) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s", path);
  const char *nearest = dirname(folder);
  while (access(nearest, F_OK) != 0 && errno == ENOENT && nearest == folder && strcmp(folder, ".") != 0)
    nearest = dirname(folder);
  char trial[PATH_MAX + 32];
  snprintf(trial, sizeof trial, "%s/.XXXXXX", nearest);
  const int descriptor = mkstemp(trial);
  return descriptor >= 0 && close(descriptor) == 0 && unlink(trial) == 0;
}

void require_writable(const char *path) {
  struct stat facts;
  char target[PATH_MAX];
  bool is_writable = false;
  if (stat(path, &facts) != 0)
    is_writable = errno == ENOENT && can_write_beside(path);
  else if (S_ISDIR(facts.st_mode))
    errno = EISDIR;
  else
    is_writable = access(path, W_OK) == 0 &&
                  (!S_ISREG(facts.st_mode) || (realpath(path, target) && can_write_beside(target)));
  if (!is_writable)
    die("cannot write %s: %s", path, strerror(errno));
}

static void make_folders_for(const char *path) {
  char folder[PATH_MAX];
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    (void)mkdir(folder, 0777); /* a failure shows when the file is tried */
  }
}

void prepare_for_results(const char *path, const char *kind) {
  require_replaceable(path, "name another --out");
  if (has_contents(path) && !strstr(start_of(path).chars, text_of("\"kind\": \"%s\"", kind).chars))
    die("%s does not hold this command's results, so it is left alone; remove it or name another --out",
        path);
  if (path[strlen(path) - 1] == '/')
    die("cannot write %s: %s", path, strerror(EISDIR));
  make_folders_for(path);
  require_writable(path);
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
  require_replaceable(path, "name another --out");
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
