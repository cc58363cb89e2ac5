#pragma once
#include "base/files.h"
#include "config/config_text.h"
#include "config/table.h"
#include "kernel/key.h"
#include <stdio.h>

struct embed_tables {
  const wf_table *const *tables;
  size_t count;
};

struct embed_kernel {
  struct wfi_key key;
  const char *target;
  struct wfi_bytes image;
};

enum { EMBED_MAX_KERNELS = 32768 };
struct embed_kernels {
  struct embed_kernel list[EMBED_MAX_KERNELS];
  size_t count;
};

void embed_list_kernels(struct embed_kernels *kernels, struct embed_tables all, const char *target);
/* As C++ for the CPU, and as code objects for a GPU. */
void embed_write_kernels(const char *folder, struct embed_kernels *kernels);

_Noreturn void embed_stop(const char *why);
FILE *embed_create(const char *folder, const char *name);
void embed_close(FILE *file);
/* The start of a struct wfi_built_in, up to its image. */
void embed_print_key(FILE *file, const struct embed_kernel *kernel);
