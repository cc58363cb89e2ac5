/* What a program's library and the command that watches it say to each other. A call is one connection to a
 * local socket, with three packets: its notice, the command's trial, and its result. This is private, so both
 * sides must be of one revision. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <wavefold/config.h>

enum { WFI_WATCH_REVISION = 1, WFI_MOST_AHEAD = 96, WFI_LABEL_BYTES = 64 };

struct wfi_notice {
  uint32_t revision;
  char arch[32];
  char function[48], items[48]; /* "wf_reduce", "sum f64" */
  char label[WFI_LABEL_BYTES];  /* what the user knows it by; may be empty */
  uint64_t code, n, size_class;
  uint64_t bytes;  /* of its arrays, read or written; 0 if unknown */
  bool moves_more; /* than that, by an amount that only the device knows */
  bool is_captured, only_prepares;
  /* The rest is zero unless it may take a trial. */
  wf_primitive primitive;
  wf_type entry_type;
  uint32_t item_bytes;
  bool allows_vendor;
  wf_config config; /* that it takes otherwise */
};

struct wfi_trial {
  bool has_config;
  wf_config config;
  size_t ahead_count;
  wf_config ahead[WFI_MOST_AHEAD]; /* to be tried soon, so their kernels are best compiled side by side */
};

/* A call that fails sends none. */
struct wfi_result {
  double seconds; /* on the device; 0 if it did not run now */
  double compiling_seconds;
  bool refused_trial; /* and so ran under its own config */
  bool does_not_fit;  /* was the reason, so no later run need try it */
};

/* `name` is the value of WAVEFOLD_WATCHER. The socket is abstract, so it leaves no file behind. */
static inline socklen_t wfi_watcher_address(const char *name, struct sockaddr_un *address) {
  address->sun_family = AF_UNIX;
  const int length = snprintf(address->sun_path, sizeof address->sun_path, "%cwavefold-%.64s", '\0', name);
  return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + (size_t)length);
}
