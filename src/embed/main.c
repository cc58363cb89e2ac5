/* The build's own tool: turns configs/ into C tables, and those into the built-in kernels.
 *
 *   wavefold_embed FOLDER TARGET,TARGET... TABLE... */
#include "embed.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void embed_stop(const char *why) {
  fprintf(stderr, "wavefold_embed: %s\n", why);
  exit(EXIT_FAILURE);
}

FILE *embed_create(struct embed_file *file, const char *folder, const char *name) {
  snprintf(file->path, sizeof file->path, "%s/%s", folder, name);
  if (!wfi_text_open(&file->text))
    embed_stop("out of memory");
  return file->text.stream;
}

void embed_close(struct embed_file *file) {
  char *data = wfi_text_close(&file->text);
  if (!data)
    embed_stop("out of memory");
  struct wfi_bytes old = {0};
  const bool is_same = wfi_read_file(file->path, file->text.size, &old) == WF_OK &&
                       old.size == file->text.size && memcmp(old.data, data, old.size) == 0;
  if (!is_same && wfi_replace_file(file->path, data, file->text.size, false) != WF_OK)
    embed_stop(wf_last_error());
  free(old.data);
  free(data);
}

static void print_text(FILE *file, const char *text) {
  fputc('"', file);
  for (; *text; ++text)
    fprintf(file, "\\%03o", (unsigned char)*text);
  fputc('"', file);
}

static void print_table(FILE *file, const wf_table *table) {
  fprintf(file, "static struct wfi_entry entries_%s[] = {\n", table->arch);
  for (const struct wfi_entry *entry = table->entries; entry < table->entries + table->count; ++entry) {
    fprintf(file, "  {%d, %d, %" PRIu64 "U, {.struct_size = sizeof(wf_config)", (int)entry->primitive,
            entry->type, entry->up_to);
    for (const struct wfi_field *field = wfi_fields; field < wfi_fields + WFI_FIELD_COUNT; ++field)
      fprintf(file, ", .%s = %" PRIu64 "U", field->name, wfi_field_get(field, &entry->config));
    fputs("}},\n", file);
  }
  fprintf(file, "  {0}};\nstatic const wf_table table_%s = {\"built-in %s\", \"%s\", ", table->arch,
          table->arch, table->arch);
  print_text(file, table->basis);
  fprintf(file, ", %d, true, %zu, 0, entries_%s, 0, NULL};\n", table->measured, table->count, table->arch);
}

static void write_tables(const char *folder, struct embed_tables all) {
  struct embed_file written;
  FILE *file = embed_create(&written, folder, "tables.c");
  fputs("#include \"config/table_stack.h\"\n", file);
  for (size_t i = 0; i < all.count; ++i)
    print_table(file, all.tables[i]);
  fputs("const wf_table *const wfi_built_in_tables[] = {", file);
  for (size_t i = 0; i < all.count; ++i)
    fprintf(file, "&table_%s, ", all.tables[i]->arch);
  fprintf(file, "};\nconst size_t wfi_built_in_table_count = %zu;\n", all.count);
  embed_close(&written);
}

int main(int argc, char **argv) {
  enum { FOLDER = 1, TARGETS, FIRST_TABLE, MAX_TABLES = 256 };
  static wf_table *tables[MAX_TABLES];
  if (argc <= FIRST_TABLE || argc > FIRST_TABLE + MAX_TABLES)
    embed_stop("usage: wavefold_embed FOLDER TARGET,TARGET... TABLE...");
  struct embed_tables all = {(const wf_table *const *)tables, 0};
  for (int i = FIRST_TABLE; i < argc; ++i, ++all.count) {
    if (wfi_table_read(argv[i], &tables[all.count]) != WF_OK)
      embed_stop(wf_last_error());
    if (tables[all.count]->call_count > 0)
      embed_stop("a table with a program's calls cannot be built in; name it in WAVEFOLD_TABLES");
    for (size_t earlier = 0; earlier < all.count; ++earlier)
      if (strcmp(tables[earlier]->arch, tables[all.count]->arch) == 0)
        embed_stop("two tables are for one architecture");
  }
  write_tables(argv[FOLDER], all);

  static struct embed_kernels kernels;
  char *rest = argv[TARGETS];
  for (const char *target = NULL; (target = strsep(&rest, ","));)
    embed_list_kernels(&kernels, all, target);
  embed_write_kernels(argv[FOLDER], &kernels);
  return EXIT_SUCCESS;
}
