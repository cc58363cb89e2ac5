/* Users' text in tokens, so that comments, literals and spliced lines count as they do for the compiler. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* A name, a number, a literal, or one other character. To start on a text, set `end` to it. */
struct wfi_token {
  const char *start, *end;
  bool in_directive, starts_directive;
};

/* False at the end of the text, where the token is empty. */
bool wfi_next_token(struct wfi_token *token);
bool wfi_token_is(struct wfi_token token, const char *word);
/* Its first characters, as a string in `buffer`. */
const char *wfi_token_text(struct wfi_token token, char *buffer, size_t bytes);
/* Whether the text has `struct name {`, or a typedef's `} name;`. */
bool wfi_defines(const char *text, const char *name);
bool wfi_is_name_part(char c);
