/* A kernel is known by its template and that template's arguments. The key also gives its name and source. */
#pragma once
#include "user/registry.h"
#include <stdio.h>

/* A function template in wf::detail, whose arguments are a block's shape and then a key's terms. */
struct wfi_form {
  const char *name, *arguments; /* the struct that the kernel takes */
  const char *header;           /* from hip/ */
  const char *user_header;      /* what more it needs where it holds users' code; may be NULL */
};

/* One template argument: `name<types..., code>`, or a name alone, or a type alone. */
struct wfi_term {
  const char *name;
  wf_type types[2];
  int64_t code; /* a user's operator, lambda or store, or 0 */
};

enum { WFI_TERMS = 4 };

/* No padding, so that keys compare as bytes. */
struct wfi_key {
  const struct wfi_form *form;
  struct wfi_term terms[WFI_TERMS]; /* all zero past the last */
  int32_t block_size, items_per_thread, lanes;
  int16_t load_method, store_method;
  int32_t named[3];   /* as in wfi_user_code, so that a type which is created again gives a new key */
  int32_t allows_fma; /* only where there is users' code */
};

/* False if the key has none. */
bool wfi_user_code_of(const struct wfi_key *key, struct wfi_user_code *code);

enum { WFI_KERNEL_NAME_BYTES = 256 };
void wfi_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]);
/* The lines that define the kernel, to follow its headers and any users' code. */
void wfi_print_entry(FILE *source, const struct wfi_key *key);
/* All of those, from malloc; NULL if there is no memory. */
char *wfi_kernel_source(const struct wfi_key *key);
