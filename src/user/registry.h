/* Users' types, operators and lambdas. Equal ones get one id, and all last as long as the process. */
#pragma once
#include <core/arguments.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <wavefold/device/launch_abi.h>
#include <wavefold/functions.h>

enum wfi_definition_kind { WFI_TYPE = 1, WFI_OP, WFI_LAMBDA, WFI_STORE, WFI_TYPE_LIST };

struct wfi_definition {
  struct {
    int32_t kind, type, bytes, has_identity; /* `type` is an operator's, and `bytes` a type's */
    int32_t uses; /* the list of the other types that a type's source names, or 0 */
    unsigned char identity[WFI_MAX_ITEM_BYTES];
  } facts;
  const char *name, *text;
  uint64_t headers; /* a hash of those that a type or operator included when it was created */
  int32_t id;
  bool is_replaced;       /* another type was created with its name since */
  _Atomic uint64_t named; /* the last answer of wfi_types_named_in, and above it the names' version then */
};

enum { WFI_FIRST_DEFINITION = 1 << 16, WFI_MAX_NAME_BYTES = 100 };

/* All of users' text that one kernel holds. Each is 0 or a definition. */
struct wfi_user_code {
  wf_type types[WFI_MAX_CREATED_TYPES]; /* that the kernel is instantiated with, each once, and then zeros */
  int32_t op, lambda, store;
  int32_t named[3]; /* the lists of the types that those three name */
};

/* NULL unless `id` is one of this kind. */
struct wfi_definition *wfi_definition(enum wfi_definition_kind kind, int32_t id);
/* What a kernel with users' code is known by: its lambda, or else its operator, store or first type. */
const struct wfi_definition *wfi_foremost_definition(const struct wfi_user_code *code);
/* Finds an equal definition, or keeps a copy of this one. */
wf_status wfi_intern(struct wfi_definition *wanted, int32_t *id);
wf_status wfi_define_lambda(enum wfi_definition_kind kind, const char *what, const wf_function *function,
                            int32_t *id);

/* Lists the types that an operator's or lambda's text names today; 0 if none, or if `definition` is NULL.
 * Since a name can be created again, this and the text together fix the source. */
wf_status wfi_types_named_in(struct wfi_definition *definition, int32_t *list);
/* Walks such a list, from a NULL `*at`. NULL at its end. */
const struct wfi_definition *wfi_next_listed(int32_t list, const char **at);
size_t wfi_definition_count(void);
wf_status wfi_check_name(const char *name);
wf_status wfi_check_text(const char *text);
