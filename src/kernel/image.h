/* Named kernels as code objects, and the image file that carries one. */
#pragma once
#include "base/files.h"
#include "user/inputs.h"

/* `function`, if not NULL, is the one kernel to export. Otherwise the text is a whole file, `file_name`.
 * `inputs`, if not NULL, gets the files that it may read. */
wf_status wfi_compile_named(const char *target, const char *file_name, const char *text, const char *function,
                            const char *flags, struct wfi_bytes *code, bool *was_cached,
                            struct wfi_inputs *inputs);
/* Checks an image whole, and that it suits `target`. `code` then points into it. */
wf_status wfi_open_image(const void *image, size_t bytes, const char *target, const void **code,
                         size_t *code_bytes);
