#include "declarations.h"

#include <string.h>

#define SPACE " \t\r\n"

/* Past one character, or a whole comment, literal or preprocessor line. */
static const char *step(const char *at) {
  if (at[0] == '/' && at[1] == '*') {
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
  }
  const bool is_literal = *at == '"' || *at == '\'';
  if (!is_literal && *at != '#' && strncmp(at, "//", 2) != 0)
    return at + 1;
  const char closer = (char)(is_literal ? *at : '\n');
  for (++at; *at && *at != closer && *at != '\n'; ++at)
    if (*at == '\\' && at[1])
      at += at[1] == '\r' && at[2] ? 2 : 1;
  return *at ? at + 1 : at;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static bool follows(const char *text, const char *at, const char *word) {
  while (at > text && strchr(SPACE, at[-1]))
    --at;
  return (size_t)(at - text) >= strlen(word) && starts_with(at - strlen(word), word);
}

struct wfi_span wfi_next_declaration(const char *text) {
  while (*text && strchr(SPACE "#/", *text))
    text = step(text);
  /* A function or namespace ends at its brace, and all else at a semicolon. */
  bool ends_at_brace = false;
  const char *at = text;
  for (int depth = 0; *at; at = step(at)) {
    if (*at == '{' && depth == 0)
      ends_at_brace =
          starts_with(text, "namespace") ||
          (!starts_with(text, "typedef") && (follows(text, at, ")") || follows(text, at, "noexcept")));
    depth += (*at == '{') - (*at == '}');
    if (depth == 0 && (*at == ';' || (*at == '}' && ends_at_brace)))
      return (struct wfi_span){text, (size_t)(at + 1 - text)};
  }
  return (struct wfi_span){text, (size_t)(at - text)};
}

bool wfi_defines(const char *text, const char *name) {
  for (const char *at = strstr(text, name) ? text : ""; *at; at = step(at)) {
    if (!starts_with(at, name))
      continue;
    const char next = at[strlen(name) + strspn(at + strlen(name), SPACE)];
    if (next == '{' ? follows(text, at, "struct") : next == ';' && follows(text, at, "}"))
      return true;
  }
  return false;
}
