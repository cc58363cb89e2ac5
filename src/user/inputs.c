#include "inputs.h"

#include "base/error.h"
#include "includes.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_HEADER_BYTES = 256 << 20 };

struct wfi_input {
  char *path;
  uint64_t digest;
  bool is_compilers; /* it is in a folder that only the compiler knows */
  dev_t folder_device;
  ino_t folder;
};

/* The array with room for one more item, or NULL. */
static void *grown(struct wfi_inputs *inputs, void *array, size_t count, size_t item_bytes) {
  void *larger = realloc(array, (count + 1) * item_bytes);
  inputs->is_incomplete |= !larger;
  return larger;
}

static char *joined(struct wfi_inputs *inputs, struct wfi_span folder, struct wfi_span name) {
  char *path = NULL;
  if (asprintf(&path, "%.*s%s%.*s", (int)folder.length, folder.start,
               folder.length > 0 && folder.start[folder.length - 1] != '/' ? "/" : "", (int)name.length,
               name.start) >= 0)
    return path;
  inputs->is_incomplete = true;
  return NULL;
}

static struct wfi_span whole(const char *text) { return (struct wfi_span){text, strlen(text)}; }

static struct wfi_span folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (struct wfi_span){path, (size_t)(slash + 1 - path)} : whole("./");
}

/* Each ends in a slash. */
static void add_folder(struct wfi_inputs *inputs, struct wfi_span name) {
  char **folders = grown(inputs, inputs->folders, inputs->folder_count, sizeof *folders);
  if (!folders)
    return;
  inputs->folders = folders;
  folders[inputs->folder_count] = joined(inputs, name.length > 0 ? name : whole("."), whole(""));
  inputs->folder_count += folders[inputs->folder_count] != NULL;
}

static void add_folders(struct wfi_inputs *inputs, const char *list, char separator) {
  for (const char *end; list; list = *end ? end + 1 : NULL) {
    end = strchrnul(list, separator);
    add_folder(inputs, (struct wfi_span){list, (size_t)(end - list)});
  }
}

static bool has_file(const struct wfi_inputs *inputs, const char *path) {
  for (size_t i = 0; i < inputs->file_count; ++i)
    if (strcmp(inputs->files[i].path, path) == 0)
      return true;
  return false;
}

/* One missing folder stands for all the headers that could be in it, which keeps the list quick to check. */
static void cut_to_first_missing(char *path) {
  for (char *slash; (slash = strrchr(path, '/')) && slash > path;) {
    *slash = '\0';
    if (access(path, F_OK) == 0 || errno != ENOENT) {
      *slash = '/';
      return;
    }
  }
}

static void add_file(struct wfi_inputs *inputs, struct wfi_span folder, struct wfi_span name,
                     bool is_compilers) {
  char *path = joined(inputs, name.start[0] == '/' ? whole("") : folder, name);
  if (!path)
    return;
  const uint64_t digest = wfi_file_digest(path);
  if (digest == WFI_NO_FILE)
    cut_to_first_missing(path);
  struct wfi_input *files =
      has_file(inputs, path) ? NULL : grown(inputs, inputs->files, inputs->file_count, sizeof *files);
  if (!files) {
    free(path);
    return;
  }
  inputs->files = files;
  files[inputs->file_count++] =
      (struct wfi_input){.path = path, .digest = digest, .is_compilers = is_compilers};
}

static bool exists(const struct wfi_input *file) {
  return file->digest != WFI_NO_FILE && file->digest != WFI_FOLDER;
}

static void add_candidates(struct wfi_inputs *inputs, struct wfi_span own_folder,
                           struct wfi_include include) {
  if (include.is_quoted)
    add_file(inputs, own_folder, include.name, false);
  else if (include.name.start[0] == '/')
    add_file(inputs, whole(""), include.name, false);
  for (size_t i = 0; i < inputs->folder_count; ++i)
    add_file(inputs, whole(inputs->folders[i]), include.name, false);
}

