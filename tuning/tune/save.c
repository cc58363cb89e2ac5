#include "tune/save.h"

#include "cli/files.h"
#include "table/entries.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_EARLIER_BASIS = 512 };

wf_type twin_of(wf_type type) {
  return is_float(type) ? type : is_signed_integer(type) ? type + 1 : type - 1;
}

wf_table *read_table_for(const char *path, const char *arch) {
  wf_table *table = NULL;
  if (wf_table_read(path, &table) != WF_OK)
    die("%s; it is left alone, so remove it or name another --out", wf_last_error());
  const struct text theirs = text_of("%s", describe_table(table).arch);
  if (strcmp(theirs.chars, arch) == 0)
    return table;
  wf_table_destroy(table);
  die("%s is for %s, and this device's architecture is %s; name another --out", path, theirs.chars, arch);
}

/* Another run, or the user, may write the file while this run lasts, and those entries must be kept too. */
static void read_if_changed(struct output *output) {
  struct stat facts;
  if (stat(output->path, &facts) != 0 ||
      memcmp(&facts.st_mtim, &output->written, sizeof output->written) == 0)
    return;
  output->written = facts.st_mtim;
  wf_table_destroy(output->earlier);
  output->earlier = read_table_for(output->path, output->device->info.arch);
}

char *table_path(const char *place, const char *stem) {
  char *path = NULL;
  char folder[PATH_MAX];
  if (!place && wf_table_folder(folder, sizeof folder) != WF_OK)
    die("%s; name a file with --out", wf_last_error());
  const char *start = place ? place : folder;
  const bool has_slash = start[strlen(start) - 1] == '/';
  struct stat facts;
  const bool is_folder = !place || has_slash || (stat(place, &facts) == 0 && S_ISDIR(facts.st_mode));
  if ((is_folder ? asprintf(&path, "%s%s%s.json", start, has_slash ? "" : "/", stem)
                 : asprintf(&path, "%s", start)) < 0)
    die("out of memory");
  require_writable(path);
  return path;
}

struct output output_open(const char *place, const struct device *device, bool allows_vendor) {
  struct output output = {device, table_path(place, device->info.arch), .written.tv_nsec = -1,
                          .allows_vendor = allows_vendor};
  read_if_changed(&output);
  return output;
}

void output_close(struct output *output) {
  wf_table_destroy(output->earlier);
  free(output->path);
}

static const wf_table *find_present(const struct output *output, wf_primitive primitive, wf_type type,
                                    uint64_t n, struct entry *entry) {
  const wf_table *table = output->earlier;
  if (!find_entry(table, primitive, type, n, entry)) {
    require(wf_config_origin(output->device->queue, primitive, type, n, &table));
    if (!find_entry(table, primitive, type, n, entry))
      *entry = (struct entry){primitive, type, ANY_SIZE,
                              default_config(output->device->info.arch, primitive, type)};
  }
  return table;
}

wf_config present_config(const struct output *output, wf_primitive primitive, wf_type type, uint64_t n) {
  struct entry entry;
  find_present(output, primitive, type, n, &entry);
  if (!output->allows_vendor)
    entry.config.use_vendor = 0;
  return entry.config;
}

/* The next table's entries, rising, with equal neighbours joined, and where they came from. */
struct draft {
  struct entry *entries;
  size_t count;
  bool keeps_earlier, borrows_unmeasured;
};

static void append(struct draft *draft, struct entry entry) {
  struct entry *last = draft->count ? &draft->entries[draft->count - 1] : NULL;
  if (last && last->primitive == entry.primitive && last->type == entry.type &&
      same_config(&last->config, &entry.config))
    last->up_to = entry.up_to;
  else
    draft->entries[draft->count++] = entry;
}

/* An entry has no lower bound, so the sizes below the tuned ones have to be spelled out. */
static void append_smaller(struct draft *draft, const struct output *output, const struct result *result,
                           wf_type type) {
  for (uint64_t served = 0; served < result->above;) {
    struct entry entry;
    const wf_table *table = find_present(output, result->primitive, type, served + 1, &entry);
    if (table == output->earlier)
      draft->keeps_earlier = true;
    else if (!measured_on(table, output->device->info.arch))
      draft->borrows_unmeasured = true;
    served = entry.up_to = entry.up_to < result->above ? entry.up_to : result->above;
    append(draft, entry);
  }
}

