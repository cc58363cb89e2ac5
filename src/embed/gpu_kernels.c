/* For a GPU, built-in kernels are code objects from the same compiler that runs at run time. */
#include "embed.h"
#include "jobs/jobs.h"
#include "kernel/cache.h"
#include <stdlib.h>

enum { ALIGNMENT = 16 };

static wf_status compile(void *list, size_t index) {
  struct embed_kernel *kernel = (struct embed_kernel *)list + index;
  char *source = wfi_kernel_source(&kernel->key);
  if (!source)
    embed_stop("out of memory");
  bool was_cached = false;
  const wf_status status = wfi_compile_cached(kernel->target, source, NULL, &kernel->image, &was_cached);
  free(source);
  return status;
}

/* The jobs' images reach this process through the cache. */
static void compile_all(struct embed_kernels *kernels) {
  if (!run_jobs(compile, kernels->list, kernels->count))
    embed_stop("a built-in kernel did not compile");
  for (size_t i = 0; i < kernels->count; ++i)
    if (compile(kernels->list, i) != WF_OK)
      embed_stop(wf_last_error());
}

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  compile_all(kernels);
  struct embed_file images_file;
  struct embed_file list_file;
  FILE *images = embed_create(&images_file, folder, "images.bin");
  FILE *list = embed_create(&list_file, folder, "built_ins.c");
  fputs("#include \"kernel/registry.h\"\n"
        "__asm__(\".section .rodata\\n.balign 16\\nwfi_images: .incbin \\\"images.bin\\\"\\n.previous\");\n"
        "extern const char wfi_images[] __attribute__((visibility(\"hidden\")));\n"
        "const struct wfi_built_in wfi_built_ins[] = {\n",
        list);
  size_t at = 0;
  for (const struct embed_kernel *kernel = kernels->list; kernel < kernels->list + kernels->count; ++kernel) {
    fprintf(list, "  {\"%s\", \"%s\", wfi_images + %zu, %zu},\n", kernel->name, kernel->target, at,
            kernel->image.size);
    fwrite(kernel->image.data, 1, kernel->image.size, images);
    for (at += kernel->image.size; at % ALIGNMENT != 0; ++at)
      fputc(0, images);
  }
  fprintf(list, "};\nconst size_t wfi_built_in_count = %zu;\n", kernels->count);
  embed_close(&images_file);
  embed_close(&list_file);
}
