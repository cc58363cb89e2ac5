#pragma once
#include "base/files.h"
#include "call/primitive.h"
#include "config/config_text.h"
#include "config/table.h"
#include <limits.h>
#include <stdio.h>

struct embed_tables {
  const wf_table *const *tables;
  size_t count;
};

struct embed_kernel {
  struct wfi_key key;
  char name[WFI_KERNEL_NAME_BYTES];
  const struct wfi_primitive *primitive;
  struct wfi_everyday_call call;
  const char *target;
  wf_config config;
  bool is_for_large; /* it serves the largest arrays */
  struct wfi_bytes image;
};

struct embed_kernels {
  struct embed_kernel *list;
  size_t count;
};

struct wfi_limits embed_limits(const char *target);
void embed_list_kernels(struct embed_kernels *kernels, struct embed_tables all, const char *target);
/* As C++ for the CPU, and as code objects for a GPU. */
void embed_write_kernels(const char *folder, struct embed_kernels *kernels);

_Noreturn void embed_stop(const char *why);

struct embed_file {
  char path[PATH_MAX];
  struct wfi_text text;
};

FILE *embed_create(struct embed_file *file, const char *folder, const char *name);
/* A file that has not changed keeps its time, so that the build does not compile it again. */
void embed_close(struct embed_file *file);
