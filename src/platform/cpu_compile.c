/* Kernels for the CPU are shared libraries that the host's C++ compiler makes. */
#include "base/error.h"
#include "platform.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_IMAGE_BYTES = 256 << 20, MAX_LOG_BYTES = 64 << 10, MAX_WORDS = 64 + WFI_MAX_USER_FLAGS };

/* The GPUs' compilers have no system headers and no arrays of variable length, so neither has this one. With
 * no folder at all to search, GCC fails at __has_include, so it gets one that holds no header. */
const char *const wfi_compiler_flags[] = {WFI_CPU_KERNEL_FLAGS "-fPIC",
                                          "-shared",
                                          "-fvisibility=hidden",
                                          "-nostdinc",
                                          "-idirafter/proc/self/fdinfo",
                                          "-DWF_NO_SYSTEM_HEADERS_",
                                          "-Werror=vla",
                                          NULL};

const char *const wfi_include_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", NULL};
const char *const wfi_compiler_variables[] = {"GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", NULL};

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

struct outcome {
  bool succeeded;
  char *log; /* the start of what it printed, from malloc */
};

/* With no shell. The log goes to a file and not to a pipe, which a process that was forked meanwhile would
 * keep open. */
static wf_status run_into(int output, const char *const *words, struct outcome *outcome) {
  pid_t child = 0;
  const int refused = spawn(words, output, &child);
  if (refused)
    return wfi_fail(WF_ERROR_COMPILE,
                    "cannot start the compiler %s: %s; set WAVEFOLD_CXX to a C++17 compiler", words[0],
                    strerror(refused));
  int result = 0; /* stays so in a program that ignores SIGCHLD; then a missing output tells */
  while (waitpid(child, &result, 0) < 0 && errno == EINTR) {
  }
  *outcome = (struct outcome){result == 0, calloc(MAX_LOG_BYTES + 1, 1)};
  if (!outcome->log)
    return wfi_out_of_memory();
  if (pread(output, outcome->log, MAX_LOG_BYTES, 0) >= 0)
    return WF_OK;
  return wfi_fail(WF_ERROR_COMPILE, "cannot read the compiler's log: %s", strerror(errno));
}

/* Runs the compiler with these words and, unless `flags` is NULL, our flags and those. The caller frees the
 * log in any case. */
static wf_status run(const char *const *first, const char *const *flags, struct outcome *outcome) {
  *outcome = (struct outcome){0};
  const char *words[MAX_WORDS] = {compiler()};
  size_t count = 1;
  const char *const *lists[] = {first, flags ? wfi_compiler_flags : NULL, flags};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; ++i)
    for (const char *const *word = lists[i]; word && *word; ++word)
      words[count++] = *word;
  const int output = memfd_create("log", MFD_CLOEXEC);
  if (output < 0)
    return wfi_fail(WF_ERROR_COMPILE, "cannot start the compiler: %s", strerror(errno));
  const wf_status status = run_into(output, words, outcome);
  close(output);
  return status;
}

void wfi_compiler_name(char name[WFI_COMPILER_TEXT_BYTES]) {
  struct outcome version;
  const bool answers = run((const char *[]){"--version", NULL}, NULL, &version) == WF_OK && version.succeeded;
  snprintf(name, WFI_COMPILER_TEXT_BYTES, "%s", answers ? version.log : "none");
  name[strcspn(name, "\n")] = '\0';
  free(version.log);
}

static uint64_t digest_if_runnable(const char *path) {
  const uint64_t digest = access(path, X_OK) != 0 && errno == EACCES ? WFI_NO_FILE : wfi_file_digest(path);
  return digest == WFI_FOLDER ? WFI_NO_FILE : digest;
}

/* Of the file that posix_spawnp would start. */
static uint64_t program_digest(void) {
  if (strchr(compiler(), '/'))
    return digest_if_runnable(compiler());
  const char *folder = getenv("PATH");
  if (!folder)
    folder = "/bin:/usr/bin";
  for (const char *end; folder; folder = *end ? end + 1 : NULL) {
    end = strchrnul(folder, ':');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s%s", (int)(end - folder), folder, end > folder ? "/" : "", compiler());
    const uint64_t digest = digest_if_runnable(path);
    if (digest != WFI_NO_FILE)
      return digest;
  }
  return WFI_NO_FILE;
}

/* -### prints the commands that would run, so it shows what any wrapper adds, and what -march=native means
 * here. Clang stops at --version, and is asked again. */
