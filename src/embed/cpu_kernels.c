/* For the CPU, built-in kernels are C++ that the build compiles, in a few files so that it can do so in
 * parallel. */
#include "embed.h"

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  struct embed_file file;
  for (size_t shard = 0; shard < WFI_KERNEL_SHARDS; ++shard) {
    char name[32];
    snprintf(name, sizeof name, "kernels_%zu.cpp", shard);
    FILE *source = embed_create(&file, folder, name);
    for (size_t i = shard; i < kernels->count; i += WFI_KERNEL_SHARDS) {
      fprintf(source, "#include <%s>\n", kernels->list[i].key.form->header);
      wfi_print_entry(source, &kernels->list[i].key);
    }
    embed_close(&file);
  }

  FILE *list = embed_create(&file, folder, "built_ins.c");
  fputs("#include \"kernel/registry.h\"\n", list);
  for (size_t i = 0; i < kernels->count; ++i)
    fprintf(list, "void %s(const void *, const void *);\n", kernels->list[i].name);
  fputs("const struct wfi_built_in wfi_built_ins[] = {\n", list);
  for (const struct embed_kernel *kernel = kernels->list; kernel < kernels->list + kernels->count; ++kernel)
    fprintf(list, "  {\"%s\", \"%s\", (const void *)%s, 0},\n", kernel->name, kernel->target, kernel->name);
  fprintf(list, "};\nconst size_t wfi_built_in_count = %zu;\n", kernels->count);
  embed_close(&file);
}
