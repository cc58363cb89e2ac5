#include "cli/values.h"
#include "primitives/primitive.h"
#include <string.h>

extern const struct primitive scan_primitive, reduce_primitive, adjacent_difference_primitive,
    parallel_for_primitive, random_primitive, select_primitive, segmented_scan_primitive,
    segmented_reduce_primitive;

const struct primitive *const primitives[] = {
    &scan_primitive,           &reduce_primitive,           &adjacent_difference_primitive,
    &parallel_for_primitive,   &random_primitive,           &select_primitive,
    &segmented_scan_primitive, &segmented_reduce_primitive, NULL,
};

const struct primitive *primitive_of(wf_primitive id) {
  for (const struct primitive *const *primitive = primitives; *primitive; ++primitive)
    if ((*primitive)->id == id)
      return *primitive;
  die("this command does not know primitive %d", (int)id);
}

const struct primitive *find_primitive(const char *name) {
  const struct primitive *const *primitive = primitives;
  while (*primitive && strcmp(name, wf_primitive_name((*primitive)->id)) != 0)
    ++primitive;
  return *primitive;
}

plain_loop *plain_loop_for(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  const bool everyday =
      problem->op == primitive->op && problem->type == problem->out_type && problem->type <= WF_F64;
  return everyday ? primitive->loops[problem->type] : NULL;
}

bool takes_type(const struct primitive *primitive, wf_type type) {
  return !primitive->only_type || primitive->only_type == type;
}

wf_method cpu_method(const struct primitive *primitive) {
  return primitive->axes.load_method[0] ? WF_DIRECT : WF_METHOD_DEFAULT;
}

_Noreturn static void refuse_name(const char *name) {
  struct text known = {{0}};
  for (size_t i = 0; primitives[i]; ++i)
    known = text_of("%s%s%s", known.chars, i ? ", " : "", wf_primitive_name(primitives[i]->id));
  die_of_usage("the primitive \"%.64s\" is unknown; it must be one of %s", name, known.chars);
}

static void add_primitive(struct primitive_list *list, const struct primitive *primitive) {
  for (size_t i = 0; i < list->count; ++i)
    if (list->primitives[i] == primitive)
      return;
  list->primitives[list->count++] = primitive;
}

struct primitive_list parse_primitives(struct operands operands) {
  struct primitive_list list = {.count = 0};
  for (size_t i = 0; i < operands.count; ++i) {
    struct text names = plain_word("a primitive's name", operands.words[i]);
    char *rest = NULL;
    for (char *name = strtok_r(names.chars, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
      const struct primitive *primitive = find_primitive(name);
      if (!primitive)
        refuse_name(name);
      add_primitive(&list, primitive);
    }
  }
  if (operands.count > 0 && list.count == 0)
    refuse_name(operands.words[0]);
  for (size_t i = 0; operands.count == 0 && primitives[i]; ++i)
    add_primitive(&list, primitives[i]);
  return list;
}
