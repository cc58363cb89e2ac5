#include "bundles.h"

#include "base/error.h"
#include "base/locks.h"
#include "base/text.h"
#include "bundle_file.h"
#include "compile_setting.h"
#include "config/architectures.h"
#include "platform/sanitizers.h"
#include "recipe.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wavefold/kernels.h>

enum { REASON_BYTES = 1024 };

struct loaded {
  struct wfi_bundle bundle;
  struct loaded *next;
  char name[];
};

WFI_FORK_SAFE_MUTEX(lock)
static struct loaded *_Atomic newest; /* the list only grows, so it is read with no lock */
static char library[WFI_LIBRARY_TEXT_BYTES];
static char *last_names;
static char last_problem[REASON_BYTES];

static void log_reason(const char *what, const char *reason) {
  if (wfi_env_is_on("WAVEFOLD_LOG"))
    fprintf(stderr, "wavefold: %s: %s\n", what, reason);
}

static bool is_foreign(const struct loaded *from, const struct wfi_bundled *kernel,
                       char reason[REASON_BYTES]) {
  if (strcmp(kernel->library, library) == 0)
    return false;
  snprintf(
      reason, REASON_BYTES,
      "%.400s was compiled by Wavefold %.96s, and this is %s; `wavefold bundle -o FILE` compiles it again",
      from->name, kernel->library, library);
  return true;
}

static bool is_loaded(struct wfi_bytes file) {
  for (const struct loaded *each = newest; each; each = each->next)
    if (each->bundle.file.size == file.size && memcmp(each->bundle.file.data, file.data, file.size) == 0)
      return true;
  return false;
}

/* Under the lock. Takes `file` over. */
static wf_status load(const char *name, struct wfi_bytes file) {
  if (is_loaded(file)) {
    free(file.data);
    return WF_OK;
  }
  struct wfi_bundle bundle;
  const wf_status status = wfi_open_bundle(file, &bundle);
  struct loaded *added = status == WF_OK ? malloc(sizeof *added + strlen(name) + 1) : NULL;
  if (!added) {
    wfi_close_bundle(&bundle);
    return status == WF_OK ? wfi_out_of_memory() : status;
  }
  *added = (struct loaded){bundle, newest};
  memcpy(added->name, name, strlen(name) + 1);
  if (!library[0])
    wfi_library_text(library);
  char reason[REASON_BYTES];
  for (size_t i = 0; i < bundle.count; ++i) {
    if (is_foreign(added, &bundle.kernels[i], reason)) {
      log_reason("a bundle's kernels are not run", reason);
      break;
    }
  }
  newest = added;
  return WF_OK;
}

wf_status wf_bundle_load(const void *bundle, size_t bytes) {
  WFI_REQUIRE(bundle);
  struct wfi_bytes copy = {0};
  WFI_TRY(wfi_blame(__func__, wfi_check_bundle_header(bundle, bytes, &copy.size)));
  if (!(copy.data = malloc(copy.size)))
    return wfi_blame(__func__, wfi_out_of_memory());
  memcpy(copy.data, bundle, copy.size);
  pthread_mutex_lock(&lock);
  const wf_status status = load("the bundle from wf_bundle_load", copy);
  pthread_mutex_unlock(&lock);
  return wfi_blame(__func__, status);
}

static wf_status load_file(struct wfi_span name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s", (int)name.length, name.start);
  struct wfi_bytes file;
  wf_status status = wfi_read_file(path, WFI_MAX_BUNDLE_BYTES, &file);
  if (status == WF_OK)
    status = wfi_blame(path, load(path, file));
  if (status == WF_OK || status == WF_ERROR_MEMORY)
    return status;
  log_reason("passed over a bundle", wf_last_error());
  snprintf(last_problem, sizeof last_problem, "passed over %.900s", wf_last_error());
  return WF_OK;
}

static wf_status load_files(const char *names) {
  last_problem[0] = '\0';
  for (const char *at = names, *end; at; at = *end ? end + 1 : NULL) {
    end = strchrnul(at, ':');
    const struct wfi_span name = wfi_trim(at, (size_t)(end - at));
    if (name.length > 0)
      WFI_TRY(load_file(name));
  }
  free(last_names);
  last_names = strdup(names);
  return WF_OK;
}

