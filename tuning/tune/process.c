#include "tune/process.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A fresh program, since a GPU's runtime does not survive a fork. It gets a process group of its own, so
 * that Ctrl-C is not taken for a candidate's crash, and so that its compiler can be ended with it. */
static void start(struct process *process) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    die("cannot start a worker: %s", strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int refused = posix_spawn(&process->id, "/proc/self/exe", &actions, &attributes,
                                  (char *const[]){"wavefold", "tune_worker", NULL}, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (refused)
    die("cannot start a worker: %s", strerror(refused));
  process->socket = ends[0];
}

static int end(struct process *process) {
  int status = 0;
  kill(-process->id, SIGKILL);
  while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
  }
  close(process->socket);
  *process = (struct process){.id = 0};
  return status;
}

void process_stop(struct process *process) {
  if (process->id)
    end(process);
}

void process_ask(struct process *process, const struct request *request, double patience) {
  if (!process->id)
    start(process);
  (void)send(process->socket, request, sizeof *request, MSG_NOSIGNAL); /* a death shows in the reply */
  process->busy = true;
  process->asked_at = now();
  process->patience = patience;
}

static struct reply receive(struct process *process) {
  struct reply reply;
  process->busy = false;
  if (recv(process->socket, &reply, sizeof reply, 0) != sizeof reply) {
    const int status = end(process);
    return (struct reply){CRASHES,
                          .message = WIFSIGNALED(status) ? text_of("%s", strsignal(WTERMSIG(status)))
                                                         : text_of("exit status %d", WEXITSTATUS(status)),
                          .lacks_memory =
                              WIFSIGNALED(status) &&
                              WTERMSIG(status) == SIGKILL}; /* the kernel's answer to a shortage */
  }
  /* A device fault is for good, and a wrong kernel may have written anywhere. */
  if (reply.outcome == CRASHES || reply.outcome == IS_WRONG)
    end(process);
  return reply;
}

size_t process_await(struct process *processes, size_t count, struct reply *reply) {
  for (;;) {
    struct pollfd sockets[MAX_PROCESSES];
    size_t first_due = count;
    double due = INFINITY;
    for (size_t i = 0; i < count; ++i) {
      const struct process *process = &processes[i];
      sockets[i] = (struct pollfd){.fd = process->busy ? process->socket : -1, .events = POLLIN};
      if (process->busy && process->asked_at + process->patience < due) {
        due = process->asked_at + process->patience;
        first_due = i;
      }
    }
    if (first_due == count)
      return count;
    const int ready = poll(sockets, count, (int)fmin(fmax(ceil((due - now()) * 1e3), 0), INT_MAX));
    if (ready < 0 && errno != EINTR)
      die("cannot wait for a worker: %s", strerror(errno));
    for (size_t i = 0; ready > 0 && i < count; ++i)
      if (sockets[i].revents) {
        *reply = receive(&processes[i]);
        return i;
      }
    if (ready == 0) {
      *reply = (struct reply){HANGS, .message = text_of("no answer in %g s", processes[first_due].patience)};
      end(&processes[first_due]);
      return first_due;
    }
  }
}
