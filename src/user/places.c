#include "places.h"

#include <stdlib.h>
#include <string.h>

bool wfi_next_directive(struct wfi_directive *directive) {
  struct wfi_token token = {.end = directive->end};
  while (wfi_next_token(&token) && !token.starts_directive) {
  }
  const struct wfi_token none = {.start = token.end, .end = token.end};
  *directive = (struct wfi_directive){token.start, token.end, none, none};
  for (int i = 0; wfi_next_token(&token) && token.in_directive && !token.starts_directive; ++i) {
    if (i < 2)
      *(i == 0 ? &directive->name : &directive->argument) = token;
    directive->end = token.end;
  }
  return *directive->start != '\0';
}

int wfi_nesting_of(const struct wfi_directive *directive) {
  const struct wfi_token name = directive->name;
  return (wfi_token_is(name, "if") || wfi_token_is(name, "ifdef") || wfi_token_is(name, "ifndef")) -
         wfi_token_is(name, "endif");
}

void wfi_print_place(FILE *source, struct wfi_place place) {
  fprintf(source, "\n#line %ld \"%.*s\"\n", place.line, (int)place.file.length, place.file.start);
}

struct wfi_cursor wfi_cursor_on(const char *text, const char *name) {
  struct wfi_cursor cursor = {text, {{name, strlen(name)}, 1}, {.end = text}};
  wfi_next_directive(&cursor.next);
  return cursor;
}

static void count_lines(struct wfi_cursor *cursor, const char *to) {
  for (; cursor->at < to; ++cursor->at)
    cursor->place.line += *cursor->at == '\n';
}

/* The number is that of the line after the directive's own. */
static void follow(const struct wfi_directive *directive, struct wfi_place *place) {
  const long line = wfi_token_is(directive->name, "line") ? strtol(directive->argument.start, NULL, 10) : 0;
  if (line < 1 || line > INT32_MAX)
    return;
  place->line = line - 1;
  struct wfi_token file = directive->argument;
  if (wfi_next_token(&file) && file.end <= directive->end && *file.start == '"' && file.end - file.start > 1)
    place->file = (struct wfi_span){file.start + 1, (size_t)(file.end - file.start - 2)};
}

void wfi_move_cursor(struct wfi_cursor *cursor, const char *to) {
  for (; *cursor->next.start && cursor->next.end <= to; wfi_next_directive(&cursor->next)) {
    count_lines(cursor, cursor->next.end);
    follow(&cursor->next, &cursor->place);
  }
  count_lines(cursor, to);
}

void wfi_print_up_to(FILE *source, struct wfi_cursor *cursor, const char *to) {
  fwrite(cursor->at, 1, (size_t)(to - cursor->at), source);
  wfi_move_cursor(cursor, to);
}

bool wfi_origin_of(const char *text, const char *name, struct wfi_place *place) {
  struct wfi_token token = {.end = text};
  while (wfi_next_token(&token) && token.in_directive) {
  }
  struct wfi_cursor cursor = wfi_cursor_on(text, name);
  wfi_move_cursor(&cursor, token.start);
  *place = cursor.place;
  return place->file.start != name;
}
