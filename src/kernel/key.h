/* A kernel's name, and the source that it stands for. */
#pragma once
#include <stdbool.h>
#include <stdio.h>
#include <wavefold/config.h>

/* Which items a selection keeps. */
enum wfi_rule { WFI_KEEP_FLAGGED = 1, WFI_KEEP_UNIQUE, WFI_KEEP_CHOSEN };

/* No padding, so that keys compare as bytes. */
struct wfi_key {
  int32_t primitive, in_type, out_type, op;
  int32_t block_size, items_per_thread, lanes, load_method, store_method, pipelined;
  int32_t lambda, horizon;      /* a user's map or functor, and the newest type that users' text mentions */
  int32_t dimensions, grouped;  /* of a functor's range */
  int32_t engine, distribution; /* of wf_generate */
  int32_t rule;                 /* of a selection, which moves `in_type` and judges it as `out_type` */
};

/* Calls that need the same code get the same key. */
struct wfi_key wfi_make_key(wf_primitive primitive, wf_type in, wf_type out, wf_op op, int32_t map,
                            const wf_config *config, uint32_t wave_size);
struct wfi_key wfi_select_key(wf_type type, enum wfi_rule rule, int32_t keep, const wf_config *config,
                              uint32_t wave_size);
bool wfi_has_user_code(const struct wfi_key *key);
int wfi_compare_keys(const void *a, const void *b);

/* "sum" or "flagged": its C++ template is op_sum or keep_flagged. */
const char *wfi_key_verb(const struct wfi_key *key);

enum { WFI_KERNEL_NAME_BYTES = 128 };
void wfi_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]);
/* The line that defines a primitive's kernel from these C++ types. */
void wfi_print_kernel(FILE *source, const struct wfi_key *key, const char *name, const char *arguments,
                      const char *input, const char *out, const char *op);
/* That line for a key with no user code, to follow wfi_kernel_library. */
void wfi_print_entry(FILE *source, const struct wfi_key *key);
/* The headers that such a line needs, and the line, from malloc; NULL if there is no memory. */
char *wfi_kernel_source(const struct wfi_key *key);

/* The primitives' device headers, as one text with no #include. */
extern const char wfi_kernel_library[];
