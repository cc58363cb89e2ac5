/* A kernel for the CPU is a shared library. It is loaded from memory, since TMPDIR may be mounted noexec. */
#include "base/error.h"
#include "base/locks.h"
#include "platform.h"
#include "sanitizers.h"
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A child that was forked in the middle of a dlopen would find the loader half way, so fork waits. */
static pthread_rwlock_t loading = PTHREAD_RWLOCK_INITIALIZER;
static void before_fork(void) { pthread_rwlock_wrlock(&loading); }
static void in_parent(void) { pthread_rwlock_unlock(&loading); }
static void in_child(void) { pthread_rwlock_init(&loading, NULL); }
WFI_REGISTERS_FIRST static void watch_forks(void) { pthread_atfork(before_fork, in_parent, in_child); }

/* A library that was linked with -ffast-math turns flushing of denormals on in the thread that loads it. */
static void *open_library(const char *path) {
  fenv_t environment;
  fegetenv(&environment);
  pthread_rwlock_rdlock(&loading);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  pthread_rwlock_unlock(&loading);
  fesetenv(&environment);
  return library;
}

enum { UNIQUE_PATH_BYTES = WFI_MEMORY_PATH_BYTES + 2 * 64 };

/* Given a path that it has seen, dlopen returns the earlier library, and descriptors are reused. So the path
 * spells the file's inode number, with "./" for each one and "/" for each zero. */
static void spell_uniquely(const char *path, ino_t inode, char unique[UNIQUE_PATH_BYTES]) {
  const char *number = strrchr(path, '/') + 1;
  char *end = mempcpy(unique, path, (size_t)(number - path));
  for (; inode != 0; inode /= 2)
    end = stpcpy(end, inode % 2 ? "./" : "/");
  stpcpy(end, number);
}

static wf_status load_from(const struct wfi_memory_file *file, const void *image, size_t bytes,
                           const char *name, void **entry) {
  struct stat facts;
  if (!wfi_write_all(file->descriptor, image, bytes) || fstat(file->descriptor, &facts) != 0)
    return wfi_fail(WF_ERROR_COMPILE, "cannot load the kernel: %s", strerror(errno));
  char path[UNIQUE_PATH_BYTES];
  spell_uniquely(file->path, facts.st_ino, path);
  void *library = open_library(path);
  *entry = library ? dlsym(library, name) : NULL;
  return *entry ? WF_OK : wfi_fail(WF_ERROR_COMPILE, "cannot load the kernel: %s", dlerror());
}

static bool mentions(const void *image, size_t bytes, const char *name) {
  return memmem(image, bytes, name, strlen(name) + 1);
}

wf_status wfi_function_load(const struct wfi_device *device, const void *image, size_t bytes,
                            const char *name, struct wfi_function *function) {
  (void)device;
  *function = (struct wfi_function){.handle = (void *)image};
  if (bytes == 0)
    return WF_OK;
  const char *sanitizer = wfi_lacking_sanitizer(image, bytes);
  if (sanitizer)
    return wfi_fail(WF_ERROR_COMPILE,
                    "the kernel was compiled with -fsanitize=%s, and the program was "
                    "not; link the program with that flag too",
                    sanitizer);
  struct wfi_memory_file file;
  if (wfi_open_memory_file(&file) != WF_OK)
    return wfi_blame("cannot load the kernel", WF_ERROR_COMPILE);
  const wf_status status = load_from(&file, image, bytes, name, &function->handle);
  /* Debuggers and sanitizers read its lines through the path, for as long as it is loaded. */
  if (status != WF_OK || !getenv("WAVEFOLD_FLAGS") || !mentions(image, bytes, ".debug_line"))
    close(file.descriptor);
  return status;
}
