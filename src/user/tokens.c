#include "tokens.h"

#include <string.h>

static const char *past_splices(const char *at) {
  while (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n')
    at = strchr(at, '\n') + 1;
  return at;
}

static const char *next(const char *at) { return *at ? past_splices(at + 1) : at; }

bool wfi_is_name_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static const char *past_blanks(const char *at, bool *in_directive) {
  for (;;) {
    if (*at == '/' && *next(at) == '/') {
      while (*at && *at != '\n')
        at = next(at);
    } else if (*at == '/' && *next(at) == '*') {
      for (at = next(next(at)); *at && (*at != '*' || *next(at) != '/');)
        at = next(at);
      at = next(at);
    } else if (!*at || !strchr(" \t\r\n\f\v", *at)) {
      return at;
    }
    *in_directive &= *at != '\n';
    at = next(at);
  }
}

/* One that is not closed ends with its line, as an apostrophe under `#if 0` does. */
static const char *past_literal(const char *quote) {
  const char *at = next(quote);
  while (*at && *at != *quote && *at != '\n')
    at = next(*at == '\\' ? next(at) : at);
  return *at == *quote ? next(at) : at;
}

static const char *past_raw_string(const char *quote) {
  const size_t delimiter = strcspn(quote + 1, "(");
  for (const char *at = quote; (at = strchr(at + 1, ')'));)
    if (strncmp(at + 1, quote + 1, delimiter) == 0 && at[1 + delimiter] == '"')
      return next(at + 1 + delimiter);
  return strchr(quote, '\0');
}

static const char *past_word(const char *start) {
  const bool is_number = *start >= '0' && *start <= '9';
  const char *at = start;
  while (wfi_is_name_part(*at) || (is_number && (*at == '.' || *at == '\'')))
    at = next(at);
  const bool is_raw = *at == '"' && at[-1] == 'R' && start + strspn(start, "uUL8") == at - 1;
  return is_raw ? past_raw_string(at) : at;
}

bool wfi_next_token(struct wfi_token *token) {
  const char *at = token->start = past_blanks(past_splices(token->end), &token->in_directive);
  token->starts_directive = *at == '#' && !token->in_directive;
  token->in_directive |= *at == '#';
  token->end = *at == '"' || *at == '\'' ? past_literal(at)
               : wfi_is_name_part(*at)   ? past_word(at)
                                         : next(at);
  return *at != '\0';
}

bool wfi_token_is(struct wfi_token token, const char *word) {
  for (; token.start < token.end && *token.start == *word; ++word)
    token.start = next(token.start);
  return token.start == token.end && !*word;
}

const char *wfi_token_text(struct wfi_token token, char *buffer, size_t bytes) {
  size_t length = 0;
  for (; token.start < token.end && length + 1 < bytes; token.start = next(token.start))
    buffer[length++] = *token.start;
  buffer[length] = '\0';
  return buffer;
}

bool wfi_defines(const char *text, const char *name) {
  struct wfi_token before = {.start = text, .end = text};
  for (struct wfi_token token = before; wfi_next_token(&token); before = token) {
    struct wfi_token after = token;
    if (wfi_token_is(token, name) && wfi_next_token(&after) &&
        (*after.start == '{' ? wfi_token_is(before, "struct") : *after.start == ';' && *before.start == '}'))
      return true;
  }
  return false;
}
