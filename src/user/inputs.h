/* The files that a kernel is compiled from. The list also has the places where a header is absent, since one
 * that appeared there would be found first. Relative paths stay so, and follow the working directory. */
#pragma once
#include "platform/platform.h"

struct wfi_inputs {
  struct wfi_input *files;
  char **folders;
  size_t file_count, folder_count;
  struct timespec started;
  bool has_computed_name; /* as in #include MACRO, which only the compiler can follow */
  bool has_computed_test; /* as in __has_include(MACRO), where no compiler says what it looked for */
  bool is_incomplete;
};

/* Before compiling: every header that the text, the flags or those headers name, wherever it could be found.
 * No #if is evaluated, so these are more than the compiler reads. */
void wfi_inputs_predict(struct wfi_inputs *inputs, const char *source, const char *const *flags);
/* After compiling: adds what the compiler says that it read. Returns the list as it is stored, or no data if
 * it may lack a file, or if one has changed meanwhile. */
struct wfi_bytes wfi_inputs_finish(struct wfi_inputs *inputs, const struct wfi_compiler_reading *reading);
/* Walks the paths of those that exist, from an `*at` of 0. NULL at the end. */
const char *wfi_next_present_input(const struct wfi_inputs *inputs, size_t *at, uint64_t *digest);
void wfi_inputs_free(struct wfi_inputs *inputs);

/* A machine with no compiler lacks the compiler's own headers too, so there they do not count. */
bool wfi_inputs_unchanged(struct wfi_bytes list, bool has_compiler);

/* A hash of the headers that a text includes, as they are now. */
wf_status wfi_hash_headers(const char *text, uint64_t *hash);
