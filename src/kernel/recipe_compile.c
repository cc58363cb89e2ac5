#include "recipe_compile.h"

#include "base/error.h"
#include "base/types.h"
#include "config/config_text.h"
#include "image.h"
#include "recipe.h"
#include "registry.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_TYPES = 1024 };

/* The types that a recipe has created, and its operator and lambdas. */
struct defined {
  wf_type types[MAX_TYPES];
  size_t type_count;
  int32_t op, lambda, store;
};

static wf_status unreadable(void) {
  return wfi_fail(WF_ERROR_ARGUMENT, "this Wavefold cannot make the kernel from its record");
}

#define UNPACK(...) WFI_TRY(json_unpack(__VA_ARGS__) == 0 ? WF_OK : unreadable())

static wf_type type_named(const struct defined *defined, const char *name) {
  for (wf_type type = 1; type <= WFI_LAST_TYPE; ++type)
    if (strcmp(name, wf_type_name(type)) == 0)
      return type;
  for (size_t i = 0; i < defined->type_count; ++i)
    if (strcmp(name + strspn(name, WFI_CREATED_MARK), wf_type_name(defined->types[i])) == 0)
      return defined->types[i];
  return 0;
}

static wf_status add_headers(json_t *headers) {
  for (void *at = json_object_iter(headers); at; at = json_object_iter_next(headers, at)) {
    const char *stored = NULL;
    UNPACK(json_object_iter_value(at), "s", &stored);
    char *name = wfi_text_from_json(json_object_iter_key(at));
    char *text = wfi_text_from_json(stored);
    const wf_status status = name && text ? wf_header_add(name, text) : wfi_out_of_memory();
    free(name);
    free(text);
    WFI_TRY(status);
  }
  return WF_OK;
}

static wf_status define_types(json_t *types, struct defined *defined) {
  for (void *at = json_object_iter(types); at; at = json_object_iter_next(types, at)) {
    const char *stored = NULL;
    int bytes = 0;
    UNPACK(json_object_iter_value(at), "{ss,si}", "source", &stored, "bytes", &bytes);
    if (defined->type_count == MAX_TYPES)
      return wfi_fail(WF_ERROR_ARGUMENT, "a bundled kernel may use %d created types", MAX_TYPES);
    char *source = wfi_text_from_json(stored);
    const wf_status status = source ? wf_type_create(json_object_iter_key(at), source, (size_t)bytes,
                                                     &defined->types[defined->type_count++])
                                    : wfi_out_of_memory();
    free(source);
    WFI_TRY(status);
  }
  return WF_OK;
}

