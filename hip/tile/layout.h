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

/* Whether a method needs room for a tile. */
WFI_FOR_BOTH int wfi_transposes(unsigned block_size, int method) {
  return block_size > 1 && method >= WFI_TRANSPOSE;
}

/* Whether loading and storing tiles does. Stores are aligned if the output starts at a multiple of 16 bytes.
 */
WFI_FOR_BOTH int wfi_exchanges_tiles(unsigned block_size, int load, int store, int is_aligned) {
  return wfi_transposes(block_size, load) ||
         (block_size > 1 && (store != load || (load == WFI_VECTORIZE && !is_aligned)));
}
