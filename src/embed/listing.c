/* For scripts/inspect_amd, the built-in kernels stay source: TARGET.hip has their entries, and listing.jsonl
 * what each code object must show. */
#include "embed.h"
#include "platform/platform.h"
#include "primitives.h"
#include "types.h"
#include <arguments.h>

static void print_facts(FILE *listing, const struct embed_kernel *kernel) {
  const struct wfi_key *key = &kernel->key;
  const struct wfi_primitive *primitive = wfi_primitive((wf_primitive)key->primitive);
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  fprintf(listing, "{\"target\": \"%s\", \"name\": \"%s\", \"wave_size\": %u, \"reserved_lds_bytes\": %zu, ",
          kernel->target, name, wfi_architecture(kernel->target)->limits.wave_size,
          WFI_STATIC_SHARED_ITEMS * wfi_accumulator_size(key->out_type));
  const size_t load_bytes = 16 * wf_type_size(key->in_type) / wf_type_size(key->out_type);
  fprintf(listing, "\"load_bytes\": %zu, \"store_bytes\": %d, \"combines\": %s, \"exact_floats\": %s}\n",
          key->load_method == WF_VECTORIZE ? load_bytes : 0, key->store_method == WF_VECTORIZE ? 16 : 0,
          primitive->combines ? "true" : "false",
          wfi_is_float(key->out_type) && (key->op == WF_SUM || key->op == WF_SUBTRACT) ? "true" : "false");
}

void embed_write_kernels(const char *folder, struct embed_kernels *kernels) {
  FILE *flags = embed_create(folder, "flags.txt");
  for (const char *const *flag = wfi_compiler_flags; *flag; ++flag)
    fprintf(flags, "%s\n", *flag);
  embed_close(flags);

  FILE *listing = embed_create(folder, "listing.jsonl");
  const struct embed_kernel *end = kernels->list + kernels->count;
  for (const struct embed_kernel *kernel = kernels->list; kernel < end;) {
    const char *target = kernel->target;
    char name[80];
    snprintf(name, sizeof name, "%s.hip", target);
    FILE *source = embed_create(folder, name);
    for (; kernel < end && kernel->target == target; ++kernel) {
      if (kernel->key.primitive ==
          WF_PRIMITIVE_RANDOM) /* these link ROCm's maths library, which clang lacks */
        continue;
      wfi_print_entry(source, &kernel->key);
      print_facts(listing, kernel);
    }
    embed_close(source);
  }
  embed_close(listing);
}
