/* The keys of the random-number kernels, and the source that they stand for. */
#pragma once
#include "kernel/key.h"
#include "kinds.h"

struct wfi_key wfi_random_key(struct wfi_random_kernel kernel, const wf_config *config, uint32_t wave_size);
void wfi_random_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]);
void wfi_print_random_entry(FILE *source, const struct wfi_key *key);

/* These kernels' headers as one text, which follows wfi_user_library. */
extern const char wfi_random_library[];
