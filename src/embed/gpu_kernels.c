/* For a GPU, built-in kernels are code objects from the same compiler that runs at run time. */
#include "embed.h"
#include "kernel/cache.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_THREADS = 64, ALIGNMENT = 16 };

static atomic_size_t next_kernel;

static void *compile_some(void *shared) {
  struct embed_kernels *kernels = shared;
  for (size_t i = 0; (i = next_kernel++) < kernels->count;) {
    struct embed_kernel *kernel = &kernels->list[i];
    char *source = wfi_kernel_source(&kernel->key);
    bool was_cached = false;
    if (!source || wfi_compile_cached(kernel->target, source, NULL, &kernel->image, &was_cached) != WF_OK) {
      fprintf(stderr, "wavefold_embed: %s\n", source ? wf_last_error() : "out of memory");
      _Exit(EXIT_FAILURE); /* not exit, whose destructors would run under the other compiling threads */
    }
    free(source);
  }
  return NULL;
}

static void compile_all(struct embed_kernels *kernels) {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  pthread_t helpers[MAX_THREADS];
  int started = 0;
  while (started < cores - 1 && started < MAX_THREADS &&
         pthread_create(&helpers[started], NULL, compile_some, kernels) == 0)
    ++started;
  compile_some(kernels);
  while (started > 0)
    pthread_join(helpers[--started], NULL);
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
