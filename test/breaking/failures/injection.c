/* The program's own malloc, so that allocations inside the C and C++ libraries and Jansson fail too. */
#include "injection.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#ifdef UNDER_ADDRESS_SANITIZER
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif
void *REAL(malloc)(size_t bytes);
void *REAL(calloc)(size_t count, size_t bytes);
void *REAL(realloc)(void *block, size_t bytes);
void *REAL(memalign)(size_t alignment, size_t bytes);
void REAL(free)(void *block);

enum { MOST_HELD = 1 << 14, LOADER_BYTES = 192 << 10, DEVICE_ALIGNMENT = 256 };

static _Thread_local bool watched, has_been_watched;
static unsigned operations, doomed;
static const char **failed;
static void *held[MOST_HELD];
static size_t held_count;

void fail_operation(unsigned number, const char **name) {
  doomed = number;
  failed = name;
}

size_t held_blocks(void) { return held_count; }

bool watch(bool on) {
  const bool before = watched;
  watched = on;
  has_been_watched = true;
  return before;
}

bool fails(const char *operation) {
  if (!watched || ++operations != doomed)
    return false;
  *failed = operation;
  return true;
}

static void *remember(void *block) {
  if (held_count == MOST_HELD)
    abort();
  if (block)
    held[held_count++] = block;
  return block;
}

static bool forget(const void *block) {
  for (size_t i = has_been_watched ? held_count : 0; i-- > 0;) {
    if (held[i] == block) {
      held[i] = held[--held_count];
      return true;
    }
  }
  return false;
}

/* Fresh memory is not zero, so that a missing clear shows. */
void *hold(size_t bytes) { return memset(remember(REAL(memalign)(DEVICE_ALIGNMENT, bytes)), 0xa5, bytes); }

/* glibc's loader ends the process if it cannot allocate a loaded kernel's thread-local variables, and
 * which threads need those varies from run to run. So its allocations are left alone. */
#define IS_WATCHED() (watched && (uintptr_t)__builtin_return_address(0) - getauxval(AT_BASE) >= LOADER_BYTES)

static bool runs_out(void) {
  if (!fails("an allocation"))
    return false;
  errno = ENOMEM;
  return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
void *malloc(size_t bytes) {
  if (!IS_WATCHED())
    return REAL(malloc)(bytes);
  return runs_out() ? NULL : remember(REAL(malloc)(bytes));
}

void *calloc(size_t count, size_t bytes) {
  if (!IS_WATCHED())
    return REAL(calloc)(count, bytes);
  return runs_out() ? NULL : remember(REAL(calloc)(count, bytes));
}

void *realloc(void *block, size_t bytes) {
  const bool is_watched = IS_WATCHED();
  if (is_watched && runs_out())
    return NULL;
  const bool counts = forget(block) || is_watched;
  void *moved = REAL(realloc)(block, bytes);
  return counts ? remember(moved) : moved;
}

void *aligned_alloc(size_t alignment, size_t bytes) {
  if (!IS_WATCHED())
    return REAL(memalign)(alignment, bytes);
  return runs_out() ? NULL : memset(remember(REAL(memalign)(alignment, bytes)), 0xa5, bytes);
}

int posix_memalign(void **block, size_t alignment, size_t bytes) {
  void *made = aligned_alloc(alignment, bytes);
  if (made)
    *block = made;
  return made ? 0 : ENOMEM;
}

void free(void *block) {
  forget(block);
  REAL(free)(block);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
