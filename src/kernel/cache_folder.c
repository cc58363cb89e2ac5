#include "cache_folder.h"

#include "base/error.h"
#include "base/text.h"
#include "cache_limit.h"
#include "compile_setting.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wavefold/tuning.h>

enum {
  MAX_FILE_BYTES = 256 << 20,
  USUAL_LIMIT_BYTES = 1 << 30,
  USUAL_WAIT_SECONDS = 120,
  HOUR_SECONDS = 3600
};

static void note_about(struct wfi_cache_folder *folder, const char *subject, const char *what,
                       const char *why) {
  const size_t used = strlen(folder->problem);
  snprintf(folder->problem + used, sizeof folder->problem - used, "%s%.400s %s: %s", used ? "; " : "",
           subject, what, why);
}

static void note_problem(struct wfi_cache_folder *folder, const char *what, const char *why) {
  note_about(folder, folder->path, what, why);
}

enum verdict { SERVES, MISSING, REFUSED };

/* The group may write it, as under umask 002, because each file's owner is checked too. */
static enum verdict examine(struct wfi_cache_folder *folder) {
  char inside[PATH_MAX];
  snprintf(inside, sizeof inside, "%s/.", folder->path);
  wfi_make_parents(inside, 0700);
  struct stat facts;
  if (stat(folder->path, &facts) != 0 || !S_ISDIR(facts.st_mode)) {
    note_problem(folder, "is not used", "no such folder can be made");
    return MISSING;
  }
  if (facts.st_uid != geteuid() || (facts.st_mode & S_IWOTH)) {
    note_problem(folder, "is refused",
                 facts.st_uid != geteuid() ? "another user owns it" : "every user may write it");
    return REFUSED;
  }
  if (faccessat(AT_FDCWD, folder->path, W_OK, AT_EACCESS) != 0)
    note_problem(folder, "takes no new kernels", strerror(errno));
  return SERVES;
}

static enum verdict examine_chosen(struct wfi_cache_folder *folder, const char *chosen) {
  if (!wfi_env_is_on("WAVEFOLD_CACHE"))
    return MISSING;
  if (snprintf(folder->path, sizeof folder->path, "%s", chosen) < (int)sizeof folder->path)
    return examine(folder);
  note_problem(folder, "is not used", "its name is too long");
  return MISSING;
}

static enum verdict examine_default(struct wfi_cache_folder *folder) {
  if (wfi_xdg_path("XDG_CACHE_HOME", ".cache", "wavefold/kernels", folder->path, sizeof folder->path))
    return examine(folder);
  strcpy(folder->path, "the default folder");
  note_problem(folder, "is unknown", "set WAVEFOLD_CACHE, XDG_CACHE_HOME or HOME");
  return MISSING;
}

static void examine_site(struct wfi_cache_folder *folder) {
  const char *site = getenv("WAVEFOLD_SITE_CACHE");
  if (!site || !wfi_env_is_on("WAVEFOLD_SITE_CACHE"))
    return;
  struct stat facts;
  if (strlen(site) >= sizeof folder->site || stat(site, &facts) != 0 || !S_ISDIR(facts.st_mode)) {
    note_about(folder, site, "is not used", "there is no such folder");
  } else if (facts.st_mode & S_IWOTH) {
    note_about(folder, site, "is refused", "every user may write it");
  } else if (faccessat(AT_FDCWD, site, X_OK, AT_EACCESS) != 0) {
    note_about(folder, site, "is not used", strerror(errno));
  } else {
    snprintf(folder->site, sizeof folder->site, "%s", site);
    folder->site_owner = facts.st_uid;
  }
}

