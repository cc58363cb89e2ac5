/* Where headers are named: in source text, in a compiler's flags, and in the make rule of its -MD. */
#pragma once
#include "base/text.h"

struct wfi_include {
  struct wfi_span name; /* of no length where a macro gives it */
  bool is_quoted, is_test;
};

/* The next #include or __has_include in `text` from `*at` on, which moves past it. One in a comment counts.
 */
bool wfi_next_include(const char *text, const char **at, struct wfi_include *include);

/* What a flag names, or NULL. */
const char *wfi_folder_in_flag(const char *flag);
const char *wfi_header_in_flag(const char *flag);
bool wfi_flag_reads_other_files(const char *flag);

/* The rule's next word, with its escapes undone. It is cut out of the rule, in place. NULL at the end. */
char *wfi_next_rule_word(char **rule);
