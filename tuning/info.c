/* `wavefold info`: the device, and which table answers for it. */
#include "cli/options.h"
#include "cli/values.h"
#include "commands.h"
#include "measure/device.h"
#include "primitives/primitive.h"
#include "table/entries.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "Usage: wavefold info [--device N | --arch ARCH]\n\n"
    "Shows the device, the kernel cache, the tables in the order that they are asked, and which answers.\n\n"
    "  --device N    the device's number (default 0)\n"
    "  --arch ARCH   with no device: the built-in tables that would serve this architecture\n\n"
    "Example:\n  wavefold info --arch gfx942\n";

/* A queue's tables or, with no queue, an architecture's built-in ones. */
struct lookup {
  const wf_queue *queue;
  const char *arch;
};

static const wf_table *table_at(struct lookup lookup, size_t index) {
  return lookup.queue ? wf_queue_table(lookup.queue, index) : wf_built_in_table(lookup.arch, index);
}

static struct text standing(const wf_table *table, const char *arch) {
  return text_of("%smeasured on %s", table && measured_on(table, arch) ? "" : "not ", arch);
}

/* Past the last table, the library's defaults serve every size. */
static uint64_t most_served(const wf_table *table, wf_primitive primitive, wf_type type) {
  uint64_t most = table ? 0 : ANY_SIZE;
  for (struct entry entry; most != ANY_SIZE && find_entry(table, primitive, type, most + 1, &entry);)
    most = entry.up_to;
  return most;
}

static void print_answers(struct lookup lookup, wf_primitive primitive) {
  const struct type_list all = parse_types("all", add_built_in_types);
  uint64_t served[MAX_TYPES] = {0};
  const char *heading = wf_primitive_name(primitive);
  for (size_t i = 0; i == 0 || table_at(lookup, i - 1); ++i) {
    const wf_table *table = table_at(lookup, i);
    struct text types = {{0}};
    bool answers_all = true;
    for (size_t t = 0; t < all.count; ++t) {
      if (!takes_type(primitive, all.types[t]))
        continue;
      const uint64_t most = most_served(table, primitive, all.types[t]);
      const bool whole = served[t] == 0 && most == ANY_SIZE;
      answers_all = answers_all && whole;
      if (most > served[t]) {
        types = text_of("%s %s%s", types.chars, wf_type_name(all.types[t]), whole ? "" : " (some sizes)");
        served[t] = most;
      }
    }
    if (!types.chars[0])
      continue;
    printf("  %-20s %s, %s:%s\n", heading, table ? describe_table(table).name : "built-in defaults",
           standing(table, lookup.arch).chars, answers_all ? " all types" : types.chars);
    heading = "";
  }
}

static void print_tables(struct lookup lookup) {
  puts("\nTables, in the order that they are asked:");
  for (size_t i = 0; table_at(lookup, i); ++i) {
    const wf_table_info info = describe_table(table_at(lookup, i));
    printf("  %zu. %s: %zu entries, %s%s\n     %s\n", i + 1, info.name, info.entry_count,
           info.call_count > 0 ? text_of("%zu calls, ", info.call_count).chars : "",
           standing(table_at(lookup, i), lookup.arch).chars, info.basis);
  }
  puts("\nWhich answers:");
  for (wf_primitive primitive = FIRST_PRIMITIVE; wf_primitive_name(primitive); ++primitive)
    print_answers(lookup, primitive);
}

