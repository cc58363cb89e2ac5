#include "cache_limit.h"

#include "base/text.h"
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, DAY_SECONDS = 24 * 60 * 60 };

bool wfi_parse_bytes(const char *text, uint64_t *bytes) {
  static const char *const units[][3] = {
      {"", "b", "bytes"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}, {"t", "tb", "tib"}};
  const size_t digits = strspn(text, "0123456789^ \t");
  if (!wfi_parse_count(wfi_trim(text, digits), bytes))
    return false;
  for (size_t power = 0; power < sizeof units / sizeof *units; ++power)
    for (size_t i = 0; i < sizeof *units / sizeof **units; ++i)
      if (wfi_spells(wfi_trimmed(text + digits), units[power][i]))
        return !__builtin_mul_overflow(*bytes, UINT64_C(1) << 10 * power, bytes);
  return false;
}

struct stored {
  char name[KEY_DIGITS + 1];
  struct timespec used;
  uint64_t bytes;
};

struct stock {
  struct stored *files;
  size_t count, room;
  uint64_t bytes;
};

static void add(struct stock *stock, const char *name, const struct stat *facts) {
  if (stock->count == stock->room) {
    struct stored *grown = realloc(stock->files, (2 * stock->room + 64) * sizeof *grown);
    if (!grown)
      return;
    stock->files = grown;
    stock->room = 2 * stock->room + 64;
  }
  struct stored *file = &stock->files[stock->count++];
  *file = (struct stored){.used = facts->st_mtim, .bytes = (uint64_t)facts->st_size};
  memcpy(file->name, name, KEY_DIGITS);
  stock->bytes += file->bytes;
}

static void take_stock(DIR *folder, struct stock *stock) {
  for (const struct dirent *entry; (entry = readdir(folder));) {
    const char *name = entry->d_name;
    struct stat facts;
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS ||
        fstatat(dirfd(folder), name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode) ||
        facts.st_uid != geteuid())
      continue;
    if (!name[KEY_DIGITS])
      add(stock, name, &facts);
    else if (fnmatch(".@(lock|??????.tmp)", name + KEY_DIGITS, FNM_EXTMATCH) == 0 &&
             time(NULL) - facts.st_mtime > DAY_SECONDS)
      unlinkat(dirfd(folder), name, 0);
  }
}

static int by_use(const void *left, const void *right) {
  const struct timespec a = ((const struct stored *)left)->used;
  const struct timespec b = ((const struct stored *)right)->used;
  return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec) : (int)(a.tv_nsec - b.tv_nsec);
}

void wfi_trim_cache(const char *folder, uint64_t limit) {
  DIR *opened = opendir(folder);
  if (!opened)
    return;
  struct stock stock = {0};
  take_stock(opened, &stock);
  if (stock.bytes > limit)
    qsort(stock.files, stock.count, sizeof *stock.files, by_use);
  for (size_t i = 0; i < stock.count && stock.bytes > limit; stock.bytes -= stock.files[i++].bytes)
    unlinkat(dirfd(opened), stock.files[i].name, 0);
  free(stock.files);
  closedir(opened);
}
