#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

struct wfi_span wfi_trim(const char *start, size_t length) {
  for (; length > 0 && is_space(*start); --length)
    ++start;
  while (length > 0 && is_space(start[length - 1]))
    --length;
  return (struct wfi_span){start, length};
}

struct wfi_span wfi_trimmed(const char *text) {
  return wfi_trim(text, strlen(text));
}

const char *wfi_skip_bom(const char *text) { return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text; }

/* Not tolower, which follows the program's locale. */
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
static int fold(char c) { return c == '-' || c == ' ' ? '_' : lower(c); }

void wfi_lower_case(char *text) {
  for (; *text; ++text)
    *text = (char)lower(*text);
}

bool wfi_spells(struct wfi_span text, const char *name) {
  if (text.length != strlen(name))
    return false;
  for (size_t i = 0; i < text.length; ++i)
    if (fold(text.start[i]) != fold(name[i]))
      return false;
  return true;
}

static bool parse_decimal(struct wfi_span text, uint64_t *value) {
  *value = 0;
  for (size_t i = 0; i < text.length; ++i)
    if (text.start[i] < '0' || text.start[i] > '9' || __builtin_mul_overflow(*value, 10, value) ||
        __builtin_add_overflow(*value, text.start[i] - '0', value))
      return false;
  return text.length > 0;
}

bool wfi_parse_count(struct wfi_span text, uint64_t *count) {
  if (text.length < 2 || strncmp(text.start, "2^", 2) != 0)
    return parse_decimal(text, count);
  uint64_t power = 0;
  if (!parse_decimal((struct wfi_span){text.start + 2, text.length - 2}, &power) || power > 63)
    return false;
  *count = UINT64_C(1) << power;
  return true;
}

bool wfi_env_is_on(const char *variable) {
  const char *value = getenv(variable);
  const struct wfi_span text = wfi_trimmed(value ? value : "");
  return text.length > 0 && !wfi_spells(text, "0") && !wfi_spells(text, "off") &&
         !wfi_spells(text, "false") && !wfi_spells(text, "no");
}

static ssize_t append(void *cookie, const char *part, size_t bytes) {
  struct wfi_text *text = cookie;
  char *grown = realloc(text->data, text->size + bytes + 1);
  if (!grown)
    return 0;
  memcpy(grown + text->size, part, bytes);
  text->data = grown;
  text->size += bytes;
  grown[text->size] = '\0';
  return (ssize_t)bytes;
}

/* Not open_memstream: when that cannot grow, glibc drops what is printed and sets no error. */
FILE *wfi_text_open(struct wfi_text *text) {
  *text = (struct wfi_text){0};
  return text->stream = fopencookie(text, "w", (cookie_io_functions_t){.write = append});
}

char *wfi_text_close(struct wfi_text *text) {
  if (!text->stream)
    return NULL;
  const bool failed = ferror(text->stream);
  if (fclose(text->stream) == 0 && !failed)
    return text->data ? text->data : strdup("");
  free(text->data);
  return NULL;
}