wf_status wfi_compiler_identify(const char *const *flags, struct wfi_compiler *identity) {
  *identity = (struct wfi_compiler){.name = XXH3_64bits(compiler(), strlen(compiler())),
                                    .default_name = XXH3_64bits(WFI_CPU_COMPILER, strlen(WFI_CPU_COMPILER)),
                                    .program = program_digest()};
  if (identity->program == WFI_NO_FILE)
    return WF_OK;
  struct outcome answer;
  wf_status status =
      run((const char *[]){"--version", "-###", "-E", "-xc++", "/dev/null", NULL}, flags, &answer);
  identity->answers = answer.succeeded;
  if (status == WF_OK && strstr(answer.log, "clang version")) {
    identity->answer = XXH3_64bits(answer.log, strlen(answer.log));
    free(answer.log);
    status = run((const char *[]){"-###", "-E", "-xc++", "/dev/null", "-ffile-compilation-dir=.", NULL},
                 flags, &answer);
  }
  if (status == WF_OK)
    identity->answer = XXH3_64bits_withSeed(answer.log, strlen(answer.log), identity->answer);
  free(answer.log);
  return status;
}

/* A private folder for one kernel's files. */
struct workplace {
  char folder[PATH_MAX - 16], source[PATH_MAX], library[PATH_MAX], rule[PATH_MAX];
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
  snprintf(place->rule, sizeof place->rule, "%s/kernel.d", place->folder);
  return WF_OK;
}

static void close_workplace(const struct workplace *place) {
  unlink(place->source);
  unlink(place->library);
  unlink(place->rule);
  rmdir(place->folder);
}

/* -Wp,-v starts the log with the folders that are searched. Returns the log after them. */
static const char *past_folders(const char *log) {
  static const char last_line[] = "End of search list.\n";
  const char *end = strstr(log, last_line);
  return end ? end + strlen(last_line) : log;
}

/* Those that do not exist are listed first, and may yet come to. */
static wf_status list_folders(const char *log, char **folders) {
  static const char missing[] = "ignoring nonexistent directory \"";
  const char *end = past_folders(log);
  if (end == log)
    return WF_OK;
  char *next = *folders = calloc((size_t)(end - log), 1);
  if (!next)
    return wfi_out_of_memory();
  for (const char *line = log; line < end; line = strchr(line, '\n') + 1) {
    const bool is_missing = strncmp(line, missing, strlen(missing)) == 0;
    const char *name = line + (is_missing ? strlen(missing) : 1);
    if (is_missing || line[0] == ' ')
      next +=
          sprintf(next, "%s%.*s", next > *folders ? "\n" : "", (int)strcspn(name, "\n") - is_missing, name);
  }
  return WF_OK;
}

static wf_status collect(const struct workplace *place, struct outcome outcome, struct wfi_bytes *image,
                         struct wfi_compiler_reading *reading) {
  if (!outcome.succeeded)
    return wfi_fail(WF_ERROR_COMPILE, "%s failed:\n%.12000s", compiler(), past_folders(outcome.log));
  if (access(place->library, F_OK) != 0)
    return wfi_fail(WF_ERROR_COMPILE, "%s made no library:\n%.12000s", compiler(), past_folders(outcome.log));
  WFI_TRY(list_folders(outcome.log, &reading->folders));
  struct wfi_bytes rule = {0};
  if (access(place->rule, F_OK) == 0 || errno != ENOENT) /* a wrapper may have dropped -MD */
    WFI_TRY(wfi_read_file(place->rule, MAX_IMAGE_BYTES, &rule));
  reading->rule = rule.data;
  return wfi_read_file(place->library, MAX_IMAGE_BYTES, image);
}

static wf_status compile_in(const struct workplace *place, const char *source, const char *const *flags,
                            struct wfi_bytes *image, struct wfi_compiler_reading *reading) {
  WFI_TRY(wfi_replace_file(place->source, source, strlen(source), false));
  const char *all[WFI_MAX_USER_FLAGS + 3] = {"-ffp-contract=fast"};
  for (size_t i = 0; flags[i]; ++i)
    all[i + 1] = flags[i];
  struct outcome outcome;
  wf_status status =
      run((const char *[]){place->source, "-o", place->library, "-MF", place->rule, "-MD", "-Wp,-v", NULL},
          wfi_allows_fma(source) ? all : flags, &outcome);
  if (status == WF_OK)
    status = collect(place, outcome, image, reading);
  free(outcome.log);
  return status;
}

wf_status wfi_compile(const char *target, const char *source, const char *const *flags,
                      struct wfi_bytes *image, struct wfi_compiler_reading *reading) {
  if (strcmp(target, "cpu") != 0)
    return wfi_fail(WF_ERROR_UNSUPPORTED, "this build compiles for cpu, not for %.64s", target);
  struct workplace place;
  WFI_TRY(open_workplace(&place));
  const wf_status status = compile_in(&place, source, flags, image, reading);
  close_workplace(&place);
  return status == WF_ERROR_IO ? WF_ERROR_COMPILE : status;
}
