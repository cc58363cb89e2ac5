/* `wavefold table`: tables as files. Nothing here needs a device. */
#include "cli/files.h"
#include "cli/options.h"
#include "cli/values.h"
#include "commands.h"
#include "table/entries.h"
#include "table/model.h"
#include "table/rule.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: wavefold table show FILE\n"
    "       wavefold table check FILE...\n"
    "       wavefold table diff A B\n"
    "       wavefold table generate --arch ARCH --out FILE [--force]\n\n"
    "  show       a table's basis and entries\n"
    "  check      reads each file as the library would; exits with 1 if any is refused\n"
    "  diff       the sizes at which two tables give different configs; exits with 1 if they differ\n"
    "  generate   writes an unmeasured table from a rule, for generic, cpu, gfx942, sm_80, ...;\n"
    "             without --force, it leaves a measured table alone\n\n"
    "Example:\n  wavefold table diff configs/generic.json configs/sm_90.json\n";

static wf_table *read_table(const char *path) {
  wf_table *table = NULL;
  require(wf_table_read(path, &table));
  return table;
}

static struct text summary_of(const wf_table *table) {
  const wf_table_info info = describe_table(table);
  return text_of("%s, %zu entries, %s%smeasured", info.arch, info.entry_count,
                 info.call_count > 0 ? text_of("%zu calls, ", info.call_count).chars : "",
                 info.measured ? "" : "not ");
}

static struct text bound_text(uint64_t up_to) {
  return up_to == ANY_SIZE ? text_of("any") : count_text(up_to);
}

static int show(const char *path) {
  wf_table *table = read_table(path);
  const wf_table_info info = describe_table(table);
  printf("%s: %s\nBasis: %s\n\n%-19s %-4s %10s  %s\n", path, summary_of(table).chars, info.basis, "primitive",
         "type", "up to", "config");
  for (size_t i = 0; i < info.entry_count; ++i) {
    const struct entry entry = entry_at(table, i);
    printf("%-19s %-4s %10s  %s\n", wf_primitive_name(entry.primitive), wf_type_name(entry.type),
           bound_text(entry.up_to).chars, config_label(&entry.config).chars);
  }
  for (size_t i = 0; i < info.call_count; ++i) {
    const struct call_entry entry = call_at(table, i);
    printf("%-19s %-4s %10s  %s, for %s\n", wf_primitive_name(entry.call.primitive),
           wf_type_name(entry.call.type), bound_text(entry.call.up_to).chars,
           config_label(&entry.config).chars, entry.call.name);
  }
  wf_table_destroy(table);
  return EXIT_SUCCESS;
}

static int check(char *const *paths, size_t count) {
  int status = EXIT_SUCCESS;
  for (size_t i = 0; i < count; ++i) {
    wf_table *table = NULL;
    if (wf_table_read(paths[i], &table) == WF_OK) {
      printf("%s: ok (%s)\n", paths[i], summary_of(table).chars);
    } else {
      fprintf(stderr, "wavefold: %s\n", wf_last_error());
      status = EXIT_FAILURE;
    }
    wf_table_destroy(table);
  }
  return status;
}

/* By what the tables answer, so that two ways to write the same thing are no difference. */
static bool diff_type(wf_table *const tables[2], wf_primitive primitive, wf_type type) {
  bool differs = false;
  for (uint64_t served = 0, end = 0; served != ANY_SIZE; served = end) {
    struct entry entries[2];
    bool has[2];
    end = ANY_SIZE;
    for (int i = 0; i < 2; ++i) {
      has[i] = find_entry(tables[i], primitive, type, served + 1, &entries[i]);
      if (has[i] && entries[i].up_to < end)
        end = entries[i].up_to;
    }
    if (has[0] == has[1] && (!has[0] || same_config(&entries[0].config, &entries[1].config)))
      continue;
    differs = true;
    printf("%s %s, above %s up to %s: %s -> %s\n", wf_primitive_name(primitive), wf_type_name(type),
           count_text(served).chars, bound_text(end).chars,
           has[0] ? config_label(&entries[0].config).chars : "no entry",
           has[1] ? config_label(&entries[1].config).chars : "no entry");
  }
  return differs;
}

