/* The directives of users' text, and the files and lines that its #line directives give it. */
#pragma once
#include "base/text.h"
#include "tokens.h"

struct wfi_directive {
  const char *start, *end;         /* its # and the end of its last token */
  struct wfi_token name, argument; /* the two tokens after the #; one that it lacks is empty */
};

/* To start on a text, set `end` to it. False past the last, where `start` is the end of the text. */
bool wfi_next_directive(struct wfi_directive *directive);
/* 1 for one that opens a conditional, -1 for #endif, and otherwise 0. */
int wfi_nesting_of(const struct wfi_directive *directive);

struct wfi_place {
  struct wfi_span file; /* as it stands between a #line's quotes */
  long line;
};

void wfi_print_place(FILE *source, struct wfi_place place);

/* Moves forward through a text. */
struct wfi_cursor {
  const char *at;
  struct wfi_place place;
  struct wfi_directive next; /* the first that ends after `at` */
};

struct wfi_cursor wfi_cursor_on(const char *text, const char *name);
void wfi_move_cursor(struct wfi_cursor *cursor, const char *to);
/* The same, and prints the text that it passes. */
void wfi_print_up_to(FILE *source, struct wfi_cursor *cursor, const char *to);

/* Where the first token outside a directive is. False unless a #line, as WF_CODE makes, gives it a file. */
bool wfi_origin_of(const char *text, const char *name, struct wfi_place *place);
