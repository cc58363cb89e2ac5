#include "registry.h"

#include "base/error.h"
#include "base/locks.h"
#include "base/text.h"
#include "inputs.h"
#include "tokens.h"
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEFINITIONS = 1 << 16, MAX_TEXT_BYTES = 1 << 20 };

WFI_FORK_SAFE_MUTEX(lock)
static void *by_content, *by_name; /* the second has the type that each name was last created for */
static struct wfi_definition *by_id[MAX_DEFINITIONS];
static atomic_int count;
static atomic_uint names_version;

static int compare(const void *left, const void *right) {
  const struct wfi_definition *a = left;
  const struct wfi_definition *b = right;
  int order = memcmp(&a->facts, &b->facts, sizeof a->facts);
  if (order == 0)
    order = memcmp(&a->headers, &b->headers, sizeof a->headers);
  if (order == 0)
    order = strcmp(a->name, b->name);
  return order != 0 ? order : strcmp(a->text, b->text);
}

static int compare_names(const void *left, const void *right) {
  return strcmp(((const struct wfi_definition *)left)->name, ((const struct wfi_definition *)right)->name);
}

static const struct wfi_definition *type_named(const char *name) {
  struct wfi_definition *const *found =
      tfind(&(struct wfi_definition){.name = name}, &by_name, compare_names);
  return found ? *found : NULL;
}

static wf_status find_or_add(const struct wfi_definition *wanted, int32_t *id) {
  struct wfi_definition *const *found = tfind(wanted, &by_content, compare);
  if (found) {
    *id = (*found)->id;
    return WF_OK;
  }
  if (count == MAX_DEFINITIONS)
    return wfi_fail(
        WF_ERROR_MEMORY,
        "a process may define %d types, operators and lambdas; pass values as arguments, not in the text",
        MAX_DEFINITIONS);
  const size_t name_bytes = strlen(wanted->name) + 1;
  const size_t text_bytes = strlen(wanted->text) + 1;
  struct wfi_definition *kept = malloc(sizeof *kept + name_bytes + text_bytes);
  if (!kept)
    return wfi_out_of_memory();
  char *strings = (char *)(kept + 1);
  *kept = (struct wfi_definition){.facts = wanted->facts,
                                  .name = memcpy(strings, wanted->name, name_bytes),
                                  .text = memcpy(strings + name_bytes, wanted->text, text_bytes),
                                  .headers = wanted->headers,
                                  .id = WFI_FIRST_DEFINITION + count};
  if (!tsearch(kept, &by_content, compare)) {
    free(kept);
    return wfi_out_of_memory();
  }
  by_id[count] = kept;
  ++count;
  *id = kept->id;
  return WF_OK;
}

/* A type may have a member with the name of a type that is built on it. */
static bool can_use(const struct wfi_definition *user, const struct wfi_definition *type) {
  if (user->facts.kind != WFI_TYPE)
    return true;
  const char *at = NULL;
  for (const struct wfi_definition *part; (part = wfi_next_listed(type->facts.uses, &at));)
    if (strcmp(part->name, user->name) == 0)
      return false;
  return strcmp(user->name, type->name) != 0 && !wfi_defines(user->text, type->name);
}

/* A list is a definition too, whose text has the types' ids, the highest first. */
static wf_status list_named_types(const struct wfi_definition *user, int32_t *list) {
  unsigned char is_named[MAX_DEFINITIONS / CHAR_BIT] = {0};
  for (struct wfi_token token = {.end = user->text}; wfi_next_token(&token);) {
    char name[WFI_MAX_NAME_BYTES + 2] = "";
    if (token.starts_directive) /* its own name, such as `line`, is no type's */
      wfi_next_token(&token);
    else
      wfi_token_text(token, name, sizeof name);
    const struct wfi_definition *type = type_named(name);
    if (type)
      is_named[(type->id - WFI_FIRST_DEFINITION) / CHAR_BIT] |= 1 << type->id % CHAR_BIT;
  }
  *list = 0;
  struct wfi_text ids;
  FILE *stream = wfi_text_open(&ids);
  for (int i = count; stream && i-- > 0;)
    if (is_named[i / CHAR_BIT] >> i % CHAR_BIT & 1 && can_use(user, by_id[i]))
      fprintf(stream, " %d", by_id[i]->id);
  char *text = wfi_text_close(&ids);
  const struct wfi_definition listed = {.facts.kind = WFI_TYPE_LIST, .name = "", .text = text};
  const wf_status status = !text ? wfi_out_of_memory() : *text ? find_or_add(&listed, list) : WF_OK;
  free(text);
  return status;
}