static void read_settings(struct wfi_cache_folder *folder) {
  const char *limit = getenv("WAVEFOLD_CACHE_LIMIT");
  if (!limit || !wfi_parse_bytes(limit, &folder->limit_bytes)) {
    folder->limit_bytes = USUAL_LIMIT_BYTES;
    if (limit && limit[0])
      note_about(folder, "WAVEFOLD_CACHE_LIMIT", "is not used", "it must be a whole size, such as 500MiB");
  }
  const char *wait = getenv("WAVEFOLD_CACHE_WAIT");
  if (!wait || !wfi_parse_count(wfi_trimmed(wait), &folder->wait_seconds)) {
    folder->wait_seconds = USUAL_WAIT_SECONDS;
    if (wait && wait[0])
      note_about(folder, "WAVEFOLD_CACHE_WAIT", "is not used", "it must be a whole number of seconds");
  }
}

void wfi_find_cache_folder(struct wfi_cache_folder *folder) {
  folder->path[0] = folder->site[0] = folder->problem[0] = '\0';
  if (wfi_never_compiles()) {
    strcpy(folder->problem, "WAVEFOLD_COMPILE is never");
    return;
  }
  const char *chosen = getenv("WAVEFOLD_CACHE");
  const bool is_chosen = chosen && chosen[0];
  enum verdict verdict = is_chosen ? examine_chosen(folder, chosen) : examine_default(folder);
  if (is_chosen && verdict == REFUSED)
    verdict = examine_default(folder);
  if (verdict != SERVES)
    folder->path[0] = '\0';
  examine_site(folder);
  read_settings(folder);
}

wf_status wf_cache_describe(char *text, size_t capacity) {
  WFI_REQUIRE(text);
  struct wfi_cache_folder folder;
  wfi_find_cache_folder(&folder);
  const int length = snprintf(text, capacity, folder.problem[0] ? "%s%s%s (%s)" : "%s%s%s%s",
                              folder.path[0] ? folder.path : "off", folder.site[0] ? ", and the site's " : "",
                              folder.site, folder.problem);
  if ((size_t)length >= capacity)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `capacity` is %zu, and the text needs %d bytes", __func__,
                    capacity, length + 1);
  return WF_OK;
}

bool wfi_read_cache_file(const struct wfi_cache_folder *folder, enum wfi_cache_place place, const char *name,
                         struct wfi_bytes *contents) {
  const bool is_own = place == WFI_OWN_CACHE;
  const char *within = is_own ? folder->path : folder->site;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", within, name);
  const int file = within[0] ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (file < 0)
    return false;
  struct stat facts;
  const bool is_read = fstat(file, &facts) == 0 &&
                       facts.st_uid == (is_own ? geteuid() : folder->site_owner) &&
                       (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0 &&
                       wfi_read_open_file(file, path, MAX_FILE_BYTES, contents) == WF_OK;
  /* Its time says when it was last used. A thousand ranks need not all set that. */
  if (is_read && is_own && time(NULL) - facts.st_mtime > HOUR_SECONDS)
    (void)futimens(file, NULL);
  close(file);
  return is_read;
}

/* Not wfi_replace_file, which would follow a link that the group had put there, and heed the umask. */
static void write_file(const struct wfi_cache_folder *folder, const char *name, const struct wfi_bytes *parts,
                       size_t count) {
  char path[PATH_MAX];
  char temporary[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder->path, name);
  snprintf(temporary, sizeof temporary, "%s/%s.XXXXXX.tmp", folder->path, name);
  const int file = mkostemps(temporary, (int)strlen(".tmp"), O_CLOEXEC);
  if (file < 0)
    return;
  bool is_written = true;
  for (size_t i = 0; i < count && is_written; ++i)
    is_written = wfi_write_all(file, parts[i].data, parts[i].size);
  if (close(file) != 0 || !is_written || rename(temporary, path) != 0)
    unlink(temporary);
}

void wfi_write_cache_file(const struct wfi_cache_folder *folder, const char *name,
                          const struct wfi_bytes *parts, size_t count) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < count; ++i)
    bytes += parts[i].size;
  if (bytes <= folder->limit_bytes) /* or it would push out every other */
    write_file(folder, name, parts, count);
  wfi_trim_cache(folder->path, folder->limit_bytes);
}
