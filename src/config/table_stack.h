/* A queue's tables, in the order that they are asked. */
#pragma once
#include "table.h"

struct wfi_table_stack {
  wf_table **tables;
  size_t count;
  bool has_calls;  /* any of them */
  char **problems; /* why files were passed over */
  size_t problem_count;
  const struct wfi_limits *limits;
  uint64_t pretended_n; /* unless 0, every size is looked up as this */
};

/* The user's tables and the built-in ones. A broken file is a problem, not a failure. */
wf_status wfi_stack_init(struct wfi_table_stack *stack, const char *arch, const struct wfi_limits *limits);
void wfi_stack_release(struct wfi_table_stack *stack);

/* Lays a file over the others. */
wf_status wfi_stack_load(struct wfi_table_stack *stack, const char *arch, const char *path);

/* There is always an answer: where no table has an entry, the primitive's default. */
struct wfi_entry wfi_stack_find(const struct wfi_table_stack *stack, bool built_in_only,
                                const struct wfi_tunable *tunable, wf_type type, uint64_t n,
                                const wf_table **table);

/* Generated from configs/. */
extern const wf_table *const wfi_built_in_tables[];
extern const size_t wfi_built_in_table_count;
