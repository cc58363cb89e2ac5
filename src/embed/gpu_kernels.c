/* For a GPU, built-in kernels are code objects from the same compiler that runs at run time. */
#include "embed.h"
#include "kernel/cache.h"
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORKERS = 64, ALIGNMENT = 16 };

static void compile(struct embed_kernel *kernel) {
  char *source = wfi_kernel_source(&kernel->key);
  bool was_cached = false;
  if (!source || wfi_compile_cached(kernel->target, source, NULL, &kernel->image, &was_cached) != WF_OK)
    embed_stop(source ? wf_last_error() : "out of memory");
  free(source);
}

/* In processes, since hipRTC compiles one program at a time. */
static void fill_cache(struct embed_kernels *kernels) {
  atomic_size_t *next = mmap(NULL, sizeof *next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (next == MAP_FAILED)
    embed_stop("out of memory");
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (int worker = 0; worker < cores && worker < MAX_WORKERS; ++worker) {
    if (fork() != 0)
      continue;
    for (size_t i = 0; (i = (*next)++) < kernels->count;)
      compile(&kernels->list[i]);
    _Exit(EXIT_SUCCESS);
  }
  bool has_failed = false;
  for (int status = 0; wait(&status) > 0;)
    if (status != 0) {
      has_failed = true;
      *next = kernels->count;
    }
  if (has_failed)
    embed_stop("a built-in kernel did not compile");
}

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  fill_cache(kernels);
  for (size_t i = 0; i < kernels->count; ++i)
    compile(&kernels->list[i]);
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
