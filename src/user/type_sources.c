#include "type_sources.h"

#include "added_headers.h"
#include "places.h"
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* The created types that a kernel needs, one of each name. */
struct type_set {
  const struct wfi_definition **types;
  size_t count;
};

static bool has_name(struct type_set set, const char *name) {
  for (size_t i = 0; i < set.count; ++i)
    if (strcmp(set.types[i]->name, name) == 0)
      return true;
  return false;
}

/* A source with its own struct of this name needs no other. */
static bool has_struct(struct type_set set, const char *name) {
  for (size_t i = 0; i < set.count; ++i)
    if (wfi_defines(set.types[i]->text, name))
      return true;
  return false;
}

/* For the types from `first` on, and in turn for those that this adds. */
static void add_used_types(struct type_set *set, size_t first) {
  for (size_t i = first; i < set->count; ++i) {
    const char *at = NULL;
    for (const struct wfi_definition *used; (used = wfi_next_listed(set->types[i]->facts.uses, &at));)
      if (!has_name(*set, used->name))
        set->types[set->count++] = used;
  }
}

static int by_age(const void *a, const void *b) {
  return (*(const struct wfi_definition *const *)a)->id - (*(const struct wfi_definition *const *)b)->id;
}

/* The call's own types, and then those that its operator and lambdas name, each with those that it uses. */
static bool find_types(const struct wfi_user_code *code, struct type_set *set) {
  *set = (struct type_set){calloc(wfi_definition_count() + 1, sizeof(struct wfi_definition *)), 0};
  if (!set->types)
    return false;
  for (; set->count < WFI_MAX_CREATED_TYPES && code->types[set->count]; ++set->count)
    set->types[set->count] = wfi_definition(WFI_TYPE, code->types[set->count]);
  add_used_types(set, 0);
  for (size_t i = 0; i < sizeof code->named / sizeof *code->named; ++i) {
    const char *at = NULL;
    for (const struct wfi_definition *named; (named = wfi_next_listed(code->named[i], &at));) {
      if (has_name(*set, named->name) || has_struct(*set, named->name))
        continue;
      set->types[set->count++] = named;
      add_used_types(set, set->count - 1);
    }
  }
  qsort(set->types, set->count, sizeof(struct wfi_definition *), by_age);
  return true;
}

/* Moves to the declaration's last token: a function's or namespace's brace, or else a semicolon. Gives a hash
 * of its tokens, or 0 if it has a directive inside. */
static unsigned long long read_declaration(struct wfi_token *token) {
  const bool is_typedef = wfi_token_is(*token, "typedef");
  bool ends_at_brace = wfi_token_is(*token, "namespace");
  unsigned long long hash = 1;
  char before = '\0';
  for (int depth = 0;; before = *token->start, wfi_next_token(token)) {
    const char c = token->in_directive ? '#' : *token->start;
    hash =
        hash && c != '#' ? XXH3_64bits_withSeed(token->start, (size_t)(token->end - token->start), hash) : 0;
    ends_at_brace |= depth == 0 && before == ')' && !is_typedef &&
                     (c == '{' || c == '-' || wfi_token_is(*token, "noexcept"));
    depth += (c == '{' || c == '(') - (c == '}' || c == ')');
    if (!*token->start || (depth == 0 && (c == ';' || (c == '}' && ends_at_brace))))
      return hash;
  }
}

/* Each declaration gets a guard, so that the compiler skips one that it has seen in another `place`. */
static void print_guarded(FILE *source, const struct wfi_definition *type, size_t place) {
  struct wfi_cursor cursor = wfi_cursor_on(type->text, type->name);
  for (struct wfi_token token = {.end = type->text}; wfi_next_token(&token);) {
    const char *start = token.start;
    const unsigned long long hash = token.in_directive || *start == ';' ? 0 : read_declaration(&token);
    if (!hash)
      continue;
    wfi_print_up_to(source, &cursor, start);
    fprintf(source, "\n#if !WF_IN_%llx || WF_IN_%llx == %zu\n#define WF_IN_%llx %zu", hash, hash, place, hash,
            place);
    wfi_print_place(source, cursor.place);
    wfi_print_up_to(source, &cursor, token.end);
    fputs("\n#endif", source);
    wfi_print_place(source, cursor.place);
  }
  fprintf(source, "%s\n", cursor.at);
}

bool wfi_print_types(FILE *source, const struct wfi_user_code *code) {
  struct type_set set;
  if (!find_types(code, &set))
    return false;
  for (size_t i = 0; i < set.count; ++i) {
    const struct wfi_definition *type = set.types[i];
    bool printed = false; /* one source may define several types */
    for (size_t earlier = 0; earlier < i; ++earlier)
      printed |= strcmp(set.types[earlier]->text, type->text) == 0;
    fprintf(source, "#line 1 \"%s\"\n", type->name);
    if (!printed)
      print_guarded(source, type, i + 1);
    fprintf(source,
            WFI_OWN_LINES "static_assert(sizeof(%s) == %d, \"" WFI_REFUSAL
                          "the type %s was created with %d bytes, but its size on the device differs\");\n",
            type->name, type->facts.bytes, type->name, type->facts.bytes);
    fprintf(source, "static_assert(__is_trivially_copyable(%s), \"%s must be trivially copyable\");\n",
            type->name, type->name);
  }
  free(set.types);
  return true;
}

bool wfi_digest_types(const struct wfi_user_code *code, uint64_t *digest) {
  struct type_set set;
  const bool has_memory = find_types(code, &set);
  *digest = 0; /* a sum, since processes may create their types in any order */
  for (size_t i = 0; i < set.count; ++i)
    *digest += wfi_digest_text(set.types[i]->text);
  free(set.types);
  return has_memory;
}
