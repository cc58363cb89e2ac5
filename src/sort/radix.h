/* The radix sort, of a whole array or of segments. hip/sort/windows.hpp says which kernel sorts what. */
#pragma once
#include "items.h"
#include <vendor/sort.h>

/* A call's `variant`: what travels with its keys. */
enum wfi_carried { WFI_NO_VALUES, WFI_VALUES_OF_4, WFI_VALUES_OF_8, WFI_ANY_VALUES, WFI_KINDS_OF_VALUES };
enum wfi_radix_kernel {
  WFI_SWEEP = 1,
  WFI_IN_BLOCK,
  WFI_IN_WAVES,
  WFI_COUNT_DIGITS,
  WFI_FIND_WINDOWS,
  WFI_RADIX_KERNELS
};

/* A call's `details`. A whole array is one row. */
struct wfi_radix {
  struct wfi_sort_request request;
  struct wfi_value_size value_size;
  bool drops_keys;
  struct wfi_sort_arrays in, out; /* where these lie in the scratch, they may be left out until the launch */

  /* Found by planning. */
  struct wfi_kernel *kernels[WFI_RADIX_KERNELS];
  size_t windows_at, progress_at, spare_keys_at, dropped_keys_at, spare_values_at;
};

void wfi_choose_radix_kernel(const struct wfi_call *call, struct wfi_key *key);
void wfi_list_radix_kernel(wfi_build_in *add, enum wfi_radix_kernel kernel, enum wfi_carried values,
                           wf_type last);
bool wfi_radix_fits_a_block(const struct wfi_call *call, const wf_config *config);
wf_status wfi_plan_radix(struct wfi_call *call);
wf_status wfi_launch_radix(struct wfi_call *call);

/* The `shared_bytes` of configs that are for keys alone, and of those that are for 4 bytes of value too. */
uint64_t wfi_bytes_to_sort_keys(const wf_config *config, wf_type type, bool is_aligned);
uint64_t wfi_bytes_to_sort_pairs(const wf_config *config, wf_type type, bool is_aligned);

extern const struct wfi_primitive wfi_segmented_sort;
