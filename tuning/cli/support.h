/* What every subcommand needs: ways to stop, memory, a clock, and quantities as text. */
#ifndef WAVEFOLD_COMMAND_SUPPORT_H
#define WAVEFOLD_COMMAND_SUPPORT_H

#include <stdbool.h>
#include <wavefold/tuning.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define TRY(call) \
  do { \
    const wf_status tried = (call); \
    if (tried != WF_OK) \
      return tried; \
  } while (0)

enum { KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30 };
enum { EXIT_USAGE = 2 };
#define FIRST_PRIMITIVE ((wf_primitive)1)

_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die_of_usage(const char *format, ...) PRINTF_LIKE(1);
void require(wf_status status); /* dies with the library's message */

void *allocate(size_t count, size_t size);             /* zeroed; dies if there is none */
void *resize(void *memory, size_t count, size_t size); /* dies likewise */
void append_text(char **text, const char *more);       /* `*text` starts as NULL, and the caller frees it */
double now(void);                                      /* seconds on a clock that never steps */

/* Short text by value, so that it can stand in a printf's arguments. */
struct text {
  char chars[256];
};

struct text text_of(const char *format, ...) PRINTF_LIKE(1);
struct text count_text(uint64_t count); /* "2^20", "1000003" */
struct text seconds_text(double seconds);
struct text config_text(const wf_config *config);  /* as --config takes it */
struct text config_label(const wf_config *config); /* "256x16 vectorize depth 3" */

#endif
