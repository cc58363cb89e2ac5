#include "table_stack.h"

#include "base/error.h"
#include "base/files.h"
#include "base/structs.h"
#include "base/text.h"
#include "config.h"
#include "user/types.h"
#include <core/arguments.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct loader {
  struct wfi_table_stack *stack;
  const char *arch;
  const struct wfi_limits *limits;
};

/* Takes `table` over, whatever the status. */
static wf_status insert(struct wfi_table_stack *stack, size_t at, wf_table *table) {
  wf_table **grown = realloc(stack->tables, (stack->count + 1) * sizeof(wf_table *));
  if (!grown) {
    wf_table_destroy(table);
    return wfi_out_of_memory();
  }
  memmove(grown + at + 1, grown + at, (stack->count++ - at) * sizeof(wf_table *));
  grown[at] = table;
  stack->tables = grown;
  stack->has_calls |= table->call_count > 0;
  return WF_OK;
}

/* A folder may hold the tables of all a cluster's GPUs, so there another architecture's is no fault. */
static wf_status load_file(struct loader loader, const char *path, size_t at, bool in_folder) {
  wf_table *table = NULL;
  WFI_TRY(wfi_table_read(path, &table));
  const bool suits = strcmp(table->arch, loader.arch) == 0 || strcmp(table->arch, "generic") == 0;
  wf_status status = WF_OK;
  if (suits)
    status = wfi_table_check_fit(table, loader.limits);
  else if (!in_folder)
    status = wfi_fail(WF_ERROR_CONFIG, "%s: its arch is %s, and this device's architecture is %s", path,
                      table->arch, loader.arch);
  if (suits && status == WF_OK)
    return insert(loader.stack, at, table);
  wf_table_destroy(table);
  return status;
}

static wf_status tolerate(struct wfi_table_stack *stack, wf_status status) {
  if (status == WF_OK || status == WF_ERROR_MEMORY)
    return status;
  char **grown = realloc(stack->problems, (stack->problem_count + 1) * sizeof *grown);
  if (!grown)
    return wfi_out_of_memory();
  stack->problems = grown;
  grown[stack->problem_count] = strdup(wf_last_error());
  if (!grown[stack->problem_count])
    return wfi_out_of_memory();
  ++stack->problem_count;
  return WF_OK;
}

static int is_table_name(const struct dirent *file) {
  const char *dot = strrchr(file->d_name, '.');
  return file->d_name[0] != '.' && dot && strcasecmp(dot, ".json") == 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

static wf_status load_place(struct loader loader, const char *place, bool must_exist) {
  struct dirent **files = NULL;
  const int count = scandir(place, &files, is_table_name, by_bytes);
  if (count < 0 && errno == ENOENT && !must_exist)
    return WF_OK;
  if (count < 0 && errno == ENOMEM)
    return wfi_out_of_memory();
  if (count < 0 && (errno == ENOENT || errno == ENOTDIR))
    return tolerate(loader.stack, load_file(loader, place, loader.stack->count, false));
  if (count < 0)
    return tolerate(loader.stack, wfi_fail(WF_ERROR_IO, "%s: cannot open it: %s", place, strerror(errno)));

  /* In order of name, but this architecture's before any generic one. */
  wf_status status = WF_OK;
  size_t own_end = loader.stack->count;
  for (int i = 0; i < count; ++i) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", place, files[i]->d_name);
    free(files[i]);
    const size_t end = loader.stack->count;
    if (status == WF_OK)
      status = tolerate(loader.stack, load_file(loader, path, end, true));
    wf_table **tables = loader.stack->tables;
    if (loader.stack->count > end && strcmp(tables[end]->arch, loader.arch) == 0) {
      wf_table *own = tables[end];
      memmove(tables + own_end + 1, tables + own_end, (end - own_end) * sizeof(wf_table *));
      tables[own_end++] = own;
    }
  }
  free(files);
  return status;
}

static bool default_folder(char *path, size_t capacity) {
  return wfi_xdg_path("XDG_DATA_HOME", ".local/share", "wavefold/tables", path, capacity);
}

wf_status wfi_stack_init(struct wfi_table_stack *stack, const char *arch, const struct wfi_limits *limits) {
  const struct loader loader = {stack, arch, limits};
  stack->limits = limits;
  const char *places = getenv("WAVEFOLD_TABLES");
  char place[PATH_MAX];
  if (!places && default_folder(place, sizeof place))
    WFI_TRY(load_place(loader, place, false));
  while (places && *places) {
    const size_t length = strcspn(places, ":");
    const struct wfi_span name = wfi_trim(places, length);
    snprintf(place, sizeof place, "%.*s", (int)name.length, name.start);
    if (name.length > 0)
      WFI_TRY(load_place(loader, place, true));
    places += length + (places[length] != '\0');
  }
  for (size_t i = 0; wf_built_in_table(arch, i); ++i)
    WFI_TRY(insert(stack, stack->count, (wf_table *)wf_built_in_table(arch, i)));
  return WF_OK;
}