static void print_device(const struct device *device) {
  const wf_device_info *info = &device->info;
  int count = 0;
  require(wf_device_count(&count));
  printf("Device:    %s (number %d of %d)\n", info->name, device->index, count);
  printf("Platform:  %s, architecture %s\n", info->platform, info->arch);
  printf("Hardware:  %" PRIu32 " compute units, waves of %" PRIu32 ", %" PRIu32
         " KiB of shared memory a block, %.1f GiB of memory\n",
         info->compute_units, info->wave_size, info->shared_memory_bytes / KIB,
         (double)info->memory_bytes / GIB);
  printf("Compiler:  %s\n", device->build.compiler);
  printf("Vendor:    %s\n", device->build.vendor ? device->build.vendor : "none");
  printf("Wavefold:  %s, kernel source %s\n", wf_version(), device->build.kernel_source);
  char cache[2 * PATH_MAX];
  require(wf_cache_describe(cache, sizeof cache));
  printf("Cache:     %s\n", cache);
  char folder[PATH_MAX];
  if (wf_table_folder(folder, sizeof folder) == WF_OK)
    printf("Tuning:    `wavefold tune` saves in %s\n", folder);
}

/* NULL if it opens. */
static const char *bundles_problem(const char *path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat facts;
  if (descriptor < 0 || fstat(descriptor, &facts) != 0)
    return strerror(errno);
  const size_t size = (size_t)facts.st_size;
  void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED)
    return "it is empty, or not a file";
  const wf_status status = wf_bundle_load(bytes, size);
  munmap(bytes, size);
  return status == WF_OK ? NULL : wf_last_error() + strlen("wf_bundle_load: ");
}

static char *trimmed(char *text) {
  for (char *end = strchr(text, '\0'); end > text && isspace((unsigned char)end[-1]);)
    *--end = '\0';
  return text + strspn(text, " \t\r\n");
}

static char *copy_of_variable(const char *name) {
  const char *value = getenv(name);
  char *copy = NULL;
  append_text(&copy, value ? value : "");
  return copy;
}

static void print_bundles(void) {
  char *names = copy_of_variable("WAVEFOLD_BUNDLES");
  for (char *rest = names, *path; (path = strsep(&rest, ":"));) {
    if (!*(path = trimmed(path)))
      continue;
    const char *problem = bundles_problem(path);
    printf("Bundle:    %s%s%s\n", path, problem ? " is passed over: " : "", problem ? problem : "");
  }
  free(names);
}

static void print_compile_setting(void) {
  char *given = copy_of_variable("WAVEFOLD_COMPILE");
  const char *value = trimmed(given);
  if (strcasecmp(value, "never") == 0)
    puts("Compiling: never, so a kernel must be built in or in a bundle");
  else if (value[0] && strcasecmp(value, "auto") != 0)
    printf("Compiling: fails, since WAVEFOLD_COMPILE is \"%.64s\"; it must be auto or never\n", value);
  free(given);
}

static void print_architecture(const char *given) {
  const struct text arch = parse_architecture(given);
  wf_table *probe = NULL;
  if (wf_table_create(arch.chars, false, "", &probe) != WF_OK)
    die_of_usage("--arch is \"%.64s\"; it must be a name such as gfx942, sm_90 or cpu", given);
  wf_table_destroy(probe);
  printf("Architecture: %s\n", arch.chars);
  print_tables((struct lookup){NULL, arch.chars});
}

int info_command(int argc, char **argv) {
  const char *arch = NULL;
  const char *index = NULL;
  const struct option_spec specs[] = {{"arch", .value = &arch}, {"device", .value = &index}, {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  if (operands.count > 0)
    die_of_usage("info takes options alone, not \"%.64s\"; see `wavefold info --help`", operands.words[0]);
  if (arch && index)
    die_of_usage("--arch asks about no device, so it cannot go with --device");
  if (arch) {
    print_architecture(arch);
    return 0;
  }

  struct device device;
  require(device_open(parse_device(index), &device));
  print_device(&device);
  print_bundles();
  print_compile_setting();
  print_tables((struct lookup){device.queue, device.info.arch});
  for (size_t i = 0; wf_queue_table_problem(device.queue, i); ++i)
    printf("%s  %s\n", i == 0 ? "\nBroken tables, passed over:\n" : "",
           wf_queue_table_problem(device.queue, i));
  device_close(&device);
  return 0;
}
