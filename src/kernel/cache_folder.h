/* The cache's folders and files. They hold code that this process will run, so only the user's own are used,
 * and those of whoever owns the folder that is named as the site's. */
#pragma once
#include "base/files.h"
#include <limits.h>

enum { WFI_CACHE_FOLDER_BYTES = PATH_MAX - 64 };

struct wfi_cache_folder {
  char path[WFI_CACHE_FOLDER_BYTES]; /* empty if there is no cache */
  char site[WFI_CACHE_FOLDER_BYTES]; /* empty if there is none; it is only read */
  uid_t site_owner;
  uint64_t limit_bytes, wait_seconds;
  char problem[1024]; /* empty unless a folder or a setting was refused, or the folder cannot be written */
};

/* Makes the folder if it is missing. */
void wfi_find_cache_folder(struct wfi_cache_folder *folder);
enum wfi_cache_place { WFI_OWN_CACHE, WFI_SITE_CACHE };
bool wfi_read_cache_file(const struct wfi_cache_folder *folder, enum wfi_cache_place place, const char *name,
                         struct wfi_bytes *contents);
/* The file is the parts in turn. It appears whole or not at all, and older ones make room for it. */
void wfi_write_cache_file(const struct wfi_cache_folder *folder, const char *name,
                          const struct wfi_bytes *parts, size_t count);
