#include "measure/structs.h"

#include <string.h>

#define QUOTE_EXPANDED(...) #__VA_ARGS__
#define QUOTE(...) QUOTE_EXPANDED(__VA_ARGS__)

EACH_STRUCT(DECLARE_STRUCT)

#define DEFINE_STRUCT(name, field, op, members, identity, combine, tame) \
  static const name identity_##name = {UNWRAP identity}; \
  static void combine_##name(void *earlier, const void *later) { \
    name a; \
    name b; \
    memcpy(&a, earlier, sizeof a); \
    memcpy(&b, later, sizeof b); \
    UNWRAP combine memcpy(earlier, &a, sizeof a); \
  } \
  static void tame_##name(void *input) { \
    name a; \
    memcpy(&a, input, sizeof a); \
    UNWRAP tame memcpy(input, &a, sizeof a); \
  }
EACH_STRUCT(DEFINE_STRUCT)

#define DESCRIBE_STRUCT(name, field, op, members, identity, combine, tame) \
  {#name, \
   "struct " #name " { " QUOTE(UNWRAP members) " };", \
   "[](" #name " a, " #name " b) { " QUOTE(UNWRAP combine) " return a; }", \
   sizeof(name), \
   {0, field, 0, #op, &identity_##name, combine_##name, tame_##name}},

static struct {
  const char *name, *source, *lambda;
  size_t bytes;
  struct record record;
} records[] = {EACH_STRUCT(DESCRIBE_STRUCT)};

const struct record *record_at(size_t index) {
  if (index >= COUNT(records))
    return NULL;
  struct record *record = &records[index].record;
  if (!record->type) {
    require(wf_type_create(records[index].name, records[index].source, records[index].bytes, &record->type));
    require(wf_op_create(record->type, records[index].lambda, record->identity, &record->op));
  }
  return record;
}

const struct record *record_of(wf_type type) {
  for (size_t i = 0; type > WF_BF16 && i < COUNT(records); ++i)
    if (records[i].record.type == type)
      return &records[i].record;
  return NULL;
}

wf_type find_record(const char *name) {
  for (size_t i = 0; i < COUNT(records); ++i)
    if (strcmp(name, records[i].name) == 0)
      return record_at(i)->type;
  return 0;
}

const char *op_name_for(wf_type type, wf_op op) {
  return record_of(type) ? record_of(type)->op_name : wf_op_name(op);
}

#define DEFINE_MAP(name, In, Out, has, code) \
  static void apply_##name(const void *input, uint64_t i, const void *second, void *result) { \
    const In *y = second; \
    In x; \
    Out r = {0}; \
    memcpy(&x, input, sizeof x); \
    (void)i, (void)y; \
    UNWRAP code memcpy(result, &r, sizeof r); \
  }
EACH_MAP(DEFINE_MAP)

#define DESCRIBE_MAP(name, In, Out, has, code) \
  {#In, \
   #Out, \
   {#name, "[](" #In " x, uint64_t i, const " #In " *y) { " #Out " r{}; " QUOTE(UNWRAP code) " return r; }", \
    has, apply_##name, 0, 0}},

static struct {
  const char *in, *out;
  struct map map;
} maps[] = {EACH_MAP(DESCRIBE_MAP)};

static wf_type type_in_c(const char *name) {
  return strcmp(name, "float") == 0     ? WF_F32
         : strcmp(name, "double") == 0  ? WF_F64
         : strcmp(name, "int32_t") == 0 ? WF_I32
                                        : find_record(name);
}

const struct map *map_at(size_t index) {
  if (index >= COUNT(maps))
    return NULL;
  maps[index].map.type = type_in_c(maps[index].in);
  maps[index].map.out_type = type_in_c(maps[index].out);
  return &maps[index].map;
}
