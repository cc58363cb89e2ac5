#include "bundle_file.h"

#include "base/error.h"
#include "user/headers.h"
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BUNDLE_FORMAT = 1 };

/* Little-endian. */
struct header {
  char magic[8];
  uint64_t format, bytes; /* of the whole */
  uint64_t checksum;      /* XXH3 of all that follows it */
  uint64_t index_bytes;
};
static const char magic[8] = {'W', 'F', 'B', 'U', 'N', 'D', 'L', 'E'};

static uint64_t checksum(struct wfi_bytes file) {
  return XXH3_64bits(file.data + offsetof(struct header, index_bytes),
                     file.size - offsetof(struct header, index_bytes));
}

void wfi_library_text(char text[WFI_LIBRARY_TEXT_BYTES]) {
  char hash[WFI_HASH_TEXT_BYTES];
  wfi_hash_with_flags(wfi_header_texts, wfi_header_count, hash);
  snprintf(text, WFI_LIBRARY_TEXT_BYTES, WAVEFOLD_VERSION " (%.16s)", hash);
}

static wf_status check_size(uint64_t bytes) {
  if (bytes > WFI_MAX_BUNDLE_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle has %llu bytes, and the limit is %d",
                    (unsigned long long)bytes, WFI_MAX_BUNDLE_BYTES);
  return WF_OK;
}

wf_status wfi_check_bundle_header(const void *data, size_t bytes, size_t *size) {
  struct header header;
  WFI_TRY(check_size(bytes));
  if (memcmp(data, magic, bytes < sizeof magic ? bytes : sizeof magic) != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "this is no bundle from `wavefold bundle`");
  if (bytes < sizeof header)
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle is cut short, at %zu bytes", bytes);
  memcpy(&header, data, sizeof header);
  if (header.format != BUNDLE_FORMAT)
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle has format %llu, and this Wavefold reads format %d",
                    (unsigned long long)header.format, BUNDLE_FORMAT);
  if (header.bytes > bytes)
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle is cut short: it has %zu of its %llu bytes", bytes,
                    (unsigned long long)header.bytes);
  if (header.bytes < sizeof header || header.index_bytes > header.bytes - sizeof header)
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle is damaged: its sizes disagree");
  /* Padding is harmless, but a second bundle would be lost. */
  if (bytes - header.bytes >= sizeof magic &&
      memcmp((const char *)data + header.bytes, magic, sizeof magic) == 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "another bundle follows this one; give each by itself");
  *size = header.bytes;
  return WF_OK;
}

static wf_status read_entries(struct wfi_bundle *bundle, const char *code) {
  const char *end = bundle->file.data + bundle->file.size;
  bundle->kernels = calloc(json_array_size(bundle->index) + 1, sizeof *bundle->kernels);
  if (!bundle->kernels)
    return wfi_out_of_memory();
  for (; bundle->count < json_array_size(bundle->index); ++bundle->count) {
    struct wfi_bundled *kernel = &bundle->kernels[bundle->count];
    json_int_t bytes = 0;
    kernel->entry = json_array_get(bundle->index, bundle->count);
    if (json_unpack(kernel->entry, "{so,so,ss,ss,ss,ss,sI}", "recipe", &kernel->recipe, "files",
                    &kernel->files, "id", &kernel->id, "target", &kernel->target, "library", &kernel->library,
                    "flags", &kernel->flags, "bytes", &bytes) != 0 ||
        bytes < 0 || bytes > end - code)
      return wfi_fail(WF_ERROR_ARGUMENT, "the bundle is damaged: entry %zu of its index is not valid",
                      bundle->count);
    kernel->code = code;
    kernel->bytes = (size_t)bytes;
    code += bytes;
  }
  return WF_OK;
}

wf_status wfi_open_bundle(struct wfi_bytes file, struct wfi_bundle *bundle) {
  *bundle = (struct wfi_bundle){.file = file};
  WFI_TRY(wfi_check_bundle_header(file.data, file.size, &bundle->file.size));
  struct header header;
  memcpy(&header, file.data, sizeof header);
  if (header.checksum != checksum(bundle->file))
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle is damaged: its checksum differs");
  json_error_t error = {0};
  bundle->index = json_loadb(file.data + sizeof header, header.index_bytes, 0, &error);
  if (!bundle->index && (!error.text[0] || json_error_code(&error) == json_error_out_of_memory))
    return wfi_out_of_memory();
  if (!json_is_array(bundle->index))
    return wfi_fail(WF_ERROR_ARGUMENT, "the bundle's index cannot be read: %s",
                    bundle->index ? "it is no list" : error.text);
  return read_entries(bundle, file.data + sizeof header + header.index_bytes);
}

wf_status wfi_read_bundle(const char *path, struct wfi_bundle *bundle) {
  *bundle = (struct wfi_bundle){0};
  struct wfi_bytes file;
  WFI_TRY(wfi_read_file(path, WFI_MAX_BUNDLE_BYTES, &file));
  return wfi_blame(path, wfi_open_bundle(file, bundle));
}

void wfi_close_bundle(struct wfi_bundle *bundle) {
  free(bundle->file.data);
  free(bundle->kernels);
  json_decref(bundle->index);
}

static char *print_index(const struct wfi_bundled *kernels, size_t count) {
  json_t *index = json_array();
  bool is_whole = index;
  for (size_t i = 0; i < count && is_whole; ++i)
    is_whole =
        json_object_set_new(kernels[i].entry, "bytes", json_integer((json_int_t)kernels[i].bytes)) == 0 &&
        json_array_append(index, kernels[i].entry) == 0;
  char *text = is_whole ? json_dumps(index, JSON_COMPACT) : NULL;
  json_decref(index);
  return text;
}

static wf_status join(const char *index, const struct wfi_bundled *kernels, size_t count,
                      struct wfi_bytes *file) {
  struct header header = {.format = BUNDLE_FORMAT, .index_bytes = strlen(index)};
  memcpy(header.magic, magic, sizeof magic);
  header.bytes = sizeof header + header.index_bytes;
  for (size_t i = 0; i < count; ++i)
    header.bytes += kernels[i].bytes;
  WFI_TRY(check_size(header.bytes));
  *file = (struct wfi_bytes){malloc(header.bytes), header.bytes};
  if (!file->data)
    return wfi_out_of_memory();
  char *end = mempcpy(mempcpy(file->data, &header, sizeof header), index, header.index_bytes);
  for (size_t i = 0; i < count; ++i)
    if (kernels[i].bytes > 0)
      end = mempcpy(end, kernels[i].code, kernels[i].bytes);
  header.checksum = checksum(*file);
  memcpy(file->data, &header, sizeof header);
  return WF_OK;
}

wf_status wfi_write_bundle(const char *path, const struct wfi_bundled *kernels, size_t count, bool durable) {
  char *index = print_index(kernels, count);
  struct wfi_bytes file = {0};
  wf_status status = index ? wfi_blame(path, join(index, kernels, count, &file)) : wfi_out_of_memory();
  if (status == WF_OK)
    status = wfi_replace_file(path, file.data, file.size, durable);
  free(file.data);
  free(index);
  return status;
}
