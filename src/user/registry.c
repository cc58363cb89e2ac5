#include "registry.h"

#include "base/error.h"
#include "base/locks.h"
#include "base/text.h"
#include "inputs.h"
#include "tokens.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEFINITIONS = 1 << 16, MAX_TEXT_BYTES = 1 << 20 };

WFI_FORK_SAFE_MUTEX(lock)
static void *by_content;
static struct wfi_definition *by_id[MAX_DEFINITIONS];
static atomic_int count, newest_type;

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

static wf_status add(const struct wfi_definition *wanted, int32_t *id) {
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
  if (kept->facts.kind == WFI_TYPE)
    newest_type = kept->id;
  *id = kept->id;
  return WF_OK;
}

wf_status wfi_intern(struct wfi_definition *wanted, int32_t *id) {
  if (strnlen(wanted->text, MAX_TEXT_BYTES + 1) > MAX_TEXT_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "the text is longer than the limit of %d bytes", MAX_TEXT_BYTES);
  wanted->text = wfi_skip_bom(wanted->text);
  if (wanted->facts.kind != WFI_LAMBDA) /* which comes with each call, when there is no time to read files */
    WFI_TRY(wfi_hash_headers(wanted->text, &wanted->headers));
  pthread_mutex_lock(&lock);
  struct wfi_definition *const *found = tfind(wanted, &by_content, compare);
  if (found)
    *id = (*found)->id;
  const wf_status status = found ? WF_OK : add(wanted, id);
  pthread_mutex_unlock(&lock);
  return status;
}

struct wfi_definition *wfi_definition(enum wfi_definition_kind kind, int32_t id) {
  const bool exists = id >= WFI_FIRST_DEFINITION && id - WFI_FIRST_DEFINITION < count;
  return exists && by_id[id - WFI_FIRST_DEFINITION]->facts.kind == (int32_t)kind
             ? by_id[id - WFI_FIRST_DEFINITION]
             : NULL;
}

wf_type wfi_newest_type_in(struct wfi_definition *definition) {
  const wf_type newest = newest_type;
  const uint64_t known = definition->horizon;
  wf_type found = (wf_type)known;
  if (known >> 32 == (uint64_t)newest)
    return found;
  for (wf_type id = newest; id >= WFI_FIRST_DEFINITION && id > (wf_type)(known >> 32) && id > found; --id)
    if (wfi_definition(WFI_TYPE, id) && wfi_mentions(definition->text, wfi_definition(WFI_TYPE, id)->name))
      found = id;
  definition->horizon = (uint64_t)newest << 32 | (uint64_t)found;
  return found;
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

wf_status wfi_define_lambda(const char *what, const wf_function *function, int32_t *id) {
  if (!function->lambda)
    return wfi_fail(WF_ERROR_ARGUMENT, "the %s's `lambda` is NULL", what);
  return wfi_intern(
      &(struct wfi_definition){.facts.kind = WFI_LAMBDA, .name = what, .text = function->lambda}, id);
}
