/* Files, processes, threads and mappings that fail. */
#include "wrap.h"
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define BROKEN(value) (errno = EIO, value)

/* clang-format off */
FALLIBLE(open, int, BROKEN(-1), (const char *path, int flags, ...), (path, flags, 0600))
FALLIBLE(access, int, BROKEN(-1), (const char *path, int mode), (path, mode))
FALLIBLE(fstat, int, BROKEN(-1), (int file, struct stat *facts), (file, facts))
FALLIBLE(stat, int, BROKEN(-1), (const char *path, struct stat *facts), (path, facts))
FALLIBLE(realpath, char *, BROKEN(NULL), (const char *path, char *resolved), (path, resolved))
FALLIBLE(fchmod, int, BROKEN(-1), (int file, mode_t mode), (file, mode))
FALLIBLE(read, ssize_t, BROKEN(-1), (int file, void *to, size_t bytes), (file, to, bytes))
FALLIBLE(fopen, FILE *, BROKEN(NULL), (const char *path, const char *mode), (path, mode))
FALLIBLE(fflush, int, BROKEN(EOF), (FILE *file), (file))
FALLIBLE(fsync, int, BROKEN(-1), (int file), (file))
FALLIBLE(rename, int, BROKEN(-1), (const char *from, const char *to), (from, to))
FALLIBLE(mkdir, int, BROKEN(-1), (const char *path, mode_t mode), (path, mode))
FALLIBLE(mkdtemp, char *, BROKEN(NULL), (char *pattern), (pattern))
FALLIBLE(getentropy, int, BROKEN(-1), (void *to, size_t bytes), (to, bytes))
FALLIBLE(mkostemps, int, BROKEN(-1), (char *pattern, int suffix, int flags), (pattern, suffix, flags))
FALLIBLE(memfd_create, int, BROKEN(-1), (const char *name, unsigned flags), (name, flags))
FALLIBLE(readlink, ssize_t, BROKEN(-1), (const char *path, char *to, size_t bytes), (path, to, bytes))
FALLIBLE(pread, ssize_t, BROKEN(-1), (int file, void *to, size_t bytes, off_t at), (file, to, bytes, at))
FALLIBLE(write, ssize_t, BROKEN(-1), (int file, const void *from, size_t bytes), (file, from, bytes))
FALLIBLE(scandir, int, BROKEN(-1),
         (const char *path, struct dirent ***files, int (*keep)(const struct dirent *),
          int (*order)(const struct dirent **, const struct dirent **)),
         (path, files, keep, order))
FALLIBLE(posix_spawnp, int, EAGAIN,
         (pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,
          const posix_spawnattr_t *attributes, char *const words[], char *const variables[]),
         (child, program, actions, attributes, words, variables))
FALLIBLE(pthread_key_create, int, EAGAIN, (pthread_key_t *key, void (*destroy)(void *)), (key, destroy))
FALLIBLE(pthread_setspecific, int, ENOMEM, (pthread_key_t key, const void *value), (key, value))
FALLIBLE(sched_getaffinity, int, BROKEN(-1), (pid_t process, size_t bytes, cpu_set_t *cores),
         (process, bytes, cores))
FALLIBLE(mmap, void *, (errno = ENOMEM, MAP_FAILED), /* NOLINT(performance-no-int-to-ptr) */
         (void *at, size_t bytes, int access, int flags, int file, off_t offset),
         (at, bytes, access, flags, file, offset))
/* clang-format on */

bool can_start_threads = true;

STAND_IN(pthread_create, int,
         (pthread_t * thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)) {
  return !can_start_threads || fails("pthread_create")
             ? EAGAIN
             : __real_pthread_create(thread, attributes, body, argument);
}

/* As when the disk is full: the file is closed all the same. */
STAND_IN(fclose, int, (FILE * file)) {
  const int result = __real_fclose(file);
  return fails("fclose") ? BROKEN(EOF) : result;
}

/* It fails by its own means, so that dlerror has a message. The loader's memory is its own. */
STAND_IN(dlopen, void *, (const char *path, int flags)) {
  const char *opened = fails("dlopen") ? "/dev/null" : path;
  const bool watched = watch(false);
  void *library = __real_dlopen(opened, flags);
  watch(watched);
  return library;
}

STAND_IN(dlsym, void *, (void *library, const char *name)) {
  const char *sought = fails("dlsym") ? "no such name" : name;
  const bool watched = watch(false);
  void *found = __real_dlsym(library, sought);
  watch(watched);
  return found;
}