/* The calls of one table. Those that both have are listed with the first. */
static bool diff_calls(wf_table *const tables[2], int side) {
  bool differs = false;
  for (size_t i = 0; i < describe_table(tables[side]).call_count; ++i) {
    const struct call_entry own = call_at(tables[side], i);
    wf_config other;
    const bool both_have = find_call(tables[!side], own.call.code, own.call.up_to, &other);
    if (both_have && (side == 1 || same_config(&own.config, &other)))
      continue;
    differs = true;
    const struct text labels[] = {config_label(&own.config),
                                  both_have ? config_label(&other) : text_of("no entry")};
    printf("%s, up to %s: %s -> %s\n", own.call.name, count_text(own.call.up_to).chars, labels[side].chars,
           labels[!side].chars);
  }
  return differs;
}

static bool diff_field(const char *field, const char *a, const char *b) {
  const bool differs = strcmp(a, b) != 0;
  if (differs)
    printf("%s: %s -> %s\n", field, a, b);
  return differs;
}

static int diff(const char *first, const char *second) {
  wf_table *const tables[2] = {read_table(first), read_table(second)};
  const wf_table_info a = describe_table(tables[0]);
  const wf_table_info b = describe_table(tables[1]);
  bool differs = diff_field("arch", a.arch, b.arch);
  differs |= diff_field("measured", a.measured ? "true" : "false", b.measured ? "true" : "false");
  differs |= diff_field("basis", a.basis, b.basis);
  for (wf_primitive primitive = FIRST_PRIMITIVE; wf_primitive_name(primitive); ++primitive)
    for (wf_type type = WF_I8; wf_type_name(type); ++type)
      differs |= diff_type(tables, primitive, type);
  differs |= diff_calls(tables, 0);
  differs |= diff_calls(tables, 1);
  wf_table_destroy(tables[0]);
  wf_table_destroy(tables[1]);
  return differs ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int generate(const char *arch, const char *path, bool force) {
  if (!arch || !path)
    die_of_usage("table generate needs --arch and --out; see `wavefold table --help`");
  if (!force)
    require_replaceable(path, "name another --out, or replace it with --force");
  const struct text name = parse_architecture(arch);
  wf_table *table = table_by_rule(name.chars);
  require(wf_table_write(table, path));
  printf("%s: %s\n", path, summary_of(table).chars);
  if (!known_gpu(name.chars) && strcmp(name.chars, "cpu") != 0 && strcmp(name.chars, "generic") != 0)
    printf("The model has no figures for %s, so these are the generic entries.\n", name.chars);
  wf_table_destroy(table);
  return EXIT_SUCCESS;
}

static void require_files(bool right, const char *action, const char *wanted) {
  if (!right)
    die_of_usage("table %s takes %s; see `wavefold table --help`", action, wanted);
}

int table_command(int argc, char **argv) {
  const char *arch = NULL;
  const char *out = NULL;
  bool force = false;
  const struct option_spec specs[] = {
      {"arch", .value = &arch}, {"out", .value = &out, .letter = 'o'}, {"force", .flag = &force}, {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  const char *action = operands.count ? operands.words[0] : "";
  char *const *files = operands.words + 1;
  if (spells(action, "generate")) {
    require_files(operands.count == 1, "generate", "its file through --out");
    return generate(arch, out, force);
  }
  if (arch || out || force)
    die_of_usage("--arch, --out and --force apply to table generate alone");
  if (spells(action, "show")) {
    require_files(operands.count == 2, "show", "one file");
    return show(files[0]);
  }
  if (spells(action, "check")) {
    require_files(operands.count >= 2, "check", "one file or more");
    return check(files, operands.count - 1);
  }
  if (spells(action, "diff")) {
    require_files(operands.count == 3, "diff", "two files");
    return diff(files[0], files[1]);
  }
  die_of_usage("table's action is \"%.64s\"; it must be one of show, check, diff, generate", action);
}
