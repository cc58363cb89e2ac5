/* Names and numbers as people type them, and text that grows. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct wfi_span {
  const char *start;
  size_t length;
};

struct wfi_span wfi_trim(const char *start, size_t length);
struct wfi_span wfi_trimmed(const char *text);
const char *wfi_skip_bom(const char *text);
void wfi_lower_case(char *text);
/* Whatever the letter case, and with a hyphen or space for an underscore. */
bool wfi_spells(struct wfi_span text, const char *name);
/* Decimal, or a power such as 2^20. */
bool wfi_parse_count(struct wfi_span text, uint64_t *count);
/* Set, and not "0", "off", "false" or "no". */
bool wfi_env_is_on(const char *variable);

struct wfi_text {
  FILE *stream;
  char *data;
  size_t size;
};

FILE *wfi_text_open(struct wfi_text *text);
/* What was printed, from malloc; NULL if memory ran out at any step. */
char *wfi_text_close(struct wfi_text *text);
