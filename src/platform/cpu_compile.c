/* Kernels for the CPU are shared libraries that the host's C++ compiler makes. */
#include "base/error.h"
#include "platform.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_IMAGE_BYTES = 256 << 20, LOG_BYTES = 12000, MAX_WORDS = 64 + WFI_MAX_USER_FLAGS };

const char *const wfi_compiler_flags[] = {WFI_CPU_KERNEL_FLAGS "-fPIC", "-shared", "-fvisibility=hidden",
                                          NULL};

static const char *compiler(void) {
  const char *chosen = getenv("WAVEFOLD_CXX");
  return chosen && chosen[0] ? chosen : WFI_CPU_COMPILER;
}

/* Returns an errno. A program that started without its redirections would print to the user's terminal. */
static int spawn(const char *const *words, int output, pid_t *child) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error)
    return error;
  error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!error)
    error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (!error)
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/* Starts a program, with no shell, and keeps the start of what it prints. */
static wf_status run(const char *const *words, char *output, size_t capacity) {
  output[0] = '\0';
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return wfi_fail(WF_ERROR_COMPILE, "cannot start the compiler: %s", strerror(errno));
  pid_t child = 0;
  const int refused = spawn(words, ends[1], &child);
  close(ends[1]);

  char piece[4096];
  for (ssize_t got = 0; (got = read(ends[0], piece, sizeof piece)) != 0 && (got > 0 || errno == EINTR);)
    snprintf(output + strlen(output), capacity - strlen(output), "%.*s", got > 0 ? (int)got : 0, piece);
  close(ends[0]);
  if (refused)
    return wfi_fail(WF_ERROR_COMPILE,
                    "cannot start the compiler %s: %s; set WAVEFOLD_CXX to a C++17 compiler", words[0],
                    strerror(refused));
  int result = 0; /* stays so in a program that ignores SIGCHLD; then a missing output tells */
  while (waitpid(child, &result, 0) < 0 && errno == EINTR) {
  }
  return result == 0 ? WF_OK : wfi_fail(WF_ERROR_COMPILE, "%s failed:\n%s", words[0], output);
}

void wfi_compiler_name(char name[WFI_COMPILER_TEXT_BYTES]) {
  if (run((const char *[]){compiler(), "--version", NULL}, name, WFI_COMPILER_TEXT_BYTES) != WF_OK)
    snprintf(name, WFI_COMPILER_TEXT_BYTES, "none");
  name[strcspn(name, "\n")] = '\0';
}

/* A private folder for one kernel's two files. */
struct workplace {
  char folder[PATH_MAX - 16], source[PATH_MAX], library[PATH_MAX];
};

static wf_status open_workplace(struct workplace *place) {
  const char *chosen = getenv("TMPDIR");
  const char *parent = chosen && chosen[0] ? chosen : "/tmp";
  snprintf(place->folder, sizeof place->folder, "%s/wavefold-XXXXXX", parent);
  if (!mkdtemp(place->folder))
    return wfi_fail(WF_ERROR_COMPILE, "cannot make a folder in %s: %s; set TMPDIR to one that can be written",
                    parent, strerror(errno));
  snprintf(place->source, sizeof place->source, "%s/kernel.cpp", place->folder);
  snprintf(place->library, sizeof place->library, "%s/kernel.so", place->folder);
  return WF_OK;
}

static void close_workplace(const struct workplace *place) {
  unlink(place->source);
  unlink(place->library);
  rmdir(place->folder);
}

static wf_status compile_in(const struct workplace *place, const char *source, const char *const *flags,
                            struct wfi_bytes *image) {
  WFI_TRY(wfi_replace_file(place->source, source, strlen(source), false));
  const char *words[MAX_WORDS] = {compiler(), place->source, "-o", place->library};
  size_t count = 4;
  for (const char *const *flag = wfi_compiler_flags; *flag; ++flag)
    words[count++] = *flag;
  while (flags && *flags)
    words[count++] = *flags++;
  char log[LOG_BYTES];
  WFI_TRY(run(words, log, sizeof log));
  if (access(place->library, F_OK) != 0)
    return wfi_fail(WF_ERROR_COMPILE, "%s made no library:\n%s", words[0], log);
  return wfi_read_file(place->library, MAX_IMAGE_BYTES, image);
}

wf_status wfi_compile(const char *target, const char *source, const char *const *flags,
                      struct wfi_bytes *image) {
  if (strcmp(target, "cpu") != 0)
    return wfi_fail(WF_ERROR_UNSUPPORTED, "this build compiles for cpu, not for %.64s", target);
  struct workplace place;
  WFI_TRY(open_workplace(&place));
  const wf_status status = compile_in(&place, source, flags, image);
  close_workplace(&place);
  return status == WF_ERROR_IO ? WF_ERROR_COMPILE : status;
}

static wf_status load_from(const struct workplace *place, const void *image, size_t bytes, const char *name,
                           void **entry) {
  WFI_TRY(wfi_replace_file(place->library, image, bytes, false));
  void *library = dlopen(place->library, RTLD_NOW | RTLD_LOCAL);
  *entry = library ? dlsym(library, name) : NULL;
  return *entry ? WF_OK : wfi_fail(WF_ERROR_COMPILE, "cannot load the kernel: %s", dlerror());
}

wf_status wfi_function_load(const struct wfi_device *device, const void *image, size_t bytes,
                            const char *name, struct wfi_function *function) {
  (void)device;
  *function = (struct wfi_function){.handle = (void *)image};
  if (bytes == 0)
    return WF_OK;
  struct workplace place;
  WFI_TRY(open_workplace(&place));
  const wf_status status = load_from(&place, image, bytes, name, &function->handle);
  close_workplace(&place);
  return status == WF_ERROR_IO ? WF_ERROR_COMPILE : status;
}
