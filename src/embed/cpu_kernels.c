/* For the CPU, built-in kernels are C++ that the build compiles, in a few files so that it can do so in
 * parallel. */
#include "embed.h"

/* Random's need more headers, so they have the last file to themselves. */
static size_t shard_of(const struct embed_kernels *kernels, size_t i) {
  return kernels->list[i].key.primitive == WF_PRIMITIVE_RANDOM ? WFI_KERNEL_SHARDS : i % WFI_KERNEL_SHARDS;
}

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  char name[WFI_KERNEL_NAME_BYTES];
  for (size_t shard = 0; shard <= WFI_KERNEL_SHARDS; ++shard) {
    snprintf(name, sizeof name, "kernels_%zu.cpp", shard);
    FILE *source = embed_create(folder, name);
    fputs("#include \"kernel_library.hpp\"\n", source);
    if (shard == WFI_KERNEL_SHARDS)
      fputs("#include \"user_library.hpp\"\n#include \"random_library.hpp\"\n", source);
    for (size_t i = 0; i < kernels->count; ++i)
      if (shard_of(kernels, i) == shard)
        wfi_print_entry(source, &kernels->list[i].key);
    embed_close(source);
  }

  FILE *list = embed_create(folder, "built_ins.c");
  fputs("#include \"kernel/registry.h\"\n", list);
  for (size_t i = 0; i < kernels->count; ++i) {
    wfi_kernel_name(&kernels->list[i].key, name);
    fprintf(list, "void %s(const void *, const void *);\n", name);
  }
  fputs("const struct wfi_built_in wfi_built_ins[] = {\n", list);
  for (size_t i = 0; i < kernels->count; ++i) {
    wfi_kernel_name(&kernels->list[i].key, name);
    embed_print_key(list, &kernels->list[i]);
    fprintf(list, "(const void *)%s, 0},\n", name);
  }
  fprintf(list, "};\nconst size_t wfi_built_in_count = %zu;\n", kernels->count);
  embed_close(list);
}