/* The geometric mean of two sizes, or the power of two below that, where it still parts them. */
static uint64_t boundary(uint64_t below, uint64_t above) {
  const double middle = sqrt((double)below * (double)above);
  const uint64_t power = UINT64_C(1) << ilogb(middle);
  return power > below ? power : (uint64_t)middle;
}

static void append_type(struct draft *draft, const struct output *output, const struct result *result,
                        wf_primitive primitive, wf_type type) {
  if (result)
    append_smaller(draft, output, result, type);
  for (size_t size = 0; result && size < result->size_count; ++size) {
    const uint64_t up_to = size + 1 < result->size_count
                               ? boundary(result->sizes[size], result->sizes[size + 1])
                               : result->up_to;
    append(draft, (struct entry){primitive, type, up_to, result->choices[size].config});
  }
  struct entry entry = {.up_to = result ? result->up_to : 0};
  while (entry.up_to != ANY_SIZE && find_entry(output->earlier, primitive, type, entry.up_to + 1, &entry)) {
    draft->entries[draft->count++] = entry;
    draft->keeps_earlier = true;
  }
}

static const struct result *result_for(const struct result *results, size_t count, wf_primitive primitive,
                                       wf_type type) {
  for (const struct result *result = results; result < results + count; ++result)
    if (result->primitive == primitive && (result->type == type || result->type == twin_of(type)))
      return result;
  return NULL;
}

static char *basis_of(const struct output *output, const struct draft *draft) {
  const struct device *device = output->device;
  const struct text own =
      text_of(TUNED_BASIS " %.80s, %.80s, kernel source %.12s%s", device->info.name, device->build.compiler,
              device->build.kernel_source, output->allows_vendor ? "" : ", with --no-vendor");
  const char *earlier = draft->keeps_earlier ? describe_table(output->earlier).basis : "";
  const char *joint = draft->keeps_earlier ? "; entries kept from before: " : "";
  if (strncmp(earlier, own.chars, strlen(own.chars)) == 0) {
    earlier += strlen(own.chars);
    joint = "";
  }
  size_t kept = strnlen(earlier, MAX_EARLIER_BASIS);
  while ((earlier[kept] & 0xc0) == 0x80) /* not in the middle of a character */
    --kept;
  const char *borrowed = "; sizes below those tuned have unmeasured entries";
  char *basis = NULL;
  if (asprintf(&basis, "%s%s%s%.*s", own.chars,
               draft->borrows_unmeasured && !strstr(earlier, borrowed) ? borrowed : "", joint, (int)kept,
               earlier) < 0)
    die("out of memory");
  return basis;
}

static size_t most_entries(const struct output *output, size_t results) {
  size_t most = output->earlier ? describe_table(output->earlier).entry_count : 0;
  for (size_t i = 0; wf_queue_table(output->device->queue, i); ++i)
    most += describe_table(wf_queue_table(output->device->queue, i)).entry_count;
  return most + 2 * results * (MAX_SIZES + 1);
}

void output_save(struct output *output, const struct result *results, size_t count) {
  read_if_changed(output);
  struct draft draft = {.entries = allocate(most_entries(output, count), sizeof *draft.entries)};
  for (wf_primitive primitive = FIRST_PRIMITIVE; wf_primitive_name(primitive); ++primitive)
    for (wf_type type = WF_I8; wf_type_name(type); ++type)
      append_type(&draft, output, result_for(results, count, primitive, type), primitive, type);

  const bool measured =
      !draft.borrows_unmeasured && (!draft.keeps_earlier || describe_table(output->earlier).measured);
  char *basis = basis_of(output, &draft);
  wf_table *table = NULL;
  require(wf_table_create(output->device->info.arch, measured, basis, &table));
  for (size_t i = 0; i < draft.count; ++i)
    require(add_entry(table, &draft.entries[i]));
  for (size_t i = 0; output->earlier && i < describe_table(output->earlier).call_count; ++i) {
    const struct call_entry kept = call_at(output->earlier, i);
    require(wf_table_add_call(table, &kept.call, &kept.config));
  }
  require(wf_table_write(table, output->path));
  struct stat facts;
  if (stat(output->path, &facts) == 0)
    output->written = facts.st_mtim;
  wf_table_destroy(table);
  free(basis);
  free(draft.entries);
}
