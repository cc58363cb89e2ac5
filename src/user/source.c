#include "source.h"

#include "base/error.h"
#include "base/text.h"
#include "declarations.h"
#include "primitives/list.h"
#include "registry.h"
#include "types.h"
#include <stdlib.h>
#include <string.h>

/* Starts the message of a static_assert that means a bad argument. */
#define REFUSAL "wavefold refuses: "
#define OWN_LINES "\n#line 1 \"wavefold/entry\"\n"

/* The created types that a kernel needs, one of each name. */
struct type_set {
  const struct wfi_definition **types;
  size_t count;
};

static bool has_name(struct type_set set, const char *name) {
  for (size_t i = 0; i < set.count; ++i)
    if (strcmp(set.types[i]->name, name) == 0)
      return true;
  return false;
}

static bool is_mentioned(struct type_set set, const struct wfi_key *key, const struct wfi_definition *type) {
  const struct wfi_definition *users[] = {wfi_definition(WFI_OP, key->op),
                                          wfi_definition(WFI_LAMBDA, key->lambda)};
  bool defined = false; /* a source with its own struct of this name needs no other */
  for (size_t i = 0; i < set.count; ++i) {
    if (wfi_defines(set.types[i]->text, type->name))
      defined = true;
    else if (set.types[i]->id > type->id && wfi_mentions(set.types[i]->text, type->name))
      return true;
  }
  for (size_t i = 0; i < 2 && !defined; ++i)
    if (users[i] && type->id <= key->horizon && wfi_mentions(users[i]->text, type->name))
      return true;
  return false;
}

static int by_age(const void *a, const void *b) {
  return (*(const struct wfi_definition *const *)a)->id - (*(const struct wfi_definition *const *)b)->id;
}

/* The call's own types, then the newest of each name that is mentioned. */
static bool find_types(const struct wfi_key *key, struct type_set *set) {
  wf_type newest = key->in_type > key->out_type ? key->in_type : key->out_type;
  newest = key->horizon > newest ? key->horizon : newest;
  *set = (struct type_set){calloc(newest < WFI_FIRST_DEFINITION ? 1 : newest - WFI_FIRST_DEFINITION + 1,
                                  sizeof(struct wfi_definition *)),
                           0};
  if (!set->types)
    return false;
  if (wfi_definition(WFI_TYPE, key->out_type))
    set->types[set->count++] = wfi_definition(WFI_TYPE, key->out_type);
  if (wfi_definition(WFI_TYPE, key->in_type) && key->in_type != key->out_type)
    set->types[set->count++] = wfi_definition(WFI_TYPE, key->in_type);
  for (wf_type id = newest; id >= WFI_FIRST_DEFINITION; --id) {
    const struct wfi_definition *type = wfi_definition(WFI_TYPE, id);
    if (type && !has_name(*set, type->name) && is_mentioned(*set, key, type))
      set->types[set->count++] = type;
  }
  qsort(set->types, set->count, sizeof(struct wfi_definition *), by_age);
  return true;
}

/* Under #if, a declaration's text does not tell whether the compiler saw it. */
static bool is_declared(struct type_set earlier, struct wfi_span wanted) {
  for (size_t i = 0; i < earlier.count; ++i) {
    const char *text = earlier.types[i]->text;
    if (strstr(text, "#if") || !memmem(text, strlen(text), wanted.start, wanted.length))
      continue;
    for (struct wfi_span own; (own = wfi_next_declaration(text)).length > 0; text = own.start + own.length)
      if (own.length == wanted.length && memcmp(own.start, wanted.start, own.length) == 0)
        return true;
  }
  return false;
}

/* Types may share helper code. Of a declaration that came before, only the line ends are printed. */
static void print_new_declarations(FILE *source, const struct wfi_definition *type, struct type_set earlier) {
  fprintf(source, "#line 1 \"%s\"\n", type->name);
  const char *text = type->text;
  for (struct wfi_span next; (next = wfi_next_declaration(text)).length > 0;) {
    const bool repeats = *next.start != ';' && is_declared(earlier, next);
    for (; text < next.start + next.length; ++text)
      if (!repeats || text < next.start || *text == '\n')
        fputc(*text, source);
  }
  fprintf(source, "%s\n", text);
}

