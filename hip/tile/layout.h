/* The dynamic shared memory that tiles take. Kernels lay it out by these, and the C host code reserves it. */
#pragma once

#ifdef __cplusplus
#define WFI_FOR_BOTH constexpr
#else
#define WFI_FOR_BOTH static inline
#endif

/* A tile in shared memory takes a multiple of this many bytes. */
enum { WFI_BANK_ROW_BYTES = 128 };

/* As wf_method numbers them. */
enum { WFI_DIRECT = 1, WFI_STRIPED, WFI_VECTORIZE, WFI_TRANSPOSE, WFI_WARP_TRANSPOSE };

WFI_FOR_BOTH unsigned long long wfi_in_bank_rows(unsigned long long bytes) {
  return (bytes + WFI_BANK_ROW_BYTES - 1) / WFI_BANK_ROW_BYTES * WFI_BANK_ROW_BYTES;
}

/* Whether loading and storing tiles needs room for one. `store` is `load` where nothing is stored. Tiles are
 * regular if all are whole, and start at multiples of 16 bytes. */
WFI_FOR_BOTH int wfi_exchanges_tiles(unsigned block_size, int load, int store, int are_regular) {
  return block_size > 1 &&
         (load >= WFI_TRANSPOSE || store != load || (load == WFI_VECTORIZE && !are_regular));
}
