#include "cli/program.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

char **take_program(int *argc, char **argv) {
  for (int i = 1; i < *argc; ++i) {
    if (strcmp(argv[i], "--") != 0)
      continue;
    if (i + 1 == *argc)
      die_of_usage("a program must follow `--`; see `wavefold %s --help`", argv[0]);
    *argc = i;
    return argv + i + 1;
  }
  return NULL;
}

static bool is_listed(const char *entry, const struct variable *variables) {
  for (; variables->name; ++variables)
    if (strncmp(entry, variables->name, strlen(variables->name)) == 0 &&
        entry[strlen(variables->name)] == '=')
      return true;
  return false;
}

/* A copy, so that this command's own calls of the library do not see the variables. */
static char **environment_with(const struct variable *variables) {
  size_t count = 1;
  for (char **entry = environ; *entry; ++entry)
    ++count;
  for (const struct variable *variable = variables; variable->name; ++variable)
    ++count;
  char **entries = allocate(count, sizeof *entries);
  char **next = entries;
  for (char **entry = environ; *entry; ++entry)
    if (!is_listed(*entry, variables))
      append_text(next++, *entry);
  for (const struct variable *variable = variables; variable->name; ++variable) {
    if (!variable->value)
      continue;
    append_text(next, variable->name);
    append_text(next, "=");
    append_text(next++, variable->value);
  }
  return entries;
}

/* Returns an errno. */
static int start(char *const *words, const struct variable *variables, const sigset_t *mask, pid_t *child) {
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, mask);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  char **environment = environment_with(variables);
  const int refused = posix_spawnp(child, words[0], NULL, &attributes, words, environment);
  for (char **entry = environment; *entry; ++entry)
    free(*entry);
  free(environment);
  posix_spawnattr_destroy(&attributes);
  return refused;
}

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
static volatile pid_t running;

/* A terminal sends its keys to the whole process group, and the program must not get them twice. */
static void pass_on(int number, siginfo_t *origin, void *context) {
  (void)context;
  const int cause = errno;
  if (running > 0 && (origin->si_code != SI_KERNEL || number == SIGHUP))
    kill(running, number);
  errno = cause;
}

static int wait_passing_signals(pid_t child, const sigset_t *mask) {
  struct sigaction before[COUNT(passed_signals)];
  running = child;
  for (size_t i = 0; i < COUNT(passed_signals); ++i)
    sigaction(passed_signals[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO},
              &before[i]);
  pthread_sigmask(SIG_SETMASK, mask, NULL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      die("cannot wait for the program: %s", strerror(errno));
  running = 0;
  for (size_t i = 0; i < COUNT(passed_signals); ++i)
    sigaction(passed_signals[i], &before[i], NULL);
  return status;
}

int run_program(char *const *words, const struct variable *variables) {
  fflush(NULL);
  signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, the status would be lost */
  sigset_t held;
  sigset_t mask;
  sigemptyset(&held);
  for (size_t i = 0; i < COUNT(passed_signals); ++i)
    sigaddset(&held, passed_signals[i]);
  pthread_sigmask(SIG_BLOCK, &held, &mask); /* until there is a program to pass them to */
  pid_t child = 0;
  const int refused = start(words, variables, &mask, &child);
  if (!refused)
    return wait_passing_signals(child, &mask);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  fprintf(stderr, "wavefold: cannot start %s: %s\n", words[0], strerror(refused));
  return W_EXITCODE(refused == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, 0);
}

void end_like_program(int status) {
  if (WIFEXITED(status))
    exit(WEXITSTATUS(status));
  fflush(NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* our core file would replace the program's */
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  exit(EXIT_BY_SIGNAL + WTERMSIG(status));
}