static void print_types(FILE *source, struct type_set set) {
  for (size_t i = 0; i < set.count; ++i) {
    const struct wfi_definition *type = set.types[i];
    bool printed = false; /* one source may define several types */
    for (size_t earlier = 0; earlier < i; ++earlier)
      printed |= strcmp(set.types[earlier]->text, type->text) == 0;
    if (!printed)
      print_new_declarations(source, type, (struct type_set){set.types, i});
    fprintf(source,
            OWN_LINES "static_assert(sizeof(%s) == %d, \"" REFUSAL
                      "the type %s was created with %d bytes, but its size on the device differs\");\n",
            type->name, type->facts.bytes, type->name, type->facts.bytes);
    fprintf(source, "static_assert(__is_trivially_copyable(%s), \"%s must be trivially copyable\");\n",
            type->name, type->name);
  }
}

/* NVRTC refuses `[] __device__ (...)` in device code, where no compiler needs the word. */
static void print_lambda(FILE *source, const char *text) {
  for (const char *end; (end = strchr(text, ']'));) {
    fwrite(text, 1, (size_t)(end + 1 - text), source);
    text = end + 1;
    for (bool annotated = true; annotated;) {
      const size_t spaces = strspn(text, " \t\r\n");
      const char *word = strncmp(text + spaces, "__host__", 8) == 0 ? "__host__" : "__device__";
      annotated = strncmp(text + spaces, word, strlen(word)) == 0;
      if (annotated) {
        fprintf(source, "%.*s%*s", (int)spaces, text, (int)strlen(word), "");
        text += spaces + strlen(word);
      }
    }
  }
  fputs(text, source);
}

/* In a function, since only there is a lambda device code for every compiler. */
static void print_function(FILE *source, const char *holder, const struct wfi_definition *function) {
  fprintf(source, "struct %s {\nstatic WF_DEVICE auto function() { return\n#line 1 \"%s\"\n", holder,
          function->name);
  print_lambda(source, function->text);
  fputs("\n" OWN_LINES "; }\n", source);
  if (function->facts.kind == WFI_OP) {
    unsigned long long words[WFI_MAX_ITEM_BYTES / 8];
    memcpy(words, function->facts.identity, sizeof words);
    fputs("static WF_DEVICE wfi_init identity() { return {{", source);
    for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
      fprintf(source, "0x%llxULL, ", words[i]);
    fputs("}, 1}; }\n", source);
  }
  fputs("};\n", source);
}

static void print_alias(FILE *source, const char *alias, wf_type type) {
  fprintf(source, wfi_definition(WFI_TYPE, type) ? "using %s = opaque<::%s>;\n" : "using %s = %s;\n", alias,
          wf_type_name(type));
}

static void print_op(FILE *source, const struct wfi_key *key) {
  if (wfi_definition(WFI_OP, key->op))
    fputs("using Op = user_op<Out, wf_user_op>;\n", source);
  else
    fprintf(source, "using Op = %s_%s<Out%s>;\n", key->rule ? "keep" : "op", wfi_key_verb(key),
            key->rule == WFI_KEEP_CHOSEN ? ", wf_user_lambda" : "");
}

static void print_primitive_entry(FILE *source, const struct wfi_key *key) {
  const bool maps = key->lambda && !key->rule;
  print_alias(source, "In", key->in_type);
  print_alias(source, "Out", key->out_type);
  print_op(source, key);
  fprintf(source, "using Source = %s;\nusing Parameters = %s;\n",
          maps ? "mapped_source<In, Out, wf_user_lambda>" : "array_source<In>",
          maps          ? "Source::parameters"
          : key->lambda ? "Op::parameters"
                        : "value_list<>");
  fprintf(source, "using Arguments = with_values<%s, Parameters>;\n",
          wfi_primitive((wf_primitive)key->primitive)->arguments);
  fputs("WF_SIGNATURE_(" WFI_USER_KERNEL ", Parameters::describe(alignof(In), alignof(Out)))\n", source);
  wfi_print_kernel(source, key, WFI_USER_KERNEL, "Arguments", "Source", "Out", "Op");
}

