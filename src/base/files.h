#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <wavefold/error.h>

/* From malloc, with a NUL after the last byte. */
struct wfi_bytes {
  char *data;
  size_t size;
};

wf_status wfi_read_file(const char *path, size_t limit, struct wfi_bytes *contents);
/* From the file's position on. `path` is for messages. */
wf_status wfi_read_open_file(int file, const char *path, size_t limit, struct wfi_bytes *contents);
/* A hash of the file's bytes, or one of these. */
enum { WFI_NO_FILE, WFI_FOLDER, WFI_UNREADABLE_FILE };
uint64_t wfi_file_digest(const char *path);
/* A failure leaves its cause in errno. */
bool wfi_write_all(int file, const void *data, size_t size);

/* A file that is on no disk. Its path serves this thread until the descriptor is closed. */
enum { WFI_MEMORY_PATH_BYTES = 64 };
struct wfi_memory_file {
  int descriptor;
  char path[WFI_MEMORY_PATH_BYTES];
};
wf_status wfi_open_memory_file(struct wfi_memory_file *file);

/* Renames a new file into place, so that readers see the old one or the new one, whole. A `durable`
 * one also survives a power cut. */
wf_status wfi_replace_file(const char *path, const void *data, size_t size, bool durable);
/* Makes the folders above `path`. A failure shows when the file is written. */
void wfi_make_parents(const char *path, mode_t mode);
/* $variable/tail, or ~/fallback/tail, by the XDG rules. False if there is no home or no room. */
bool wfi_xdg_path(const char *variable, const char *fallback, const char *tail, char *path, size_t capacity);
