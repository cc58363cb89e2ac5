#include "jobs.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_JOBS = 32, EXIT_BY_SIGNAL = 128 };

static const int stop_signals[] = {SIGHUP, SIGINT, SIGTERM};
static volatile sig_atomic_t stopped_by;

static void note_stop(int number) { stopped_by = number; }

static void set_handlers(void (*handler)(int)) {
  for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; ++i)
    if (signal(stop_signals[i], handler) == SIG_IGN) /* as under nohup */
      signal(stop_signals[i], SIG_IGN);
}

void catch_stop_signals(void) { set_handlers(note_stop); }

static size_t jobs_at_once(void) {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_JOBS;
  return cores < MAX_JOBS ? (size_t)cores : MAX_JOBS;
}

static bool start(job_work work, void *list, size_t index) {
  const pid_t child = fork();
  if (child < 0)
    fprintf(stderr, "wavefold: cannot start a process to compile: %s\n", strerror(errno));
  if (child != 0)
    return child > 0;
  set_handlers(SIG_DFL);
  const wf_status status = work(list, index);
  if (status != WF_OK)
    fprintf(stderr, "wavefold: %s\n", wf_last_error());
  _exit(status == WF_OK ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool await_one(void) {
  int status = 0;
  while (wait(&status) < 0)
    if (errno != EINTR) {
      fprintf(stderr, "wavefold: cannot wait for the compiler: %s\n", strerror(errno));
      return false;
    }
  if (WIFSIGNALED(status) && !stopped_by)
    fprintf(stderr, "wavefold: the compiler ended by a signal: %s\n", strsignal(WTERMSIG(status)));
  return status == 0;
}

bool run_jobs(job_work work, void *list, size_t count) {
  fflush(NULL);
  signal(SIGCHLD, SIG_DFL);
  const size_t most = jobs_at_once();
  bool is_well = true;
  for (size_t started = 0, running = 0;;) {
    if (is_well && !stopped_by && started < count && running < most) {
      is_well = start(work, list, started++);
      running += is_well;
    } else if (running > 0) {
      is_well &= await_one();
      --running;
    } else {
      break;
    }
  }
  if (stopped_by)
    exit(EXIT_BY_SIGNAL + stopped_by);
  return is_well;
}
