#include "cache.h"

#include "base/error.h"
#include "platform/platform.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"

enum { MAX_IMAGE_BYTES = 256 << 20 };

void wfi_hash_with_flags(const char *const *texts, size_t count, char hash[WFI_HASH_TEXT_BYTES]) {
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_128bits_reset(&state);
  for (const char *const *flag = wfi_compiler_flags; *flag; ++flag)
    XXH3_128bits_update(&state, *flag, strlen(*flag) + 1);
  for (size_t i = 0; i < count; ++i)
    XXH3_128bits_update(&state, texts[i], strlen(texts[i]) + 1);
  const XXH128_hash_t digest = XXH3_128bits_digest(&state);
  snprintf(hash, WFI_HASH_TEXT_BYTES, "%016llx%016llx", (unsigned long long)digest.high64,
           (unsigned long long)digest.low64);
}

/* The files are code that this process will run, so a folder that others can write is not used. */
static bool find_path(const char *key, char path[PATH_MAX]) {
  char folder[PATH_MAX - WFI_HASH_TEXT_BYTES - 1];
  const char *chosen = getenv("WAVEFOLD_CACHE");
  if (chosen && chosen[0]) {
    if (!wfi_env_is_on("WAVEFOLD_CACHE") ||
        snprintf(folder, sizeof folder, "%s", chosen) >= (int)sizeof folder)
      return false;
  } else if (!wfi_xdg_path("XDG_CACHE_HOME", ".cache", "wavefold/kernels", folder, sizeof folder)) {
    return false;
  }
  snprintf(path, PATH_MAX, "%s/%s", folder, key);
  wfi_make_parents(path, 0700);
  struct stat facts;
  return stat(folder, &facts) == 0 && facts.st_uid == geteuid() && (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/* A file is an image and then this. It covers the key, so a file under another's name fails it too. */
static XXH128_hash_t checksum(const char *key, const char *image, size_t size) {
  return XXH3_128bits_withSeed(image, size, XXH3_64bits(key, strlen(key)));
}

static bool read_image(const char *path, const char *key, struct wfi_bytes *image) {
  if (access(path, R_OK) != 0 || wfi_read_file(path, MAX_IMAGE_BYTES, image) != WF_OK)
    return false;
  if (image->size > sizeof(XXH128_hash_t)) {
    image->size -= sizeof(XXH128_hash_t);
    const XXH128_hash_t expected = checksum(key, image->data, image->size);
    if (memcmp(image->data + image->size, &expected, sizeof expected) == 0)
      return true;
  }
  free(image->data);
  return false;
}

static void write_image(const char *path, const char *key, struct wfi_bytes *image) {
  const XXH128_hash_t sum = checksum(key, image->data, image->size);
  char *grown = realloc(image->data, image->size + sizeof sum);
  if (!grown)
    return;
  image->data = grown;
  memcpy(grown + image->size, &sum, sizeof sum);
  (void)wfi_replace_file(path, grown, image->size + sizeof sum, false);
}

wf_status wfi_compile_cached(const char *target, const char *source, const char *const *flags,
                             struct wfi_bytes *image, bool *was_cached) {
  char compiler[WFI_COMPILER_TEXT_BYTES];
  char key[WFI_HASH_TEXT_BYTES];
  char path[PATH_MAX];
  wfi_compiler_name(compiler);
  const char *texts[3 + WFI_MAX_USER_FLAGS] = {compiler, target, source};
  size_t count = 3;
  for (const char *const *flag = flags; flag && *flag; ++flag)
    texts[count++] = *flag;
  wfi_hash_with_flags(texts, count, key);
  const bool has_cache = find_path(key, path);
  *was_cached = has_cache && read_image(path, key, image);
  if (*was_cached)
    return WF_OK;
  WFI_TRY(wfi_compile(target, source, flags, image));
  if (has_cache)
    write_image(path, key, image);
  return WF_OK;
}
