#include "tune/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* FNV-1a. It only names the file, whose first line is compared in full. */
static uint32_t hash_of(const json_t *header) {
  char *text = json_dumps(header, JSON_COMPACT);
  uint32_t hash = 2166136261U;
  for (const char *at = text; at && *at; ++at)
    hash = (hash ^ (unsigned char)*at) * 16777619U;
  free(text);
  return hash;
}

static char *choose_path(const char *given, const struct device *device, const json_t *header) {
  char folder[PATH_MAX];
  char *path = NULL;
  if (!given && wf_table_folder(folder, sizeof folder) != WF_OK)
    die("%s; name a file with --journal", wf_last_error());
  if ((given ? asprintf(&path, "%s", given)
             : asprintf(&path, "%s/%s-%08" PRIx32 ".jsonl", folder, device->info.arch, hash_of(header))) < 0)
    die("out of memory");
  return path;
}

/* A folder that cannot be made shows when the file is opened. */
static void make_parents(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    (void)mkdir(path, 0777);
    *slash = '/';
  }
}

/* Whole or not at all: with half of its first line, a file would no longer pass for a journal. */
static void append(const struct journal *journal, const char *line) {
  const off_t end = lseek(journal->file, 0, SEEK_END);
  if (dprintf(journal->file, "%s\n", line) >= 0)
    return;
  const int cause = errno;
  die("cannot write %s: %s", journal->path, strerror(ftruncate(journal->file, end) == 0 ? cause : errno));
}

static void write_line(const struct journal *journal, const json_t *line) {
  char *text = json_dumps(line, JSON_REAL_PRECISION(6));
  if (!text)
    die("out of memory");
  append(journal, text);
  free(text);
}

static void require_same_key(const struct journal *journal, const json_t *found, const json_t *header) {
  if (number_at(found, "format") != RESULTS_FORMAT)
    die("%s has format %g, and this release writes format %d; start again with --fresh", journal->path,
        number_at(found, "format"), RESULTS_FORMAT);
  const char *key = NULL;
  json_t *ours = NULL;
  json_object_foreach(json_object_get(header, "device"), key, ours) {
    if (!json_equal(ours, json_object_get(json_object_get(found, "device"), key)))
      die("%s is from another device or build: its \"%s\" differs; name another --journal, or start again "
          "with --fresh",
          journal->path, key);
  }
}

struct journal journal_open(const char *path, const struct device *device, bool fresh) {
  json_t *header = results_header("tune", device);
  struct journal journal = {.path = choose_path(path, device, header)};
  make_parents(journal.path);
  journal.file = open(journal.path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (journal.file < 0)
    die("cannot write %s: %s", journal.path, strerror(errno));
  if (flock(journal.file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    die("another `wavefold tune` is using %s; two at once would spoil each other's times", journal.path);

  char *text = read_results(journal.path);
  const size_t length = strlen(text);
  const bool is_cut_short = length > 0 && text[length - 1] != '\n';
  journal.earlier = parse_lines(text);
  free(text);
  const json_t *found = json_array_get(journal.earlier, 0);
  if (length > 0 && strcmp(text_at(found, "kind"), "tune") != 0)
    die("%s is not a journal of `wavefold tune`, so it is left alone; name another --journal", journal.path);

  if (fresh || length == 0) {
    if (length > 0 && ftruncate(journal.file, 0) != 0)
      die("cannot empty %s: %s", journal.path, strerror(errno));
    json_array_clear(journal.earlier);
    write_line(&journal, header);
  } else {
    require_same_key(&journal, found, header);
    if (is_cut_short)
      append(&journal, "");
  }
  json_decref(header);
  return journal;
}

void journal_close(struct journal *journal) {
  close(journal->file);
  json_decref(journal->earlier);
  free(journal->path);
}

static bool replay_line(const json_t *line, struct study *study) {
  wf_config config = {.struct_size = sizeof config};
  if (strcmp(text_at(line, "primitive"), wf_primitive_name(study->primitive->id)) != 0 ||
      strcmp(text_at(line, "type"), wf_type_name(study->type)) != 0 ||
      wf_config_parse(text_at(line, "config"), &config) != WF_OK)
    return false;
  const size_t index = study_find(study, &config);
  if (index == NO_CANDIDATE)
    return false;
  struct candidate *candidate = &study->candidates[index];
  /* Any other failure may have come of a shortage of memory or disk, and is quick to try again. */
  static const enum outcome lasting[] = {SPILLS, HANGS, IS_WRONG};
  for (size_t i = 0; i < COUNT(lasting); ++i)
    if (strcmp(text_at(line, "outcome"), outcome_names[lasting[i]]) == 0) {
      candidate->outcome = lasting[i];
      return true;
    }
  for (size_t size = 0; size < study->size_count; ++size)
    if (strcmp(text_at(line, "outcome"), outcome_names[SOUND]) == 0 && number_at(line, "seconds") > 0 &&
        number_at(line, "n") == (double)study->sizes[size]) {
      candidate->seconds[size] = number_at(line, "seconds");
      return true;
    }
  return false;
}

size_t journal_replay(const struct journal *journal, struct study *study) {
  size_t count = 0;
  for (size_t i = 1; i < json_array_size(journal->earlier); ++i)
    count += replay_line(json_array_get(journal->earlier, i), study);
  return count;
}

void journal_write(struct journal *journal, const struct study *study, size_t size, const wf_config *config,
                   json_t *fields) {
  json_t *line = json_pack("{s:s, s:s, s:I, s:s}", "primitive", wf_primitive_name(study->primitive->id),
                           "type", wf_type_name(study->type), "n", (json_int_t)study->sizes[size], "config",
                           config_text(config).chars);
  json_object_update_new(line, fields);
  write_line(journal, line);
  json_decref(line);
}
