/* The steps of `wavefold bundle`. Each record in its folder becomes a bundle of one kernel, and those are
 * then merged into the user's file. */
#include "base/error.h"
#include "base/text.h"
#include "bundle_file.h"
#include "config/architectures.h"
#include "file_lock.h"
#include "recipe.h"
#include "recipe_compile.h"
#include "records.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wavefold/tuning.h>

#define COMPILED_ENDING ".compiled"
enum { LOCK_SECONDS = 600 };

/* A file that is missing or empty has no kernels yet. */
static wf_status read_old(const char *path, struct wfi_bundle *bundle) {
  *bundle = (struct wfi_bundle){0};
  struct stat facts;
  const bool is_new =
      stat(path, &facts) == 0 ? S_ISREG(facts.st_mode) && facts.st_size == 0 : errno == ENOENT;
  return is_new ? WF_OK : wfi_read_bundle(path, bundle);
}

wf_status wf_bundle_check_target_(const char *target) {
  struct wfi_bytes code = {0};
  bool was_cached = false;
  WFI_TRY(wfi_compile_cached(target, "extern \"C\" { int wavefold_probe(); }", NULL, &code, &was_cached));
  free(code.data);
  wf_device_info device = {.struct_size = sizeof device};
  if (wfi_check_pretended_target(target) == WF_OK)
    return WF_OK;
  const bool is_here = wf_device_describe(0, &device) == WF_OK && wfi_runs_on(device.arch, target);
  return is_here ? WF_OK : wfi_check_pretended_target(target);
}

static wf_status list_targets(const struct wfi_bundle *old, const char *path) {
  struct wfi_text text;
  FILE *list = wfi_text_open(&text);
  for (size_t i = 0; list && i < old->count; ++i) /* they are sorted by target */
    if (i == 0 || strcmp(old->kernels[i].target, old->kernels[i - 1].target) != 0)
      fprintf(list, "%s\n", old->kernels[i].target);
  char *targets = wfi_text_close(&text);
  const wf_status status = targets ? wfi_replace_file(path, targets, text.size, false) : wfi_out_of_memory();
  free(targets);
  return status;
}

wf_status wf_bundle_begin_(const char *path, const char *folder, const char *targets) {
  char list[PATH_MAX];
  snprintf(list, sizeof list, "%s/" WFI_TARGETS_FILE, folder);
  struct wfi_bundle old;
  wf_status status = read_old(path, &old);
  if (status == WF_OK)
    status = targets ? wfi_replace_file(list, targets, strlen(targets), false) : list_targets(&old, list);
  wfi_close_bundle(&old);
  return status;
}

wf_status wf_bundle_unpack_(const char *path, const char *folder, int all) {
  char library[WFI_LIBRARY_TEXT_BYTES];
  wfi_library_text(library);
  struct wfi_bundle old;
  wf_status status = read_old(path, &old);
  for (size_t i = 0; i < old.count && status == WF_OK; ++i)
    if (all || old.kernels[i].bytes == 0 || strcmp(old.kernels[i].library, library) != 0)
      status = wfi_write_record(folder, old.kernels[i].entry);
  wfi_close_bundle(&old);
  return status;
}

/* The working directory and flags that the program had. If that folder is gone, the command's serves. */
static wf_status take_programs_place(json_t *record) {
  const char *stored[2] = {"", ""};
  const char *release = WAVEFOLD_VERSION;
  (void)json_unpack(record, "{s?s,s?s,s?s}", "folder", &stored[0], "flags", &stored[1], "recorded_by",
                    &release);
  if (strcmp(release, WAVEFOLD_VERSION) != 0)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "the program uses Wavefold %.32s, and this command is of " WAVEFOLD_VERSION, release);
  char *folder = wfi_text_from_json(stored[0]);
  char *flags = wfi_text_from_json(stored[1]);
  const bool has_memory = folder && flags && setenv("WAVEFOLD_FLAGS", flags, 1) == 0;
  if (has_memory && chdir(folder) != 0)
    json_object_del(record, "folder");
  free(folder);
  free(flags);
  return has_memory ? WF_OK : wfi_out_of_memory();
}

/* Makes the record an entry of an index. */
static wf_status complete(json_t *record, const struct wfi_inputs *inputs) {
  char id[WFI_HASH_TEXT_BYTES];
  char library[WFI_LIBRARY_TEXT_BYTES];
  wfi_library_text(library);
  if (!wfi_identify(json_object_get(record, "recipe"), id) ||
      json_object_update_new(record, json_pack("{ss,ss,s[]}", "id", id, "library", library, "files")) != 0)
    return wfi_out_of_memory();
  json_t *files = json_object_get(record, "files");
  uint64_t digest = 0;
  size_t at = 0;
  for (const char *path; (path = wfi_next_present_input(inputs, &at, &digest));)
    if (json_array_append_new(
            files, json_pack("[oo]", wfi_text_to_json(path), json_sprintf("%" PRIx64, digest))) != 0)
      return wfi_out_of_memory();
  json_object_del(record, "recorded_by");
  if (json_array_size(files) == 0)
    json_object_del(record, "folder");
  return WF_OK;
}