wf_status wfi_load_named_bundles(void) {
  const char *names = getenv("WAVEFOLD_BUNDLES");
  if (!names)
    return WF_OK;
  pthread_mutex_lock(&lock);
  const wf_status status = last_names && strcmp(names, last_names) == 0 ? WF_OK : load_files(names);
  pthread_mutex_unlock(&lock);
  return status;
}

/* A shipped program has no headers, and needs none. But one that is there must be the same. */
static bool has_changed_header(const struct loaded *from, const struct wfi_bundled *kernel,
                               char reason[REASON_BYTES]) {
  for (size_t i = 0; i < json_array_size(kernel->files); ++i) {
    const char *stored = "";
    const char *digest = "";
    (void)json_unpack(json_array_get(kernel->files, i), "[ss]", &stored, &digest);
    char *path = wfi_text_from_json(stored);
    const uint64_t now = path ? wfi_file_digest(path) : WFI_UNREADABLE_FILE;
    const bool has_changed = now != WFI_NO_FILE && now != strtoull(digest, NULL, 16);
    if (has_changed)
      snprintf(reason, REASON_BYTES, "%.400s has it, but %.400s has changed since", from->name,
               path ? path : stored);
    free(path);
    if (has_changed)
      return true;
  }
  return false;
}

static bool has_other_flags(const struct loaded *from, const struct wfi_bundled *kernel,
                            char reason[REASON_BYTES]) {
  const char *wanted = getenv("WAVEFOLD_FLAGS");
  const bool is_users =
      json_object_get(kernel->recipe, "types") || json_object_get(kernel->recipe, "function");
  if (!is_users || !wanted || wfi_trimmed(wanted).length == 0)
    return false;
  char *flags = wfi_text_from_json(kernel->flags);
  const bool differs = !flags || strcmp(flags, wanted) != 0;
  free(flags);
  if (differs)
    snprintf(reason, REASON_BYTES, "%.400s has it, but not with these WAVEFOLD_FLAGS", from->name);
  return differs;
}

static bool lacks_sanitizer(const struct loaded *from, const struct wfi_bundled *kernel,
                            char reason[REASON_BYTES]) {
  const char *sanitizer = kernel->bytes > 0 ? wfi_lacking_sanitizer(kernel->code, kernel->bytes) : NULL;
  if (sanitizer)
    snprintf(reason, REASON_BYTES, "%.400s has it with -fsanitize=%s, which the program was not linked with",
             from->name, sanitizer);
  return sanitizer;
}

static bool can_run(const struct loaded *from, const struct wfi_bundled *kernel, const char *target,
                    char reason[REASON_BYTES]) {
  if (!wfi_runs_on(kernel->target, target)) {
    if (!reason[0])
      snprintf(reason, REASON_BYTES, "%.400s has it for %.64s", from->name, kernel->target);
    return false;
  }
  if (is_foreign(from, kernel, reason) || has_other_flags(from, kernel, reason) ||
      has_changed_header(from, kernel, reason) || lacks_sanitizer(from, kernel, reason))
    return false;
  if (kernel->bytes == 0)
    snprintf(reason, REASON_BYTES,
             "%.400s is for a build that has it built in; `wavefold bundle -o FILE` compiles it", from->name);
  return kernel->bytes > 0;
}

/* Each is `kernel` in turn, in the bundle `from`. */
#define EACH_KERNEL \
  for (const struct loaded *from = newest; from; from = from->next) \
    for (const struct wfi_bundled *kernel = from->bundle.kernels; \
         kernel < from->bundle.kernels + from->bundle.count; ++kernel)

static const struct wfi_bundled *find(const char *target, const char *id, char reason[REASON_BYTES]) {
  EACH_KERNEL {
    if (strcmp(kernel->id, id) == 0 && can_run(from, kernel, target, reason))
      return kernel;
  }
  return NULL;
}

