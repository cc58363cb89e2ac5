/* A kernel's name, and the source that it stands for. */
#pragma once
#include <stdio.h>
#include <wavefold/config.h>

/* No padding, so that keys compare as bytes. */
struct wfi_key {
  int32_t primitive, in_type, out_type, op;
  int32_t block_size, items_per_thread, lanes, load_method, store_method, pipelined;
};

/* Calls that need the same code get the same key. */
struct wfi_key wfi_make_key(wf_primitive primitive, wf_type in, wf_type out, wf_op op,
                            const wf_config *config, uint32_t wave_size);
int wfi_compare_keys(const void *a, const void *b);

enum { WFI_KERNEL_NAME_BYTES = 128 };
void wfi_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]);
/* The line that defines the kernel, after wfi_kernel_library. */
void wfi_print_entry(FILE *source, const struct wfi_key *key);
/* Both together, from malloc; NULL if there is no memory. */
char *wfi_kernel_source(const struct wfi_key *key);

/* Every device header, as one text with no #include. */
extern const char wfi_kernel_library[];
