#include "added_headers.h"

#include "base/error.h"
#include "base/locks.h"
#include "places.h"
#include "registry.h"
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_HEADERS = 4096, MAX_NAME_BYTES = 255, MAX_NESTING = 200, MAX_WRITTEN_BYTES = 16 << 20 };

struct header {
  const char *name, *text;
  size_t bytes, index;
  bool says_once;  /* it has #pragma once */
  bool is_guarded; /* all of it is within #ifndef X, #define X and #endif */
};

WFI_FORK_SAFE_MUTEX(lock)
static void *by_name;
static size_t count;

static int compare_names(const void *a, const void *b) {
  return strcmp(((const struct header *)a)->name, ((const struct header *)b)->name);
}

static const struct header *header_named(const char *name) {
  pthread_mutex_lock(&lock);
  struct header *const *found = tfind(&(struct header){.name = name}, &by_name, compare_names);
  const struct header *header = found ? *found : NULL;
  pthread_mutex_unlock(&lock);
  return header;
}

static bool is_in_prelude(const char *name) {
  static const char *const names[] = {"wavefold/device.hpp",
                                      "assert.h",
                                      "float.h",
                                      "limits.h",
                                      "math.h",
                                      "stdbool.h",
                                      "stddef.h",
                                      "stdint.h",
                                      "stdio.h",
                                      "stdlib.h",
                                      "string.h",
                                      "algorithm",
                                      "cassert",
                                      "cfloat",
                                      "climits",
                                      "cmath",
                                      "cstddef",
                                      "cstdint",
                                      "cstdio",
                                      "cstdlib",
                                      "cstring",
                                      "limits",
                                      "utility"};
  for (size_t i = 0; i < sizeof names / sizeof *names; ++i)
    if (strcmp(name, names[i]) == 0)
      return true;
  return false;
}

/* Takes out each "./" and "folder/../", in place. */
static char *simplified(char *path) {
  char *to = path;
  for (const char *from = path; *from;) {
    const size_t length = strcspn(from, "/") + (strchr(from, '/') != NULL);
    const bool can_go_up = to > path + 1 && (to < path + 3 || memcmp(to - 3, "../", 3) != 0);
    if (strncmp(from, "../", 3) == 0 && can_go_up) {
      for (--to; to > path && to[-1] != '/';)
        --to;
    } else if (strncmp(from, "./", 2) != 0) {
      to = (char *)memmove(to, from, length) + length;
    }
    from += length;
  }
  *to = '\0';
  return path;
}

/* ---- Adding. */

static bool says_once(const struct wfi_directive *directive) {
  return wfi_token_is(directive->name, "pragma") && wfi_token_is(directive->argument, "once");
}

static bool is_guarded(const char *text) {
  struct wfi_token first = {.end = text};
  struct wfi_directive test = {.end = text};
  wfi_next_token(&first);
  wfi_next_directive(&test);
  struct wfi_directive at = test;
  wfi_next_directive(&at);
  char macro[MAX_NAME_BYTES + 1];
  if (first.start != test.start || !wfi_token_is(test.name, "ifndef") || !wfi_token_is(at.name, "define") ||
      !wfi_token_is(at.argument, wfi_token_text(test.argument, macro, sizeof macro)))
    return false;
  for (int depth = 1; depth > 0; depth += wfi_nesting_of(&at))
    if (!wfi_next_directive(&at) || (depth == 1 && strncmp(at.name.start, "el", 2) == 0))
      return false;
  return !wfi_next_token(&(struct wfi_token){.end = at.end});
}

/* With no CR before a line feed, so that the same file from any checkout is the same text. */
static struct header *new_header(const char *name, const char *text) {
  const size_t name_bytes = strlen(name) + 1;
  struct header *made = malloc(sizeof *made + name_bytes + strlen(text) + 1);
  if (!made)
    return NULL;
  char *own_name = memcpy(made + 1, name, name_bytes);
  char *own_text = own_name + name_bytes;
  size_t bytes = 0;
  for (; *text; ++text)
    if (text[0] != '\r' || text[1] != '\n')
      own_text[bytes++] = *text;
  own_text[bytes] = '\0';
  *made = (struct header){own_name, own_text, bytes, .is_guarded = is_guarded(own_text)};
  for (struct wfi_directive directive = {.end = own_text}; wfi_next_directive(&directive);)
    made->says_once |= says_once(&directive);
  return made;
}