static void scan_text(struct wfi_inputs *inputs, const char *text, struct wfi_span folder) {
  struct wfi_include include;
  for (const char *at = text; wfi_next_include(text, &at, &include);) {
    if (include.name.length > 0)
      add_candidates(inputs, folder, include);
    else if (include.is_test)
      inputs->has_computed_test = true;
    else
      inputs->has_computed_name = true;
  }
}

/* Headers that include each other through ".." would otherwise give ever longer paths. */
static bool is_scanned_already(struct wfi_inputs *inputs, struct wfi_input *file) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%.*s", (int)folder_of(file->path).length, folder_of(file->path).start);
  struct stat facts;
  if (stat(folder, &facts) != 0)
    return inputs->is_incomplete = true;
  file->folder_device = facts.st_dev;
  file->folder = facts.st_ino;
  for (const struct wfi_input *other = inputs->files; other < file; ++other)
    if (other->digest == file->digest && other->folder == file->folder &&
        other->folder_device == file->folder_device)
      return true;
  return false;
}

/* The list grows meanwhile, and what joins it is scanned too. */
static void scan_files(struct wfi_inputs *inputs, size_t first) {
  for (size_t i = first; i < inputs->file_count; ++i) {
    struct wfi_input *file = &inputs->files[i];
    if (!exists(file) || file->is_compilers || is_scanned_already(inputs, file))
      continue;
    struct wfi_bytes text = {0};
    if (wfi_read_file(file->path, MAX_HEADER_BYTES, &text) == WF_OK)
      scan_text(inputs, text.data, folder_of(file->path));
    else
      inputs->is_incomplete = true;
    free(text.data);
  }
}

void wfi_inputs_predict(struct wfi_inputs *inputs, const char *source, const char *const *flags) {
  *inputs = (struct wfi_inputs){0};
  clock_gettime(CLOCK_REALTIME, &inputs->started);
  for (const char *const *flag = flags; *flag; ++flag)
    if (wfi_folder_in_flag(*flag))
      add_folder(inputs, whole(wfi_folder_in_flag(*flag)));
  for (const char *const *variable = wfi_include_variables; *variable; ++variable)
    add_folders(inputs, getenv(*variable), ':');

  for (const char *const *flag = flags; *flag; ++flag) {
    if (wfi_header_in_flag(*flag))
      add_candidates(inputs, whole("."),
                     (struct wfi_include){whole(wfi_header_in_flag(*flag)), .is_quoted = true});
    inputs->is_incomplete |= wfi_flag_reads_other_files(*flag);
  }
  scan_text(inputs, source, whole("."));
  scan_files(inputs, 0);
}

/* Compilers leave out a leading "./". */
static const char *name_within(const char *folder, const char *path) {
  while (strncmp(folder, "./", 2) == 0)
    folder += 2;
  while (strncmp(path, "./", 2) == 0)
    path += 2;
  const bool is_within = strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] != '/';
  return is_within ? path + strlen(folder) : NULL;
}