/* Another release may have recorded the same call as another kernel. */
static void find_general_reason(char reason[REASON_BYTES]) {
  pthread_mutex_lock(&lock);
  snprintf(reason, REASON_BYTES, "%s",
           last_problem[0] ? last_problem
           : newest ? "add it with `wavefold bundle -o FILE -- PROGRAM`; an edit of its code, or of a header "
                      "that was added or embedded, makes a new kernel"
                    : "none is loaded; set WAVEFOLD_BUNDLES, or call wf_bundle_load");
  pthread_mutex_unlock(&lock);
  for (const struct loaded *from = newest; from; from = from->next)
    if (from->bundle.count > 0)
      (void)is_foreign(from, from->bundle.kernels, reason);
}

static wf_status report_missing(const char *target, const json_t *recipe, char reason[REASON_BYTES]) {
  char kernel[WFI_DESCRIPTION_BYTES];
  wfi_describe_recipe(recipe, kernel);
  if (!wfi_never_compiles()) {
    if (reason[0])
      log_reason(kernel, reason);
    return WF_OK;
  }
  if (!reason[0])
    find_general_reason(reason);
  return wfi_fail(WF_ERROR_COMPILE, "WAVEFOLD_COMPILE is never, and no bundle gives %s the kernel %s: %s",
                  target, kernel, reason);
}

bool wfi_asks_bundles(void) { return newest || wfi_never_compiles(); }

wf_status wfi_find_bundled(const char *target, json_t *recipe, struct wfi_bytes *code) {
  *code = (struct wfi_bytes){0};
  char id[WFI_HASH_TEXT_BYTES];
  char reason[REASON_BYTES] = "";
  wf_status status = recipe && wfi_identify(recipe, id) ? WF_OK : wfi_out_of_memory();
  const struct wfi_bundled *kernel = status == WF_OK ? find(target, id, reason) : NULL;
  if (status == WF_OK && !kernel)
    status = report_missing(target, recipe, reason);
  json_decref(recipe);
  if (!kernel)
    return status;
  *code = (struct wfi_bytes){calloc(kernel->bytes + 1, 1), kernel->bytes}; /* aligned, as loaders need */
  if (!code->data)
    return wfi_out_of_memory();
  memcpy(code->data, kernel->code, kernel->bytes);
  return WF_OK;
}

/* A config may choose another form too, as a pipeline does. */
static bool has_same_code(json_t *a, const json_t *b) {
  for (void *at = json_object_iter(a); at; at = json_object_iter_next(a, at)) {
    const char *member = json_object_iter_key(at);
    if (strcmp(member, "shape") != 0 && strcmp(member, "form") != 0 &&
        !json_equal(json_object_iter_value(at), json_object_get(b, member)))
      return false;
  }
  return json_object_size(a) == json_object_size(b);
}

wf_config *wfi_find_bundled_config(const char *target, json_t *recipe, struct wfi_purpose purpose) {
  const char *best = NULL;
  uint64_t least_gap = UINT64_MAX;
  char reason[REASON_BYTES] = "";
  EACH_KERNEL {
    const char *tunable = NULL;
    const char *config = NULL;
    json_int_t up_to = 0;
    if (!recipe || json_unpack(kernel->entry, "{s[ssI]}", "purpose", &tunable, &config, &up_to) != 0)
      continue;
    const uint64_t size = (uint64_t)up_to;
    const uint64_t gap =
        size >= purpose.n ? size - purpose.n : UINT64_MAX - size; /* classes that are too small come last */
    if ((!best || gap < least_gap) && strcmp(tunable, purpose.tunable) == 0 &&
        has_same_code(recipe, kernel->recipe) && can_run(from, kernel, target, reason)) {
      best = config;
      least_gap = gap;
    }
  }
  json_decref(recipe);
  wf_config *config = best ? malloc(sizeof *config) : NULL;
  if (!config)
    return NULL;
  *config = (wf_config){.struct_size = sizeof *config};
  if (wf_config_parse(best, config) == WF_OK)
    return config;
  free(config);
  return NULL;
}
