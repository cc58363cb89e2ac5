/* Keeps the cache within its size. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* A count of bytes, with any unit from K, KB or KiB to T, TB or TiB. All are powers of 1024. */
bool wfi_parse_bytes(const char *text, uint64_t *bytes);
/* Removes the kernels that were used longest ago, and what dead processes left. No other file is touched. */
void wfi_trim_cache(const char *folder, uint64_t limit);