/* Frees a header that it does not keep. */
static wf_status keep(struct header *header) {
  struct header *const *found = tfind(header, &by_name, compare_names);
  wf_status status = WF_OK;
  header->index = count;
  if (found && strcmp((*found)->text, header->text) != 0)
    status = wfi_fail(WF_ERROR_ARGUMENT, "\"%s\" was added before with other text; give this another name",
                      header->name);
  else if (!found && count == MAX_HEADERS)
    status = wfi_fail(WF_ERROR_MEMORY, "a process may add %d headers", MAX_HEADERS);
  else if (!found && !tsearch(header, &by_name, compare_names))
    status = wfi_out_of_memory();
  if (found || status != WF_OK)
    free(header);
  else
    ++count;
  return status; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps it
}

static wf_status add(struct wfi_span given, const char *text) {
  char name[MAX_NAME_BYTES + 1];
  snprintf(name, sizeof name, "%.*s", (int)given.length, given.start);
  bool is_path = given.length <= MAX_NAME_BYTES && *simplified(name) && name[0] != '/';
  for (const char *c = name; *c; ++c)
    is_path &= (unsigned char)*c >= ' ' && !strchr("\"<>\\", *c);
  if (!is_path)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the name \"%.64s\" must be a relative path of at most %d bytes, with no quote, angle "
                    "bracket or backslash",
                    name, MAX_NAME_BYTES);
  if (is_in_prelude(name) || strncmp(name, "wavefold/", strlen("wavefold/")) == 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the name \"%s\" is taken by Wavefold's own headers", name);
  WFI_TRY(wfi_check_text(text));
  struct header *header = new_header(name, wfi_skip_bom(text));
  if (!header)
    return wfi_out_of_memory();
  pthread_mutex_lock(&lock);
  const wf_status status = keep(header);
  pthread_mutex_unlock(&lock);
  return status;
}

wf_status wf_header_add(const char *name, const char *text) {
  WFI_REQUIRE(name);
  WFI_REQUIRE(text);
  return wfi_blame(__func__, add(wfi_trimmed(name), text));
}

/* ---- Including. */

struct included {
  const struct header *header; /* or NULL */
  bool is_in_prelude;
};

/* As a compiler does, it looks for a quoted name beside the header that includes it, first. */
static struct included included_by(const struct wfi_directive *directive, const struct header *includer) {
  const char *open = directive->argument.start;
  if (!wfi_token_is(directive->name, "include") || open >= directive->end || (*open != '"' && *open != '<'))
    return (struct included){0};
  const size_t length = strcspn(open + 1, *open == '"' ? "\"\n" : ">\n");
  if (length > MAX_NAME_BYTES)
    return (struct included){0};
  char path[2 * MAX_NAME_BYTES + 2];
  const char *slash = includer && *open == '"' ? strrchr(includer->name, '/') : NULL;
  if (slash) {
    snprintf(path, sizeof path, "%.*s/%.*s", (int)(slash - includer->name), includer->name, (int)length,
             open + 1);
    const struct header *beside = header_named(simplified(path));
    if (beside)
      return (struct included){.header = beside};
  }
  snprintf(path, sizeof path, "%.*s", (int)length, open + 1);
  simplified(path);
  return (struct included){header_named(path), is_in_prelude(path)};
}

struct expansion {
  FILE *source;
  size_t written;
  int nesting;
  /* No #if is evaluated here, so a header is written at each #include, unless the compiler would surely skip
   * it: it is being written, or was written outside every conditional. */
  bool is_skipped[MAX_HEADERS];
};

static void expand(struct expansion *expansion, struct wfi_cursor cursor, const struct header *own,
                   bool is_certain);

