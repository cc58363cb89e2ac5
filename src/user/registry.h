/* Users' types, operators and lambdas. Equal ones get one id, and all last as long as the process. */
#pragma once
#include <core/arguments.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <wavefold/device/launch_abi.h>
#include <wavefold/functions.h>

enum wfi_definition_kind { WFI_TYPE = 1, WFI_OP, WFI_LAMBDA };

struct wfi_definition {
  struct {
    int32_t kind, type, bytes, has_identity; /* `type` is an operator's, and `bytes` a type's */
    unsigned char identity[WFI_MAX_ITEM_BYTES];
  } facts;
  const char *name, *text;
  uint64_t headers; /* a hash of those that a type or operator included when it was created */
  int32_t id;
  _Atomic uint64_t horizon; /* the last answer of wfi_newest_type_in, and the newest type then above it */
};

enum { WFI_FIRST_DEFINITION = 1 << 16, WFI_MAX_NAME_BYTES = 100 };

/* All of users' text that one kernel holds. Each is 0 or a definition. */
struct wfi_user_code {
  wf_type types[WFI_MAX_CREATED_TYPES]; /* that the kernel is instantiated with, each once, and then zeros */
  int32_t op, lambda;
  wf_type horizon; /* the newest type that those two mention */
};

/* NULL unless `id` is one of this kind. */
struct wfi_definition *wfi_definition(enum wfi_definition_kind kind, int32_t id);
/* Finds an equal definition, or keeps a copy of this one. */
wf_status wfi_intern(struct wfi_definition *wanted, int32_t *id);
wf_status wfi_define_lambda(const char *what, const wf_function *function, int32_t *id);

/* The newest type whose name an operator's or lambda's text mentions, or 0. Since a name can be created
 * again, this and the text together fix the source. */
wf_type wfi_newest_type_in(struct wfi_definition *definition);
wf_status wfi_check_name(const char *name);