static wf_status compile_record(json_t *record, const char *path) {
  const char *target = NULL;
  json_t *recipe = NULL;
  if (json_unpack(record, "{ss,so}", "target", &target, "recipe", &recipe) != 0)
    return wfi_fail(WF_ERROR_IO, "%s: this is no record of a kernel", path);
  WFI_TRY(take_programs_place(record));
  struct wfi_bytes code = {0};
  struct wfi_inputs inputs = {0};
  wf_status status = wfi_compile_recipe(target, recipe, &code, &inputs);
  if (status == WF_OK) {
    status = complete(record, &inputs);
  } else {
    char kernel[WFI_DESCRIPTION_BYTES];
    wfi_describe_recipe(recipe, kernel);
    wfi_prefix_error("cannot compile for %s the %skernel %s", target,
                     json_object_get(record, "library") ? "bundle's earlier " : "", kernel);
  }
  char compiled[PATH_MAX];
  snprintf(compiled, sizeof compiled, "%s" COMPILED_ENDING, path);
  if (status == WF_OK)
    status = wfi_write_bundle(compiled, &(struct wfi_bundled){record, .code = code.data, .bytes = code.size},
                              1, false);
  wfi_inputs_free(&inputs);
  free(code.data);
  return status;
}

wf_status wf_bundle_compile_(const char *record_path) {
  json_error_t error;
  json_t *record = json_load_file(record_path, 0, &error);
  const wf_status status =
      record ? compile_record(record, record_path) : wfi_fail(WF_ERROR_IO, "%s: %s", record_path, error.text);
  json_decref(record);
  return status;
}

static int by_target_and_id(const void *left, const void *right) {
  const struct wfi_bundled *a = left;
  const struct wfi_bundled *b = right;
  const int order = strcmp(a->target, b->target);
  return order != 0 ? order : strcmp(a->id, b->id);
}

/* The old bundle is the last of `parts`. Of its kernels, those stay that no new one replaces. */
static wf_status write_merged(const char *path, const struct wfi_bundle *parts, size_t fresh,
                              size_t counts[2]) {
  const struct wfi_bundle *old = &parts[fresh];
  struct wfi_bundled *kernels = calloc(fresh + old->count + 1, sizeof *kernels);
  if (!kernels)
    return wfi_out_of_memory();
  size_t count = 0;
  for (; count < fresh; ++count)
    kernels[count] = parts[count].kernels[0];
  qsort(kernels, count, sizeof *kernels, by_target_and_id);
  for (size_t i = 0; i < old->count; ++i)
    if (!bsearch(&old->kernels[i], kernels, fresh, sizeof *kernels, by_target_and_id))
      kernels[count++] = old->kernels[i];
  qsort(kernels, count, sizeof *kernels, by_target_and_id);
  counts[0] = counts[1] = 0;
  for (size_t i = 0; i < count; ++i)
    ++counts[kernels[i].bytes == 0];
  const wf_status status = wfi_write_bundle(path, kernels, count, true);
  free(kernels);
  return status;
}

static int is_compiled(const struct dirent *file) {
  return fnmatch("*" COMPILED_ENDING, file->d_name, 0) == 0;
}

static wf_status merge(const char *path, const char *folder, size_t counts[2]) {
  struct dirent **files = NULL;
  const int fresh = scandir(folder, &files, is_compiled, NULL);
  if (fresh < 0)
    return wfi_fail(WF_ERROR_IO, "%s: cannot open it: %s", folder, strerror(errno));
  struct wfi_bundle *parts = calloc((size_t)fresh + 1, sizeof *parts);
  wf_status status = parts ? read_old(path, &parts[fresh]) : wfi_out_of_memory();
  for (int i = 0; i < fresh; ++i) {
    char part[PATH_MAX];
    snprintf(part, sizeof part, "%s/%s", folder, files[i]->d_name);
    free(files[i]);
    if (status == WF_OK)
      status = wfi_read_bundle(part, &parts[i]);
  }
  if (status == WF_OK)
    status = write_merged(path, parts, (size_t)fresh, counts);
  for (int i = 0; parts && i <= fresh; ++i)
    wfi_close_bundle(&parts[i]);
  free(parts);
  free(files);
  return status;
}

/* Under mpirun, each rank may have a command of its own. */
wf_status wf_bundle_merge_(const char *path, const char *folder, size_t *counts) {
  struct wfi_file_lock lock;
  enum wfi_lock_outcome outcome = WFI_LOCK_WAS_RELEASED;
  while (outcome == WFI_LOCK_WAS_RELEASED)
    outcome = wfi_lock_file(&lock, path, LOCK_SECONDS);
  if (outcome == WFI_LOCK_TIMED_OUT)
    return wfi_fail(WF_ERROR_IO, "another process has held %s for %d seconds", lock.path, LOCK_SECONDS);
  const wf_status status = merge(path, folder, counts);
  wfi_unlock_file(&lock);
  return status;
}
