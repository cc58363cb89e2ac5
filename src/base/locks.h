/* Locks that a forked child can still take. It has only the thread that forked, so a lock that another held
 * would stay locked there for ever. */
#pragma once
#include <pthread.h>

/* For a constructor that registers handlers. Those that are registered first run last before a fork, so these
 * locks are taken after any wait for whole calls, which may need them. */
#define WFI_REGISTERS_FIRST __attribute__((constructor(101)))

/* Defines a static mutex that fork waits for. It suits short work that takes no other such lock. */
#define WFI_FORK_SAFE_MUTEX(name) \
  static pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER; \
  static void name##_before_fork(void) { pthread_mutex_lock(&(name)); } \
  static void name##_after_fork(void) { pthread_mutex_unlock(&(name)); } \
  WFI_REGISTERS_FIRST static void name##_watch_forks(void) { \
    pthread_atfork(name##_before_fork, name##_after_fork, name##_after_fork); \
  }