static wf_status define_operator(json_t *op, struct defined *defined) {
  const char *stored = NULL;
  const char *type = NULL;
  const char *digits = NULL;
  if (!op)
    return WF_OK;
  UNPACK(op, "{ss,ss,ss}", "text", &stored, "type", &type, "identity", &digits);
  unsigned char identity[WFI_MAX_ITEM_BYTES] = {0};
  for (size_t i = 0; i < sizeof identity && i < strlen(digits) / 2; ++i)
    identity[i] = (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
  char *text = wfi_text_from_json(stored);
  const wf_status status =
      text ? wf_op_create(type_named(defined, type), text, digits[0] ? identity : NULL, &defined->op)
           : wfi_out_of_memory();
  free(text);
  return status;
}

static wf_status define_lambda(json_t *lambda, enum wfi_definition_kind kind, int32_t *id) {
  const char *stored = NULL;
  const char *name = NULL;
  if (!lambda)
    return WF_OK;
  UNPACK(lambda, "{ss,ss}", "text", &stored, "name", &name);
  char *text = wfi_text_from_json(stored);
  const wf_status status =
      text ? wfi_define_lambda(kind, name, &(wf_function){.lambda = text}, id) : wfi_out_of_memory();
  free(text);
  return status;
}

static wf_status define_user_code(json_t *recipe, struct defined *defined, struct wfi_key *key) {
  WFI_TRY(define_types(json_object_get(recipe, "types"), defined));
  WFI_TRY(define_operator(json_object_get(recipe, "operator"), defined));
  WFI_TRY(define_lambda(json_object_get(recipe, "lambda"), WFI_LAMBDA, &defined->lambda));
  WFI_TRY(define_lambda(json_object_get(recipe, "store"), WFI_STORE, &defined->store));
  WFI_TRY(wfi_types_named_in(wfi_definition(WFI_OP, defined->op), &key->named[0]));
  WFI_TRY(wfi_types_named_in(wfi_definition(WFI_LAMBDA, defined->lambda), &key->named[1]));
  return wfi_types_named_in(wfi_definition(WFI_STORE, defined->store), &key->named[2]);
}

static wf_status read_term(json_t *stored, const struct defined *defined, struct wfi_term *term) {
  const char *name = NULL;
  const char *types[2] = {NULL};
  const char *code = NULL;
  UNPACK(stored, "[ssss]", &name, &types[0], &types[1], &code);
  *term = (struct wfi_term){name[0] ? name : NULL,
                            {type_named(defined, types[0]), type_named(defined, types[1])},
                            strcmp(code, "operator") == 0 ? defined->op
                            : strcmp(code, "lambda") == 0 ? defined->lambda
                            : strcmp(code, "store") == 0  ? defined->store
                                                          : 0};
  return WF_OK;
}

static int16_t method_named(const char *name) {
  int16_t method = WF_DIRECT;
  while (method < WF_WARP_TRANSPOSE && strcmp(wfi_method_names[method], name) != 0)
    ++method;
  return method;
}

/* The key's texts lie in the recipe. */
static wf_status read_key(json_t *recipe, struct wfi_form *form, struct wfi_key *key) {
  const char *methods[2] = {NULL};
  json_t *terms = NULL;
  *key = (struct wfi_key){.form = form, .allows_fma = json_is_true(json_object_get(recipe, "allows_fma"))};
  UNPACK(recipe, "{s[ssss],s[iiiss],so}", "form", &form->name, &form->arguments, &form->header,
         &form->user_header, "shape", &key->block_size, &key->items_per_thread, &key->lanes, &methods[0],
         &methods[1], "terms", &terms);
  key->load_method = method_named(methods[0]);
  key->store_method = method_named(methods[1]);
  struct defined defined = {0};
  WFI_TRY(define_user_code(recipe, &defined, key));
  for (size_t i = 0; i < WFI_TERMS && i < json_array_size(terms); ++i)
    WFI_TRY(read_term(json_array_get(terms, i), &defined, &key->terms[i]));

  /* Whatever was not understood shows here, and never as a wrong kernel. */
  json_t *again = wfi_recipe_of_key(key);
  const wf_status status = !again ? wfi_out_of_memory() : json_equal(again, recipe) ? WF_OK : unreadable();
  json_decref(again);
  return status;
}

static wf_status compile_key(const char *target, json_t *recipe, struct wfi_bytes *code,
                             struct wfi_inputs *inputs) {
  struct wfi_form form;
  struct wfi_key key;
  WFI_TRY(read_key(recipe, &form, &key));
  bool was_cached = false;
  return wfi_built_in_for(target, &key) ? WF_OK : wfi_compile_key(target, &key, code, &was_cached, inputs);
}

static wf_status compile_function(const char *target, json_t *recipe, struct wfi_bytes *code,
                                  struct wfi_inputs *inputs) {
  const char *function = NULL;
  const char *stored[2] = {NULL};
  UNPACK(recipe, "{ss,ss,ss}", "function", &function, "source", &stored[0], "flags", &stored[1]);
  char *source = wfi_text_from_json(stored[0]);
  char *flags = wfi_text_from_json(stored[1]);
  bool was_cached = false;
  const wf_status status = source && flags ? wfi_compile_named(target, function, source, function, flags,
                                                               code, &was_cached, inputs)
                                           : wfi_out_of_memory();
  free(source);
  free(flags);
  return status;
}

wf_status wfi_compile_recipe(const char *target, json_t *recipe, struct wfi_bytes *code,
                             struct wfi_inputs *inputs) {
  WFI_TRY(add_headers(json_object_get(recipe, "headers")));
  struct wfi_bytes compiled = {0};
  WFI_TRY((json_object_get(recipe, "function") ? compile_function : compile_key)(target, recipe, &compiled,
                                                                                 inputs));
  *code = compiled;
  return WF_OK;
}
