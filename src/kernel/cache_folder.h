/* The cache's folder and files. They hold code that this process will run, so only the user's own are used.
 */
#pragma once
#include "base/files.h"
#include <limits.h>

enum { WFI_CACHE_FOLDER_BYTES = PATH_MAX - 64 };

struct wfi_cache_folder {
  char path[WFI_CACHE_FOLDER_BYTES]; /* empty if there is no cache */
  char problem[1024];                /* empty unless a folder was refused, or cannot be written */
};

/* Makes the folder if it is missing. */
void wfi_find_cache_folder(struct wfi_cache_folder *folder);
bool wfi_read_cache_file(const struct wfi_cache_folder *folder, const char *name, struct wfi_bytes *contents);
/* The file is the parts in turn. It appears whole or not at all. */
void wfi_write_cache_file(const struct wfi_cache_folder *folder, const char *name,
                          const struct wfi_bytes *parts, size_t count);
