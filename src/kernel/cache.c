#include "cache.h"

#include "base/error.h"
#include "cache_folder.h"
#include "compile_setting.h"
#include "file_lock.h"
#include "user/inputs.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static void hash_text(XXH3_state_t *state, const char *text) {
  XXH3_128bits_update(state, text, strlen(text) + 1);
}

static void hash_list(XXH3_state_t *state, const char *const *texts) {
  while (*texts)
    hash_text(state, *texts++);
}

static void hash_variables(XXH3_state_t *state, const char *const *variables) {
  for (; *variables; ++variables) {
    const char *value = getenv(*variables);
    hash_text(state, value ? value : "");
  }
}

static void start_hash(XXH3_state_t *state) {
  XXH3_INITSTATE(state);
  XXH3_128bits_reset(state);
  hash_list(state, wfi_compiler_flags);
}

static void print_hash(const XXH3_state_t *state, char hash[WFI_HASH_TEXT_BYTES]) {
  const XXH128_hash_t digest = XXH3_128bits_digest(state);
  snprintf(hash, WFI_HASH_TEXT_BYTES, "%016llx%016llx", (unsigned long long)digest.high64,
           (unsigned long long)digest.low64);
}

void wfi_hash_with_flags(const char *const *texts, size_t count, char hash[WFI_HASH_TEXT_BYTES]) {
  XXH3_state_t state;
  start_hash(&state);
  for (size_t i = 0; i < count; ++i)
    hash_text(&state, texts[i]);
  print_hash(&state, hash);
}

struct request {
  const char *target, *source;
  const char *const *flags;
  struct wfi_compiler compiler;
  struct wfi_cache_folder folder;
};

/* A file's name covers what is known without a compiler. The file itself says what else it depends on. */
static void make_key(const struct request *request, uint64_t compiler_name, char key[WFI_HASH_TEXT_BYTES]) {
  XXH3_state_t state;
  start_hash(&state);
  XXH3_128bits_update(&state, &compiler_name, sizeof compiler_name);
  hash_list(&state, (const char *[]){request->target, request->source, NULL});
  hash_variables(&state, wfi_include_variables);
  hash_variables(&state, wfi_compiler_variables);
  hash_list(&state, request->flags);
  print_hash(&state, key);
}

/* A file is an image, the list of its inputs, and this. */
struct footer {
  uint64_t image_bytes, program, answer;
  uint64_t checksum; /* it covers the key, so a file under another's name fails it too */
};

static uint64_t checksum(const char *key, struct wfi_bytes image, struct wfi_bytes inputs,
                         const struct footer *footer) {
  uint64_t sum = XXH3_64bits(key, strlen(key));
  sum = XXH3_64bits_withSeed(image.data, image.size, sum);
  sum = XXH3_64bits_withSeed(inputs.data, inputs.size, sum);
  return XXH3_64bits_withSeed(footer, offsetof(struct footer, checksum), sum);
}

/* If the file is whole and up to date, it is cut down to its image. */
static bool take_image(struct wfi_bytes *file, const char *key, const struct wfi_compiler *compiler) {
  struct footer footer;
  if (file->size <= sizeof footer)
    return false;
  const size_t size = file->size - sizeof footer;
  memcpy(&footer, file->data + size, sizeof footer);
  if (footer.image_bytes > size)
    return false;
  const struct wfi_bytes inputs = {file->data + footer.image_bytes, size - footer.image_bytes};
  file->size = footer.image_bytes;
  /* A wrapper may outlast the compiler behind it. */
  const bool is_same = footer.answer == compiler->answer;
  return footer.checksum == checksum(key, *file, inputs, &footer) && (is_same || !compiler->answers) &&
         (footer.program == compiler->program || compiler->program == WFI_NO_FILE) &&
         wfi_inputs_unchanged(inputs, is_same);
}

static bool read_stored(const struct request *request, uint64_t compiler_name, struct wfi_bytes *image) {
  char key[WFI_HASH_TEXT_BYTES];
  make_key(request, compiler_name, key);
  for (enum wfi_cache_place place = WFI_OWN_CACHE; place <= WFI_SITE_CACHE; ++place) {
    if (!wfi_read_cache_file(&request->folder, place, key, image))
      continue;
    if (take_image(image, key, &request->compiler))
      return true;
    free(image->data);
  }
  return false;
}

static void store(const struct request *request, struct wfi_bytes image, struct wfi_bytes inputs) {
  char key[WFI_HASH_TEXT_BYTES];
  make_key(request, request->compiler.name, key);
  struct footer footer = {image.size, request->compiler.program, request->compiler.answer, 0};
  footer.checksum = checksum(key, image, inputs, &footer);
  wfi_write_cache_file(&request->folder, key,
                       (const struct wfi_bytes[]){image, inputs, {(char *)&footer, sizeof footer}}, 3);
}

static wf_status compile(const struct request *request, bool stores, struct wfi_bytes *image) {
  struct wfi_inputs inputs = {0};
  if (stores)
    wfi_inputs_predict(&inputs, request->source, request->flags);
  struct wfi_compiler_reading reading = {0};
  const wf_status status = wfi_compile(request->target, request->source, request->flags, image, &reading);
  const struct wfi_bytes list =
      stores && status == WF_OK ? wfi_inputs_finish(&inputs, &reading) : (struct wfi_bytes){0};
  if (list.data)
    store(request, *image, list);
  free(list.data);
  free(reading.rule);
  free(reading.folders);
  wfi_inputs_free(&inputs);
  return status;
}

/* A process waits for one other at most. If that one stored nothing, the rest compile side by side. */
static wf_status compile_once(const struct request *request, struct wfi_bytes *image, bool *was_cached) {
  char key[WFI_HASH_TEXT_BYTES];
  make_key(request, request->compiler.name, key);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", request->folder.path, key);
  struct wfi_file_lock lock;
  (void)wfi_lock_file(&lock, path, request->folder.wait_seconds);
  *was_cached = read_stored(request, request->compiler.name, image);
  const wf_status status = *was_cached ? WF_OK : compile(request, true, image);
  wfi_unlock_file(&lock);
  return status;
}

wf_status wfi_compile_cached(const char *target, const char *source, const char *const *flags,
                             struct wfi_bytes *image, bool *was_cached) {
  static const char *const no_flags[] = {NULL};
  struct request request = {.target = target, .source = source, .flags = flags ? flags : no_flags};
  const struct wfi_compiler *compiler = &request.compiler;
  WFI_TRY(wfi_check_may_compile());
  wfi_find_cache_folder(&request.folder);
  const bool has_cache = (request.folder.path[0] || request.folder.site[0]) &&
                         wfi_compiler_identify(request.flags, &request.compiler) == WF_OK &&
                         compiler->program != WFI_UNREADABLE_FILE;
  *was_cached = has_cache &&
                (read_stored(&request, compiler->name, image) ||
                 (compiler->program == WFI_NO_FILE && read_stored(&request, compiler->default_name, image)));
  if (*was_cached)
    return WF_OK;
  return has_cache && request.folder.path[0] ? compile_once(&request, image, was_cached)
                                             : compile(&request, false, image);
}