const struct wfi_definition *wfi_next_listed(int32_t list, const char **at) {
  if (!list)
    return NULL;
  char *end = NULL;
  const long id = strtol(*at ? *at : wfi_definition(WFI_TYPE_LIST, list)->text, &end, 10);
  *at = end;
  return wfi_definition(WFI_TYPE, (int32_t)id);
}

/* A type stays the same while its text and the types that it uses do, whatever has been created since. */
static bool is_unchanged(const struct wfi_definition *last, struct wfi_definition *wanted) {
  const char *at = NULL;
  for (const struct wfi_definition *used; (used = wfi_next_listed(last->facts.uses, &at));)
    if (used->is_replaced)
      return false;
  wanted->facts.uses = last->facts.uses;
  return compare(last, wanted) == 0;
}

static wf_status create_type(struct wfi_definition *wanted, int32_t *id) {
  const struct wfi_definition *last = type_named(wanted->name);
  if (!last || !is_unchanged(last, wanted))
    WFI_TRY(list_named_types(wanted, &wanted->facts.uses));
  WFI_TRY(find_or_add(wanted, id));
  struct wfi_definition *type = wfi_definition(WFI_TYPE, *id);
  struct wfi_definition **holder = tsearch(type, &by_name, compare_names);
  if (!holder)
    return wfi_out_of_memory();
  (*holder)->is_replaced = true;
  type->is_replaced = false;
  *holder = type;
  names_version += type != last;
  return WF_OK;
}

wf_status wfi_check_text(const char *text) {
  if (strnlen(text, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "the text is longer than the limit of %d bytes", MAX_TEXT_BYTES);
  return WF_OK;
}

wf_status wfi_intern(struct wfi_definition *wanted, int32_t *id) {
  WFI_TRY(wfi_check_text(wanted->text));
  wanted->text = wfi_skip_bom(wanted->text);
  /* A lambda comes with each call, when there is no time to read files. */
  if (wanted->facts.kind != WFI_LAMBDA && wanted->facts.kind != WFI_STORE)
    WFI_TRY(wfi_hash_headers(wanted->text, &wanted->headers));
  pthread_mutex_lock(&lock);
  const wf_status status = wanted->facts.kind == WFI_TYPE ? create_type(wanted, id) : find_or_add(wanted, id);
  pthread_mutex_unlock(&lock);
  return status;
}

struct wfi_definition *wfi_definition(enum wfi_definition_kind kind, int32_t id) {
  const bool exists = id >= WFI_FIRST_DEFINITION && id - WFI_FIRST_DEFINITION < count;
  return exists && by_id[id - WFI_FIRST_DEFINITION]->facts.kind == (int32_t)kind
             ? by_id[id - WFI_FIRST_DEFINITION]
             : NULL;
}

const struct wfi_definition *wfi_foremost_definition(const struct wfi_user_code *code) {
  return code->lambda  ? wfi_definition(WFI_LAMBDA, code->lambda)
         : code->op    ? wfi_definition(WFI_OP, code->op)
         : code->store ? wfi_definition(WFI_STORE, code->store)
                       : wfi_definition(WFI_TYPE, code->types[0]);
}

size_t wfi_definition_count(void) { return (size_t)count; }

wf_status wfi_types_named_in(struct wfi_definition *definition, int32_t *list) {
  const uint64_t known = definition ? definition->named : 0;
  *list = (int32_t)known;
  if (!definition || known >> 32 == names_version)
    return WF_OK;
  pthread_mutex_lock(&lock);
  const wf_status status = list_named_types(definition, list);
  if (status == WF_OK)
    definition->named = (uint64_t)names_version << 32 | (uint32_t)*list;
  pthread_mutex_unlock(&lock);
  return status;
}

wf_status wfi_check_name(const char *name) {
  size_t length = 0;
  while (length <= WFI_MAX_NAME_BYTES && wfi_is_name_part(name[length]))
    ++length;
  if (length == 0 || length > WFI_MAX_NAME_BYTES || name[length] != '\0' ||
      (name[0] >= '0' && name[0] <= '9'))
    return wfi_fail(WF_ERROR_ARGUMENT, "the name \"%.64s\" must be a C identifier of at most %d characters",
                    name, WFI_MAX_NAME_BYTES);
  return WF_OK;
}

wf_status wfi_define_lambda(enum wfi_definition_kind kind, const char *what, const wf_function *function,
                            int32_t *id) {
  if (!function->lambda)
    return wfi_fail(WF_ERROR_ARGUMENT, "the %s's `lambda` is NULL", what);
  return wfi_intern(&(struct wfi_definition){.facts.kind = kind, .name = what, .text = function->lambda}, id);
}
