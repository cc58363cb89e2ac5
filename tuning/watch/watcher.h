/* Runs the user's program, and hears of each call that it, or any process under it on this machine, makes. */
#ifndef WAVEFOLD_COMMAND_WATCHER_H
#define WAVEFOLD_COMMAND_WATCHER_H

#include "../../src/call/watch_messages.h"
#include "cli/support.h"

/* Both are called from one thread. Calls of several threads or processes may lie between a call's two. */
struct watcher {
  /* `trial` starts as zeros. The result goes to `ends`, as `mark`. May be NULL. */
  size_t (*begins)(void *context, const struct wfi_notice *notice, struct wfi_trial *trial);
  /* Not for a call that fails. */
  void (*ends)(void *context, const struct wfi_notice *notice, size_t mark, const struct wfi_result *result);
  void *context;
};

/* Returns the program's status, as run_program does. */
int watch_program(char *const *words, struct watcher watcher);

/* "wf_reduce sum f64: label" */
struct text call_name(const struct wfi_notice *notice);

#endif
