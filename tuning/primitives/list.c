#include "cli/values.h"
#include "primitives/primitive.h"
#include <string.h>

static const struct primitive **by_id;
static size_t id_count;

void register_primitive(const struct primitive *primitive) {
  while (id_count <= primitive->id) {
    by_id = resize(by_id, id_count + 1, sizeof(const struct primitive *));
    by_id[id_count++] = NULL;
  }
  by_id[primitive->id] = primitive;
}

const struct primitive *next_primitive(const struct primitive *previous) {
  for (wf_primitive id = previous ? previous->id + 1 : FIRST_PRIMITIVE; wf_primitive_name(id); ++id)
    if (id < id_count && by_id[id])
      return by_id[id];
  return NULL;
}

const struct primitive *primitive_of(wf_primitive id) {
  if (id >= id_count || !by_id[id])
    die("this command does not know primitive %d", (int)id);
  return by_id[id];
}

const struct primitive *find_primitive(const char *name) {
  const struct primitive *primitive = next_primitive(NULL);
  while (primitive && strcmp(name, wf_primitive_name(primitive->id)) != 0)
    primitive = next_primitive(primitive);
  return primitive;
}

plain_loop *plain_loop_for(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  const bool everyday = problem->op == primitive->op && problem->type == problem->out_type &&
                        problem->type <= WF_F64 && !problem->map;
  return everyday ? primitive->loops[problem->type] : NULL;
}

static wf_primitive_info info_of(wf_primitive id) {
  wf_primitive_info info = {.struct_size = sizeof info};
  require(wf_primitive_describe(id, &info));
  return info;
}

bool has_knob(wf_primitive id, uint32_t knob) { return info_of(id).knobs & knob; }

wf_type only_type_of(wf_primitive id) { return info_of(id).only_type; }

bool takes_type(wf_primitive id, wf_type type) { return !only_type_of(id) || only_type_of(id) == type; }

wf_method method_for(wf_primitive id, wf_method wanted) {
  return has_knob(id, WF_KNOB_LOAD_METHOD) ? wanted : WF_METHOD_DEFAULT;
}

_Noreturn static void refuse_name(const char *name) {
  static char *known;
  for (const struct primitive *each = NULL; (each = next_primitive(each));) {
    append_text(&known, known ? ", " : "");
    append_text(&known, wf_primitive_name(each->id));
  }
  die_of_usage("the primitive \"%.64s\" is unknown; it must be one of %s", name, known);
}

static void add_primitive(struct primitive_list *list, const struct primitive *primitive) {
  for (size_t i = 0; i < list->count; ++i)
    if (list->primitives[i] == primitive)
      return;
  list->primitives = resize(list->primitives, list->count + 1, sizeof(const struct primitive *));
  list->primitives[list->count++] = primitive;
}

struct primitive_list parse_primitives(struct operands operands) {
  static struct primitive_list list;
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
  for (const struct primitive *each = NULL; operands.count == 0 && (each = next_primitive(each));)
    add_primitive(&list, each);
  return list;
}
