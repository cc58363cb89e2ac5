#include "image.h"

#include "base/error.h"
#include "base/text.h"
#include "cache.h"
#include "config/architectures.h"
#include "registry.h"
#include "user/compile_errors.h"
#include "user/flags.h"
#include "user/keep.h"
#include "user/source.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wavefold/kernels.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { IMAGE_FORMAT = 1, MAX_SOURCE_BYTES = 16 << 20 };

/* Little-endian, and followed by the code object. */
struct header {
  char magic[8];
  uint64_t format, code_bytes, checksum; /* XXH3 of all that follows it */
  char target[64];
};
static const char magic[8] = {'W', 'A', 'V', 'E', 'F', 'O', 'L', 'D'};

/* The compiler gets the source as text, and must still find the headers that lie beside its file. */
static void search_beside(const char *file_name, char flag[PATH_MAX], struct wfi_flags *flags) {
  const char *slash = strrchr(file_name, '/');
  snprintf(flag, PATH_MAX, "-iquote%.*s", slash ? (int)(slash + 1 - file_name) : 2, slash ? file_name : "./");
  memmove(flags->words + 1, flags->words, sizeof flags->words - sizeof *flags->words);
  flags->words[0] = flag;
}

wf_status wfi_compile_named(const char *target, const char *file_name, const char *text, const char *function,
                            const char *flags, struct wfi_bytes *code, bool *was_cached,
                            struct wfi_inputs *inputs) {
  if (strnlen(text, MAX_SOURCE_BYTES + 1) > MAX_SOURCE_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "the source is longer than the limit of %d bytes", MAX_SOURCE_BYTES);
  struct wfi_flags split;
  WFI_TRY(wfi_read_flags(flags, &split));
  char beside[PATH_MAX];
  if (!function)
    search_beside(file_name, beside, &split);
  char *source = wfi_named_kernel_source(file_name, text, function, split.macros);
  if (!source)
    return wfi_out_of_memory();
  if (inputs)
    wfi_inputs_predict(inputs, source, split.words);
  wf_status status = wfi_keep_source(basename(file_name), source);
  if (status == WF_OK)
    status = wfi_compile_cached(target, source, split.words, code, was_cached);
  free(source);
  if (status == WF_ERROR_COMPILE)
    wfi_lead_with_first_error(file_name);
  return status;
}

static uint64_t checksum(const void *image, size_t bytes) {
  return XXH3_64bits((const char *)image + offsetof(struct header, target),
                     bytes - offsetof(struct header, target));
}

wf_status wfi_open_image(const void *image, size_t bytes, const char *target, const void **code,
                         size_t *code_bytes) {
  struct header header;
  if (memcmp(image, magic, bytes < sizeof magic ? bytes : sizeof magic) != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "this is no image from `wavefold compile`");
  if (bytes < sizeof header)
    return wfi_fail(WF_ERROR_ARGUMENT, "the image is cut short, at %zu bytes", bytes);
  memcpy(&header, image, sizeof header);
  if (header.format != IMAGE_FORMAT)
    return wfi_fail(WF_ERROR_ARGUMENT, "the image has format %llu, and this Wavefold reads format %d",
                    (unsigned long long)header.format, IMAGE_FORMAT);
  if (header.code_bytes > bytes - sizeof header)
    return wfi_fail(WF_ERROR_ARGUMENT, "the image is cut short: it has %zu of its %llu bytes", bytes,
                    (unsigned long long)header.code_bytes + sizeof header);
  if (header.code_bytes == 0 || header.checksum != checksum(image, sizeof header + header.code_bytes))
    return wfi_fail(WF_ERROR_ARGUMENT, "the image is damaged: its checksum differs");
  header.target[sizeof header.target - 1] = '\0';
  if (!wfi_runs_on(header.target, target))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the image is for the architecture %s, and this device is %s; compile it with --arch %s",
                    header.target, target, target);
  *code = (const char *)image + sizeof header;
  *code_bytes = header.code_bytes;
  return WF_OK;
}

static wf_status choose_target(const char *arch, char target[64]) {
  wf_device_info device = {.struct_size = sizeof device};
  if (!arch)
    arch = wf_device_describe(0, &device) == WF_OK ? device.arch : wfi_built_ins[0].target;
  const struct wfi_span name = wfi_trimmed(arch);
  if (name.length > 63)
    return wfi_fail(WF_ERROR_ARGUMENT, "the architecture's name is longer than the limit of 63 characters");
  snprintf(target, 64, "%.*s", (int)name.length, name.start);
  wfi_lower_case(target);
  return WF_OK;
}

static wf_status make_image(const char *arch, const char *file_name, const char *source, const char *flags,
                            void **image, size_t *bytes) {
  struct header header = {.format = IMAGE_FORMAT};
  memcpy(header.magic, magic, sizeof magic);
  WFI_TRY(choose_target(arch, header.target));
  struct wfi_bytes code;
  bool was_cached = false;
  WFI_TRY(wfi_compile_named(header.target, file_name, source, NULL, flags, &code, &was_cached, NULL));
  const bool exports = memmem(code.data, code.size, WFI_SIGNATURE_LABEL, strlen(WFI_SIGNATURE_LABEL));
  char *made = exports ? malloc(sizeof header + code.size) : NULL;
  if (made) {
    header.code_bytes = code.size;
    memcpy(made, &header, sizeof header);
    memcpy(made + sizeof header, code.data, code.size);
    header.checksum = checksum(made, sizeof header + code.size);
    *image = memcpy(made, &header, sizeof header);
    *bytes = sizeof header + code.size;
  }
  free(code.data);
  if (!exports)
    return wfi_fail(WF_ERROR_COMPILE, "%.256s exports no kernel; add WF_KERNEL(name) after each one",
                    file_name);
  return made ? WF_OK : wfi_out_of_memory();
}

wf_status wf_image_compile(const char *arch, const char *file_name, const char *source, const char *flags,
                           void **image, size_t *bytes) {
  WFI_REQUIRE(file_name);
  WFI_REQUIRE(source);
  WFI_REQUIRE(image);
  WFI_REQUIRE(bytes);
  return wfi_blame(__func__, make_image(arch, file_name, source, flags, image, bytes));
}

void wf_image_free(void *image) { free(image); }