static void write_header(struct expansion *expansion, const struct header *header, bool is_certain) {
  FILE *source = expansion->source;
  if (expansion->written > MAX_WRITTEN_BYTES || expansion->is_skipped[header->index])
    return;
  expansion->written += header->bytes;
  if (expansion->written > MAX_WRITTEN_BYTES || expansion->nesting == MAX_NESTING) {
    fprintf(source, "#error added headers pass the limit of %d levels or %d bytes; give each #pragma once",
            MAX_NESTING, MAX_WRITTEN_BYTES);
    expansion->written = MAX_WRITTEN_BYTES + 1;
    return;
  }
  const uint64_t id = XXH3_64bits(header->name, strlen(header->name));
  if (header->says_once)
    fprintf(source, "#ifndef WF_HAS_%" PRIx64 "\n#define WF_HAS_%" PRIx64, id, id);
  fprintf(source, "\n#line 1 \"%s\"\n", header->name);
  expansion->is_skipped[header->index] = header->says_once || header->is_guarded;
  ++expansion->nesting;
  expand(expansion, wfi_cursor_on(header->text, header->name), header, is_certain);
  --expansion->nesting;
  expansion->is_skipped[header->index] &= is_certain;
  fputs(header->says_once ? "\n\n#endif" : "\n", source);
}

static bool ends_branch(const struct wfi_directive *directive) {
  return wfi_nesting_of(directive) < 0 || wfi_token_is(directive->name, "else") ||
         wfi_token_is(directive->name, "elif");
}

static void expand(struct expansion *expansion, struct wfi_cursor cursor, const struct header *own,
                   bool is_certain) {
  int depth = own && own->is_guarded ? -1 : 0;
  bool has_more_lines = false; /* in a branch that the compiler skips, it counts them and obeys no #line */
  while (*cursor.next.start) {
    const struct wfi_directive directive = cursor.next;
    const struct included included = included_by(&directive, own);
    const bool is_replaced = included.header || included.is_in_prelude || (own && says_once(&directive));
    depth += wfi_nesting_of(&directive);
    wfi_print_up_to(expansion->source, &cursor, is_replaced ? directive.start : directive.end);
    if (included.header)
      write_header(expansion, included.header, is_certain && depth <= 0);
    wfi_move_cursor(&cursor, directive.end);
    has_more_lines |= is_replaced;
    if (is_replaced || (has_more_lines && ends_branch(&directive)))
      wfi_print_place(expansion->source, cursor.place);
  }
  fputs(cursor.at, expansion->source);
}

void wfi_print_with_headers(FILE *source, const char *text, const char *name) {
  expand(&(struct expansion){.source = source}, wfi_cursor_on(text, name), NULL, true);
}

struct walk {
  wfi_header_visitor *visit;
  void *context;
  bool is_seen[MAX_HEADERS];
};

static bool walk_from(struct walk *walk, const char *text, const struct header *own) {
  for (struct wfi_directive directive = {.end = text}; wfi_next_directive(&directive);) {
    const struct header *header = included_by(&directive, own).header;
    if (!header || walk->is_seen[header->index])
      continue;
    walk->is_seen[header->index] = true;
    if (!walk->visit(walk->context, header->name, header->text) || !walk_from(walk, header->text, header))
      return false;
  }
  return true;
}

bool wfi_visit_added_headers(const char *text, wfi_header_visitor *visit, void *context) {
  return !strstr(text, "include") ||
         walk_from(&(struct walk){.visit = visit, .context = context}, text, NULL);
}

static bool add_to_digest(void *digest, const char *name, const char *text) {
  (void)name;
  *(uint64_t *)digest = XXH3_64bits_withSeed(text, strlen(text), *(uint64_t *)digest);
  return true;
}

uint64_t wfi_digest_text(const char *text) {
  uint64_t digest = 0;
  wfi_visit_added_headers(text, add_to_digest, &digest);
  for (struct wfi_directive directive = {.end = text}; strchr(text, '#') && wfi_next_directive(&directive);)
    if (wfi_token_is(directive.name, "line")) {
      digest = XXH3_64bits_withSeed(text, (size_t)(directive.start - text), digest);
      text = directive.end;
    }
  add_to_digest(&digest, NULL, text);
  return digest;
}
