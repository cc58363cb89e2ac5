/* For scripts/inspect_amd, the built-in kernels stay source, and listing.jsonl says what each one's code must
 * show. Those of one architecture share a file, which saves most of the compiler's time. */
#include "embed.h"
#include "user/headers.h"
#include "user/source.h"
#include "user/types.h"
#include <stdlib.h>
#include <string.h>

enum { VECTOR_BYTES = 16, FILE_NAME_BYTES = 96 };

/* A kernel that loads no tiles has all of its LDS static. */
static void print_facts(FILE *listing, const struct embed_kernel *kernel, const char *file) {
  const struct wfi_key *key = &kernel->key;
  const struct wfi_everyday_call *call = &kernel->call;
  const struct wfi_limits *limits = &wfi_architecture(kernel->target)->limits;
  const bool loads_tiles = kernel->primitive->tunable->knobs & WF_KNOB_LOAD_METHOD;
  const size_t in = wf_type_size(call->type);
  const size_t out = wf_type_size(call->out_type);
  const size_t load_bytes = key->load_method != WF_VECTORIZE                ? 0
                            : in < out && key->store_method == WF_VECTORIZE ? VECTOR_BYTES * in / out
                                                                            : VECTOR_BYTES;
  const bool stores_vectors = loads_tiles ? key->store_method == WF_VECTORIZE : call->stores_vectors;
  const bool adds_floats = wfi_is_float(call->out_type) && (call->op == WF_SUM || call->op == WF_SUBTRACT);
  fprintf(listing, "{\"target\": \"%s\", \"file\": \"%s\", \"name\": \"%s\", ", kernel->target, file,
          kernel->name);
  fprintf(listing, "\"wave_size\": %u, \"reserved_lds_bytes\": %zu, ", limits->wave_size,
          loads_tiles ? WFI_STATIC_SHARED_ITEMS * wfi_accumulator_size(call->out_type)
                      : limits->shared_bytes);
  const struct wfi_tunable *tunable = kernel->primitive->tunable;
  const bool shows_residency = loads_tiles && kernel->is_for_large && in == out;
  fprintf(listing,
          "\"form\": \"%s\", \"item_bytes\": %zu, \"large_tile_bytes\": %zu, \"dynamic_lds_bytes\": %zu, ",
          key->form->name, in, shows_residency ? in * key->block_size * key->items_per_thread : 0,
          loads_tiles && tunable->shared_bytes
              ? (size_t)tunable->shared_bytes(&kernel->config, call->type, true)
              : 0);
  fprintf(listing, "\"load_bytes\": %zu, \"store_bytes\": %d, \"combines\": %s, \"exact_floats\": %s}\n",
          load_bytes, stores_vectors ? VECTOR_BYTES : 0,
          loads_tiles && kernel->primitive->op == WFI_ASSOCIATIVE_OP ? "true" : "false",
          adds_floats || call->never_fuses ? "true" : "false");
}

static int by_target(const void *left, const void *right) {
  const struct embed_kernel *a = left;
  const struct embed_kernel *b = right;
  return strcmp(a->target, b->target);
}

static void print_headers(FILE *source, const char *const *names, size_t count) {
  if (!wfi_print_headers(source, names, count))
    embed_stop("out of memory");
}

static void write_kernels(FILE *listing, const char *folder, const struct embed_kernel *first, size_t count) {
  char name[FILE_NAME_BYTES];
  snprintf(name, sizeof name, "%s.kernels_.hip", first->target);
  struct embed_file file;
  FILE *source = embed_create(&file, folder, name);
  const char *headers[count];
  for (size_t i = 0; i < count; ++i)
    headers[i] = first[i].key.form->header;
  print_headers(source, headers, count);
  for (size_t i = 0; i < count; ++i) {
    wfi_print_entry(source, &first[i].key);
    print_facts(listing, &first[i], name);
  }
  embed_close(&file);
}

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  struct embed_file file;
  FILE *flags = embed_create(&file, folder, "flags.txt");
  for (const char *const *flag = wfi_compiler_flags; *flag; ++flag)
    fprintf(flags, "%s\n", *flag);
  embed_close(&file);
  print_headers(embed_create(&file, folder, "users_headers.hpp"), (const char *[]){WFI_USER_PRELUDE}, 1);
  embed_close(&file);

  FILE *listing = embed_create(&file, folder, "listing.jsonl");
  qsort(kernels->list, kernels->count, sizeof *kernels->list, by_target);
  for (size_t first = 0, end = 1; first < kernels->count; first = end) {
    while (end < kernels->count && by_target(&kernels->list[first], &kernels->list[end]) == 0)
      ++end;
    write_kernels(listing, folder, kernels->list + first, end - first);
  }
  embed_close(&file);
}
