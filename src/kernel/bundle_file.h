/* A bundle's bytes: a header, an index in JSON, and the kernels' code objects end to end. */
#pragma once
#include "cache.h"
#include <jansson.h>

enum { WFI_MAX_BUNDLE_BYTES = 1 << 30 };

/* An entry of the index. Its texts are as JSON has them. */
struct wfi_bundled {
  json_t *entry, *recipe;
  json_t *files; /* the user's headers that it may have read, each as its path and its digest */
  const char *id, *target;
  const char *library; /* that compiled it */
  const char *flags;   /* WAVEFOLD_FLAGS */
  const char *code;
  size_t bytes; /* 0 for one that the library had built in */
};

struct wfi_bundle {
  struct wfi_bytes file;
  json_t *index;
  struct wfi_bundled *kernels;
  size_t count;
};

/* Checks all but the checksum, and gives the bundle's own size. */
wf_status wfi_check_bundle_header(const void *data, size_t bytes, size_t *size);
/* Takes `file` over. The caller closes the bundle, whatever the status. */
wf_status wfi_open_bundle(struct wfi_bytes file, struct wfi_bundle *bundle);
wf_status wfi_read_bundle(const char *path, struct wfi_bundle *bundle);
void wfi_close_bundle(struct wfi_bundle *bundle);

/* Of each kernel it takes `entry`, `code` and `bytes`. The file is replaced whole or not at all. */
wf_status wfi_write_bundle(const char *path, const struct wfi_bundled *kernels, size_t count, bool durable);

enum { WFI_LIBRARY_TEXT_BYTES = 96 };
/* The release, and a hash of its device code. Only kernels that this very library compiled are run. */
void wfi_library_text(char text[WFI_LIBRARY_TEXT_BYTES]);
