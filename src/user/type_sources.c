#include "type_sources.h"

#include "registry.h"
#include "tokens.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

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

/* Whether the text has `struct name {`, or a typedef's `} name;`. */
static bool defines(const char *text, const char *name) {
  struct wfi_token before = {.start = text, .end = text};
  for (struct wfi_token token = before; wfi_next_token(&token); before = token) {
    struct wfi_token after = token;
    if (wfi_token_is(token, name) && wfi_next_token(&after) &&
        (*after.start == '{' ? wfi_token_is(before, "struct") : *after.start == ';' && *before.start == '}'))
      return true;
  }
  return false;
}

static bool is_mentioned(struct type_set set, const struct wfi_key *key, const struct wfi_definition *type) {
  const struct wfi_definition *users[] = {wfi_definition(WFI_OP, key->op),
                                          wfi_definition(WFI_LAMBDA, key->lambda)};
  bool defined = false; /* a source with its own struct of this name needs no other */
  for (size_t i = 0; i < set.count; ++i) {
    if (defines(set.types[i]->text, type->name))
      defined = true;
    else if (set.types[i]->id > type->id && wfi_mentions(set.types[i]->text, type->name))
      return true;
  }
  for (size_t i = 0; i < 2 && !defined; ++i)
    if (users[i] && type->id <= key->horizon && wfi_mentions(users[i]->text, type->name))
      return true;
  return false;
}

static int by_age(const void *a, const void *b) {
  return (*(const struct wfi_definition *const *)a)->id - (*(const struct wfi_definition *const *)b)->id;
}

/* The call's own types, then the newest of each name that is mentioned. */
static bool find_types(const struct wfi_key *key, struct type_set *set) {
  wf_type newest = key->in_type > key->out_type ? key->in_type : key->out_type;
  newest = key->horizon > newest ? key->horizon : newest;
  *set = (struct type_set){calloc(newest < WFI_FIRST_DEFINITION ? 1 : newest - WFI_FIRST_DEFINITION + 1,
                                  sizeof(struct wfi_definition *)),
                           0};
  if (!set->types)
    return false;
  if (wfi_definition(WFI_TYPE, key->out_type))
    set->types[set->count++] = wfi_definition(WFI_TYPE, key->out_type);
  if (wfi_definition(WFI_TYPE, key->in_type) && key->in_type != key->out_type)
    set->types[set->count++] = wfi_definition(WFI_TYPE, key->in_type);
  for (wf_type id = newest; id >= WFI_FIRST_DEFINITION; --id) {
    const struct wfi_definition *type = wfi_definition(WFI_TYPE, id);
    if (type && !has_name(*set, type->name) && is_mentioned(*set, key, type))
      set->types[set->count++] = type;
  }
  qsort(set->types, set->count, sizeof(struct wfi_definition *), by_age);
  return true;
}

/* A function or namespace ends at its brace, and all else at a semicolon. */
static struct wfi_token last_of_declaration(const char *start) {
  struct wfi_token token = {.end = start};
  bool ends_at_brace = false;
  bool is_typedef = false;
  char before = '\0';
  for (int depth = 0; wfi_next_token(&token); before = *token.start) {
    if (token.in_directive)
      continue;
    is_typedef |= wfi_token_is(token, "typedef");
    const bool follows_parameters =
        before == ')' && (strchr("{-", *token.start) || wfi_token_is(token, "noexcept"));
    ends_at_brace |= depth == 0 && !is_typedef && (follows_parameters || wfi_token_is(token, "namespace"));
    depth += (*token.start == '{') - (*token.start == '}');
    if (depth == 0 && (*token.start == ';' || (*token.start == '}' && ends_at_brace)))
      break;
  }
  return token;
}

static int compare_declarations(const void *left, const void *right) {
  const char *end = last_of_declaration(left).end;
  struct wfi_token a = {.end = left};
  struct wfi_token b = {.end = right};
  int order = 0;
  while (order == 0 && a.end < end) {
    wfi_next_token(&a);
    wfi_next_token(&b);
    order = wfi_compare_tokens(a, b);
  }
  return order;
}

/* Of a declaration that an earlier source had, only the line ends are printed. One under #if is not entered
 * in the tree `seen`, since the compiler may have skipped it. */
static bool print_new_declarations(FILE *source, const char *text, void **seen) {
  const char *printed = text;
  int conditions = 0;
  struct wfi_token before = {.start = text, .end = text};
  for (struct wfi_token token = before; wfi_next_token(&token); before = token) {
    if (token.in_directive && *before.start == '#')
      conditions += (strncmp(token.start, "if", 2) == 0) - wfi_token_is(token, "endif");
    if (token.in_directive || *token.start == ';' || token.start < printed)
      continue;
    const char *const *first = conditions ? tfind(token.start, seen, compare_declarations)
                                          : tsearch(token.start, seen, compare_declarations);
    if (!first && !conditions)
      return false;
    const bool repeats =
        first && ((uintptr_t)*first < (uintptr_t)text || (uintptr_t)*first > (uintptr_t)token.start);
    for (const char *end = last_of_declaration(token.start).end; printed < end; ++printed)
      if (!repeats || printed < token.start || *printed == '\n')
        fputc(*printed, source);
  }
  fprintf(source, "%s\n", printed);
  return true;
}

static void leave_alone(void *declaration) { (void)declaration; }

bool wfi_print_types(FILE *source, const struct wfi_key *key) {
  struct type_set set;
  void *seen = NULL;
  bool has_memory = find_types(key, &set);
  for (size_t i = 0; i < set.count && has_memory; ++i) {
    const struct wfi_definition *type = set.types[i];
    bool printed = false; /* one source may define several types */
    for (size_t earlier = 0; earlier < i; ++earlier)
      printed |= strcmp(set.types[earlier]->text, type->text) == 0;
    fprintf(source, "#line 1 \"%s\"\n", type->name);
    has_memory = printed || print_new_declarations(source, type->text, &seen);
    fprintf(source,
            WFI_OWN_LINES "static_assert(sizeof(%s) == %d, \"" WFI_REFUSAL
                          "the type %s was created with %d bytes, but its size on the device differs\");\n",
            type->name, type->facts.bytes, type->name, type->facts.bytes);
    fprintf(source, "static_assert(__is_trivially_copyable(%s), \"%s must be trivially copyable\");\n",
            type->name, type->name);
  }
  tdestroy(seen, leave_alone);
  free(set.types);
  return has_memory;
}