static bool is_later(struct timespec a, struct timespec b) {
  return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* The first `users` folders come from the user, in no known order. The rest are in the compiler's order. */
static void add_read_file(struct wfi_inputs *inputs, const char *path, size_t users) {
  bool is_compilers = path[0] == '/';
  for (size_t found = 0; found < inputs->folder_count; ++found) {
    const char *name = name_within(inputs->folders[found], path);
    is_compilers &= !name || found >= users;
    for (size_t earlier = 0; name && (earlier < found || earlier < users); ++earlier)
      add_file(inputs, whole(inputs->folders[earlier]), whole(name), earlier >= users);
  }
  add_file(inputs, whole(""), whole(path), is_compilers);
}

/* A file that is first seen now may have been another when the compiler read it. */
static bool any_changed_since_start(const struct wfi_inputs *inputs, size_t first) {
  struct stat facts;
  for (const struct wfi_input *file = inputs->files + first; file < inputs->files + inputs->file_count;
       ++file)
    if (exists(file) && (stat(file->path, &facts) != 0 || is_later(facts.st_ctim, inputs->started)))
      return true;
  return false;
}

static void add_reading(struct wfi_inputs *inputs, const struct wfi_compiler_reading *reading) {
  const size_t users = inputs->folder_count;
  const size_t predicted = inputs->file_count;
  add_folders(inputs, reading->folders, '\n');
  char *rule = reading->rule;
  (void)wfi_next_rule_word(&rule); /* the output */
  const char *source = wfi_next_rule_word(&rule);
  for (const char *path; (path = wfi_next_rule_word(&rule));) {
    /* The source's temporary folder is gone, and a path that leads through it can no longer be followed. */
    inputs->is_incomplete |= strncmp(path, source, folder_of(source).length) == 0;
    add_read_file(inputs, path, users);
  }
  scan_files(inputs, predicted);
  inputs->is_incomplete |= inputs->file_count > predicted && any_changed_since_start(inputs, predicted);
}

/* A stored line is a digest, a letter for whose file it is, and a path. It ends in a NUL. */
enum { DIGEST_DIGITS = 16, COMPILERS = 'x', USERS = 'u' };

struct wfi_bytes wfi_inputs_finish(struct wfi_inputs *inputs, const struct wfi_compiler_reading *reading) {
  if (reading->rule && reading->rule[0])
    add_reading(inputs, reading);
  else
    inputs->is_incomplete |= inputs->has_computed_name;

  struct wfi_text text;
  FILE *stream = wfi_text_open(&text);
  for (size_t i = 0; stream && i < inputs->file_count; ++i)
    fprintf(stream, "%0*" PRIx64 "%c%s%c", DIGEST_DIGITS, inputs->files[i].digest,
            inputs->files[i].is_compilers ? COMPILERS : USERS, inputs->files[i].path, '\0');
  struct wfi_bytes list = {wfi_text_close(&text), 0};
  list.size = text.size;
  if (list.data && !inputs->is_incomplete && !inputs->has_computed_test && wfi_inputs_unchanged(list, true))
    return list;
  free(list.data);
  return (struct wfi_bytes){0};
}

bool wfi_inputs_unchanged(struct wfi_bytes list, bool has_compiler) {
  for (const char *line = list.data; line < list.data + list.size; line += strlen(line) + 1) {
    const uint64_t digest = strtoull(line, NULL, 16);
    if ((has_compiler || line[DIGEST_DIGITS] == USERS) &&
        (digest == WFI_UNREADABLE_FILE || digest != wfi_file_digest(line + DIGEST_DIGITS + 1)))
      return false;
  }
  return true;
}

const char *wfi_next_present_input(const struct wfi_inputs *inputs, size_t *at, uint64_t *digest) {
  while (*at < inputs->file_count) {
    const struct wfi_input *file = &inputs->files[(*at)++];
    *digest = file->digest;
    if (exists(file))
      return file->path;
  }
  return NULL;
}

void wfi_inputs_free(struct wfi_inputs *inputs) {
  for (size_t i = 0; i < inputs->file_count; ++i)
    free(inputs->files[i].path);
  for (size_t i = 0; i < inputs->folder_count; ++i)
    free(inputs->folders[i]);
  free(inputs->files);
  free(inputs->folders);
}

wf_status wfi_hash_headers(const char *text, uint64_t *hash) {
  *hash = 0;
  if (!strstr(text, "include"))
    return WF_OK;
  struct wfi_inputs inputs;
  wfi_inputs_predict(&inputs, text, (const char *[]){NULL});
  for (size_t i = 0; i < inputs.file_count; ++i)
    *hash = *hash * 31 + inputs.files[i].digest;
  wfi_inputs_free(&inputs);
  return inputs.is_incomplete ? wfi_fail(WF_ERROR_IO, "cannot read the headers that the text includes")
                              : WF_OK;
}