void wfi_stack_release(struct wfi_table_stack *stack) {
  for (size_t i = 0; i < stack->count; ++i)
    wf_table_destroy(stack->tables[i]);
  for (size_t i = 0; i < stack->problem_count; ++i)
    free(stack->problems[i]);
  free(stack->tables);
  free(stack->problems);
}

/* From an entry for 4 or 8 bytes, which keeps its bytes a work-item rather than its items. */
static void scale_to_struct(size_t bytes, const struct wfi_tunable *tunable, wf_config *config) {
  enum { ACCESS_BYTES = 16, FEW_ITEMS = 16, LARGE_BLOCK = 256, STAGED_BYTES = 192 };
  if (bytes > 4)
    wfi_config_spare_registers(config);
  /* Waves pass a total a word at a time, so it is best spread over more items. A pipeline's tile must still
   * have enough of the widest to hide its waits. */
  if (config->block_size >= (bytes > ACCESS_BYTES ? LARGE_BLOCK : 2 * LARGE_BLOCK) &&
      config->items_per_thread <= FEW_ITEMS) {
    if (config->pipeline_depth <= 1 || bytes <= 2 * (size_t)ACCESS_BYTES)
      config->block_size /= 2;
    config->items_per_thread *= 2;
  }
  for (size_t held = 8; held < bytes && config->items_per_thread > 1; held *= 2)
    config->items_per_thread /= 2;
  while (tunable->stages_runs && config->items_per_thread < FEW_ITEMS &&
         2 * bytes * config->items_per_thread <= STAGED_BYTES)
    config->items_per_thread *= 2;
  if (ACCESS_BYTES % bytes == 0 || config->block_size == 1 || !(tunable->knobs & WF_KNOB_LOAD_METHOD))
    return;
  /* Only a transposing method moves these in whole accesses. */
  config->load_method = config->store_method = WF_WARP_TRANSPOSE;
  if (bytes % 4 != 0 && config->items_per_thread > 1) /* each narrow member takes a register */
    config->items_per_thread /= 2;
  while (bytes % 4 == 0 && config->items_per_thread * bytes % ACCESS_BYTES != 0)
    config->items_per_thread *= 2;
}

struct wfi_entry wfi_stack_find(const struct wfi_table_stack *stack, bool built_in_only,
                                const struct wfi_tunable *tunable, wf_type type, uint64_t n,
                                const wf_table **table) {
  static const wf_table defaults = {"built-in defaults", "generic", "each primitive's own", .built_in = true};
  const wf_type entry_type = wfi_entry_type(tunable, type);
  const bool is_struct = wfi_is_created(type) && !tunable->only_type;
  if (is_struct && wf_type_size(type) > 8 && n < UINT64_MAX / WFI_MAX_ITEM_BYTES)
    n = n * wf_type_size(type) / 8; /* size classes are of bytes */
  n = stack->pretended_n ? stack->pretended_n : n;
  const struct wfi_entry *found = NULL;
  for (size_t i = 0; !found && i < stack->count; ++i) {
    *table = stack->tables[i];
    const bool is_for_gpus = (*table)->built_in && strcmp((*table)->arch, "generic") == 0;
    if ((!built_in_only || (*table)->built_in) && !(is_for_gpus && stack->limits->serial_items))
      found = wfi_table_find(*table, tunable->id, entry_type, n);
  }
  if (!found)
    *table = &defaults;
  struct wfi_entry entry = found ? *found
                                 : (struct wfi_entry){tunable->id, entry_type, UINT64_MAX,
                                                      wfi_default_config(tunable, entry_type, stack->limits)};
  if (is_struct) {
    scale_to_struct(wf_type_size(type), tunable, &entry.config);
    wfi_config_shrink(&entry.config, tunable, type, stack->limits);
  }
  return entry;
}

wf_status wfi_stack_load(struct wfi_table_stack *stack, const char *arch, const char *path) {
  return load_file((struct loader){stack, arch, stack->limits}, path, 0, false);
}

wf_status wf_primitive_config(wf_primitive primitive, const char *arch, wf_type type, wf_config *config) {
  WFI_REQUIRE(arch);
  WFI_REQUIRE(config);
  WFI_TRY(wfi_blame(__func__, wfi_check_primitive_and_type(primitive, type)));
  const struct wfi_table_stack none = {.limits = &wfi_architecture(arch)->limits};
  const wf_table *table = NULL;
  const wf_config found = wfi_stack_find(&none, false, wfi_tunable(primitive), type, 0, &table).config;
  return wfi_blame(__func__, wfi_struct_out("wf_config", config, &found, sizeof found));
}

wf_status wf_table_folder(char *path, size_t capacity) {
  WFI_REQUIRE(path);
  if (!default_folder(path, capacity))
    return wfi_fail(WF_ERROR_IO, "%s: neither XDG_DATA_HOME nor HOME gives a path of under %zu bytes",
                    __func__, capacity);
  return WF_OK;
}

const wf_table *wf_built_in_table(const char *arch, size_t index) {
  return arch ? wfi_table_serving(wfi_built_in_tables, wfi_built_in_table_count, arch, index) : NULL;
}
