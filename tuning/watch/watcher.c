#include "watch/watcher.h"

#include "cli/program.h"
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <unistd.h>

/* Further calls wait in the listener's backlog. That keeps within the usual limit of 1024 descriptors. */
enum { MOST_CALLS = 512 };
enum { LISTENER, STOP, FIRST_CALL };

struct open_call {
  bool has_begun;
  struct wfi_notice notice;
  size_t mark;
};

struct server {
  struct watcher watcher;
  struct pollfd sockets[FIRST_CALL + MOST_CALLS];
  struct open_call calls[FIRST_CALL + MOST_CALLS];
  size_t count;
  bool met_other_revision;
};

/* An abstract socket has no permissions, so other users are turned away here. */
static void take_call(struct server *server) {
  const int link = accept4(server->sockets[LISTENER].fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
  struct ucred peer;
  if (link < 0)
    return;
  if (getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 ||
      peer.uid != geteuid()) {
    close(link);
    return;
  }
  server->calls[server->count].has_begun = false;
  server->sockets[server->count++] = (struct pollfd){link, .events = POLLIN};
}

static void make_printable(char *text, size_t capacity) {
  text[capacity - 1] = '\0';
  for (; *text; ++text)
    if ((unsigned char)*text < ' ' || *text == '\x7f')
      *text = ' ';
}

/* False if the call is over. */
static bool begin_call(struct server *server, int link, struct open_call *call) {
  struct wfi_notice *notice = &call->notice;
  const ssize_t bytes = recv(link, notice, sizeof *notice, MSG_TRUNC);
  if (bytes != sizeof *notice || notice->revision != WFI_WATCH_REVISION) {
    server->met_other_revision |= bytes > 0;
    return false;
  }
  make_printable(notice->arch, sizeof notice->arch);
  make_printable(notice->function, sizeof notice->function);
  make_printable(notice->items, sizeof notice->items);
  make_printable(notice->label, sizeof notice->label);
  struct wfi_trial trial;
  memset(&trial, 0, sizeof trial);
  call->has_begun = true;
  call->mark = server->watcher.begins ? server->watcher.begins(server->watcher.context, notice, &trial) : 0;
  return send(link, &trial, sizeof trial, MSG_NOSIGNAL) == sizeof trial;
}

static void hear(struct server *server, size_t index) {
  struct open_call *call = &server->calls[index];
  const int link = server->sockets[index].fd;
  struct wfi_result result;
  if (!call->has_begun) {
    if (begin_call(server, link, call))
      return;
  } else if (recv(link, &result, sizeof result, 0) == sizeof result) {
    server->watcher.ends(server->watcher.context, &call->notice, call->mark, &result);
  }
  close(link);
  *call = server->calls[--server->count];
  server->sockets[index] = server->sockets[server->count];
}

/* A call's result is sent before the next one connects, so it is heard first, and so is the program's last.
 */
static void *serve(void *context) {
  struct server *server = context;
  do {
    server->sockets[LISTENER].events = server->count < COUNT(server->sockets) ? POLLIN : 0;
    if (poll(server->sockets, server->count, -1) < 0 && errno != EINTR)
      die("cannot wait for the program's calls: %s", strerror(errno));
    if (server->sockets[LISTENER].revents || server->sockets[STOP].revents) /* it may have come meanwhile */
      (void)poll(server->sockets + FIRST_CALL, server->count - FIRST_CALL, 0);
    for (size_t i = server->count; i-- > FIRST_CALL;)
      if (server->sockets[i].revents)
        hear(server, i);
    if (server->sockets[LISTENER].revents)
      take_call(server);
  } while (!server->sockets[STOP].revents);
  return NULL;
}

/* The name is random so that a rank on another machine finds no one under it. */
static int listen_as(struct text *name) {
  uint64_t number = 0;
  struct sockaddr_un address;
  const bool has_number = getrandom(&number, sizeof number, 0) == sizeof number;
  *name = text_of("%016" PRIx64, number);
  const socklen_t length = wfi_watcher_address(name->chars, &address);
  const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (!has_number || listener < 0 || bind(listener, (struct sockaddr *)&address, length) != 0 ||
      listen(listener, SOMAXCONN) != 0)
    die("cannot listen for the program's calls: %s", strerror(errno));
  return listener;
}

/* Signals are for the thread that passes them to the program. */
static pthread_t start_serving(struct server *server) {
  sigset_t all;
  sigset_t before;
  pthread_t thread = 0;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int refused = server->sockets[STOP].fd < 0 ? errno : pthread_create(&thread, NULL, serve, server);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (refused)
    die("cannot listen for the program's calls: %s", strerror(refused));
  return thread;
}

int watch_program(char *const *words, struct watcher watcher) {
  struct server *server = allocate(1, sizeof *server);
  struct text name;
  server->watcher = watcher;
  server->sockets[LISTENER] = (struct pollfd){listen_as(&name), .events = POLLIN};
  const int stop = eventfd(0, EFD_CLOEXEC);
  server->sockets[STOP] = (struct pollfd){stop, .events = POLLIN};
  server->count = FIRST_CALL;
  const pthread_t thread = start_serving(server);
  const int status = run_program(words, (struct variable[]){{"WAVEFOLD_WATCHER", name.chars}, {NULL}});
  eventfd_write(stop, 1);
  pthread_join(thread, NULL);
  for (size_t i = 0; i < server->count; ++i)
    close(server->sockets[i].fd);
  if (server->met_other_revision)
    fputs("wavefold: some calls were left out, since they came from another release of the library\n",
          stderr);
  free(server);
  return status;
}

struct text call_name(const struct wfi_notice *notice) {
  return text_of("%s%s%s%s%s", notice->function, notice->items[0] ? " " : "", notice->items,
                 notice->label[0] ? ": " : "", notice->label);
}