static void print_range_entry(FILE *source, const struct wfi_key *key) {
  fputs("using Parameters = extra_parameters<decltype(wf_user_lambda::function()), item, 1>;\n"
        "WF_SIGNATURE_(" WFI_USER_KERNEL ", Parameters::describe())\n",
        source);
  fprintf(source,
          "WF_ENTRY(" WFI_USER_KERNEL ", %d, range_arguments<Parameters>, parallel_for<%d, range_kind::%s, "
          "Parameters>(arguments, wf_user_lambda::function()))\n",
          key->block_size, key->dimensions, key->grouped ? "nd" : "plain");
}

char *wfi_user_kernel_source(const struct wfi_key *key) {
  struct wfi_text text;
  struct type_set types;
  if (!find_types(key, &types))
    return NULL;
  FILE *source = wfi_text_open(&text);
  if (source) {
    fputs(wfi_kernel_library, source);
    fputs(wfi_user_library, source);
    print_types(source, types);
    if (wfi_definition(WFI_OP, key->op))
      print_function(source, "wf_user_op", wfi_definition(WFI_OP, key->op));
    if (key->lambda)
      print_function(source, "wf_user_lambda", wfi_definition(WFI_LAMBDA, key->lambda));
    fputs("namespace wf::detail::entry {\n", source);
    (key->primitive == WF_PRIMITIVE_PARALLEL_FOR ? print_range_entry : print_primitive_entry)(source, key);
    fputs("}\n", source);
  }
  free(types.types);
  return wfi_text_close(&text);
}

/* Past any blanks and then `word`. NULL if that is not next, or if `text` is NULL. */
static const char *past(const char *text, const char *word) {
  if (text)
    text += strspn(text, " \t");
  return text && strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

/* The header is there already, and a runtime compiler could not find it. No regex: short of memory,
 * glibc's leaks, and reports no match. */
static void print_without_header(FILE *source, const char *text) {
  while (*text) {
    const char *name = past(past(text, "#"), "include");
    const char *rest = past(name, "<wavefold/device.hpp>");
    if (rest || (rest = past(name, "\"wavefold/device.hpp\"")))
      text = rest;
    const char *end = strchrnul(text, '\n');
    end += *end != '\0';
    fwrite(text, 1, (size_t)(end - text), source);
    text = end;
  }
}

static void print_macro(FILE *source, const char *flag) {
  const char *name = flag + 2;
  const int length = (int)strcspn(name, "=\r\n");
  const char *value = name[length] == '=' ? name + length + 1 : "1";
  fputs("\n#line 1 \"flags\"\n", source);
  if (flag[1] == 'U')
    fprintf(source, "#undef %.*s\n\n", length, name);
  else
    fprintf(source, "#define %.*s %.*s\n\n", length, name, (int)strcspn(value, "\r\n"), value);
}

char *wfi_named_kernel_source(const char *file_name, const char *text, const char *function,
                              const char *const *macros) {
  struct wfi_text whole;
  FILE *source = wfi_text_open(&whole);
  if (!source)
    return NULL;
  fputs(wfi_kernel_library, source);
  fputs(wfi_user_library, source);
  if (function)
    fputs("#undef WF_KERNEL\n#define WF_KERNEL(name)\n", source);
  while (*macros)
    print_macro(source, *macros++);
  fputs("#line 1 \"", source);
  for (const char *c = file_name; *c; ++c)
    fputc(*c == '"' || *c == '\\' || (unsigned char)*c < ' ' ? '_' : *c, source);
  fputs("\"\n", source);
  print_without_header(source, wfi_skip_bom(text));
  fputs("\n" OWN_LINES, source);
  if (function)
    fprintf(source, "WF_NAMED_KERNEL_(" WFI_USER_KERNEL "_%s, %s)\n", function, function);
  return wfi_text_close(&whole);
}

wf_status wfi_explain_compile_error(wf_status status) {
  /* Only the first error counts: a mistake in a type's text also makes its size wrong. */
  const char *error = status == WF_ERROR_COMPILE ? strstr(wf_last_error(), "error: ") : NULL;
  const char *found = error ? memmem(error, strcspn(error, "\n"), REFUSAL, strlen(REFUSAL)) : NULL;
  if (!found)
    return status;
  char cause[256];
  found += strlen(REFUSAL);
  snprintf(cause, sizeof cause, "%.*s", (int)strcspn(found, "\"\n"), found);
  return wfi_fail(WF_ERROR_ARGUMENT, "%s", cause);
}
