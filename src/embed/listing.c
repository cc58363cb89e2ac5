/* For scripts/inspect_amd, the built-in kernels stay source, and listing.jsonl says what each one's code must
 * show. Those that start with the same headers share a file, which saves most of the compiler's time. */
#include "base/text.h"
#include "embed.h"
#include "platform/platform.h"
#include "primitives/list.h"
#include "user/source.h"
#include "user/types.h"
#include <core/arguments.h>
#include <stdlib.h>
#include <string.h>
#include <wavefold/random.h>

enum { VECTOR_BYTES = 16, FILE_NAME_BYTES = 96 };

struct facts {
  size_t reserved_lds_bytes, load_bytes, store_bytes;
  bool combines, exact_floats;
};

static struct facts facts_of_tiles(const struct wfi_key *key) {
  const size_t in = wf_type_size(key->in_type);
  const size_t out = wf_type_size(key->out_type);
  const size_t load_bytes = in < out ? VECTOR_BYTES * in / out : VECTOR_BYTES;
  return (struct facts){
      .reserved_lds_bytes = WFI_STATIC_SHARED_ITEMS * wfi_accumulator_size(key->out_type),
      .load_bytes = key->load_method == WF_VECTORIZE ? load_bytes : 0,
      .store_bytes = key->store_method == WF_VECTORIZE ? VECTOR_BYTES : 0,
      .combines = wfi_primitive((wf_primitive)key->primitive)->combines,
      .exact_floats = wfi_is_float(key->out_type) && (key->op == WF_SUM || key->op == WF_SUBTRACT),
  };
}

/* All of its LDS is static. Maths functions fuse as they please, as does the division in MRG32k3a's reals. */
static struct facts facts_of_random(const struct wfi_key *key, const struct wfi_limits *limits) {
  return (struct facts){.reserved_lds_bytes = limits->shared_bytes,
                        .store_bytes = key->engine ? VECTOR_BYTES : 0,
                        .exact_floats = key->engine == WF_PHILOX4X32_10 && key->distribution == WF_UNIFORM};
}

/* These repeat the sums' kernels with another operator, so a quick inspection can leave out their files. */
static bool is_extremum(const struct wfi_key *key) { return key->op == WF_MIN || key->op == WF_MAX; }

static void print_facts(FILE *listing, const struct embed_kernel *kernel, const char *file) {
  const struct wfi_key *key = &kernel->key;
  const struct wfi_limits *limits = &wfi_architecture(kernel->target)->limits;
  const struct facts facts =
      key->primitive == WF_PRIMITIVE_RANDOM ? facts_of_random(key, limits) : facts_of_tiles(key);
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  fprintf(listing, "{\"target\": \"%s\", \"file\": \"%s\", \"name\": \"%s\", ", kernel->target, file, name);
  fprintf(listing, "\"wave_size\": %u, \"reserved_lds_bytes\": %zu, ", limits->wave_size,
          facts.reserved_lds_bytes);
  fprintf(listing, "\"load_bytes\": %zu, \"store_bytes\": %zu, \"combines\": %s, \"exact_floats\": %s}\n",
          facts.load_bytes, facts.store_bytes, facts.combines ? "true" : "false",
          facts.exact_floats ? "true" : "false");
}

/* The kernel's source, short of its entry. */
static char *headers_of(const struct wfi_key *key) {
  struct wfi_text text;
  if (wfi_text_open(&text))
    wfi_print_entry(text.stream, key);
  char *entry = wfi_text_close(&text);
  char *source = wfi_kernel_source(key);
  if (!entry || !source)
    embed_stop("out of memory");
  source[strlen(source) - strlen(entry)] = '\0';
  free(entry);
  return source;
}

/* Moves the kernels that can share a file with `first` up behind it, and returns their end. */
static struct embed_kernel *gather(struct embed_kernel *first, const struct embed_kernel *end,
                                   const char *headers) {
  struct embed_kernel *next = first + 1;
  for (struct embed_kernel *kernel = next; kernel < end && kernel->target == first->target; ++kernel) {
    char *own = headers_of(&kernel->key);
    if (strcmp(own, headers) == 0 && is_extremum(&kernel->key) == is_extremum(&first->key)) {
      const struct embed_kernel displaced = *next;
      *next++ = *kernel;
      *kernel = displaced;
    }
    free(own);
  }
  return next;
}

static void write_flags_and_users_headers(const char *folder) {
  FILE *flags = embed_create(folder, "flags.txt");
  for (const char *const *flag = wfi_compiler_flags; *flag; ++flag)
    fprintf(flags, "%s\n", *flag);
  embed_close(flags);
  FILE *headers = embed_create(folder, "users_headers.hpp");
  fprintf(headers, "%s%s", wfi_kernel_library, wfi_user_library);
  embed_close(headers);
}

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  write_flags_and_users_headers(folder);
  FILE *listing = embed_create(folder, "listing.jsonl");
  const struct embed_kernel *end = kernels->list + kernels->count;
  for (struct embed_kernel *kernel = kernels->list; kernel < end;) {
    char file[FILE_NAME_BYTES];
    snprintf(file, sizeof file, "%s.%s_from_%td.hip", kernel->target,
             is_extremum(&kernel->key) ? "extrema" : "kernels", kernel - kernels->list);
    FILE *source = embed_create(folder, file);
    char *headers = headers_of(&kernel->key);
    fputs(headers, source);
    for (const struct embed_kernel *last = gather(kernel, end, headers); kernel < last; ++kernel) {
      wfi_print_entry(source, &kernel->key);
      print_facts(listing, kernel, file);
    }
    free(headers);
    embed_close(source);
  }
  embed_close(listing);
}
