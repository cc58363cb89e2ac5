#include "bench/own_options.h"

#include <string.h>

static struct option_spec *specs;
static size_t spec_count;

static const struct option_spec *find_spec(const char *name) {
  for (size_t i = 0; name && i < spec_count; ++i)
    if (strcmp(specs[i].name, name) == 0)
      return &specs[i];
  return NULL;
}

/* Primitives may share a table. */
static void add_specs(const struct option_spec *more) {
  for (; more->name; ++more) {
    const struct option_spec *earlier = find_spec(more->name);
    if (earlier && (earlier->value != more->value || earlier->flag != more->flag))
      die("--%s has two meanings in this command", more->name);
    if (earlier)
      continue;
    specs = resize(specs, spec_count + 2, sizeof *specs);
    specs[spec_count++] = *more;
    specs[spec_count] = (struct option_spec){NULL};
  }
}

const struct option_spec *with_own_options(const struct option_spec *common) {
  add_specs(common);
  for (const struct primitive *each = NULL; (each = next_primitive(each));) {
    if (each->variant && !find_spec(each->variant))
      add_specs((struct option_spec[]){{each->variant, .flag = allocate(1, sizeof(bool))}, {NULL}});
    if (each->options)
      add_specs(each->options->specs);
  }
  return specs;
}

bool is_variant_given(const struct primitive *primitive) {
  const struct option_spec *spec = find_spec(primitive->variant);
  return spec && *spec->flag;
}

bool is_any_own_option_given(void) {
  for (const struct primitive *each = NULL; (each = next_primitive(each));)
    for (const struct option_spec *spec = each->options ? each->options->specs : NULL; spec && spec->name;
         ++spec)
      if (spec->value ? *spec->value != NULL : *spec->flag)
        return true;
  return false;
}

static bool has_variant(struct primitive_list named, const char *variant) {
  for (size_t i = 0; i < named.count; ++i)
    if (named.primitives[i]->variant && strcmp(named.primitives[i]->variant, variant) == 0)
      return true;
  return false;
}

bool check_variants(struct primitive_list named) {
  bool any = false;
  for (const struct primitive *each = NULL; (each = next_primitive(each));) {
    if (is_variant_given(each) && !has_variant(named, each->variant))
      die_of_usage("--%s applies to none of the primitives named", each->variant);
    any = any || is_variant_given(each);
  }
  return any;
}
