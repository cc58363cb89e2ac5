#include "key.h"

#include "base/types.h"
#include "config/config_text.h"
#include "platform/platform.h"
#include "user/headers.h"
#include "user/places.h"
#include "user/source.h"
#include <stdlib.h>
#include <string.h>

_Static_assert(2 * WFI_TERMS <= WFI_MAX_CREATED_TYPES, "every type in a key may be a created one");

static bool has_terms(const struct wfi_term *first) { return first->name || first->types[0]; }

/* Each is `term` in turn. */
#define EACH_TERM_OF(key) \
  for (const struct wfi_term *term = (key)->terms; term < (key)->terms + WFI_TERMS && has_terms(term); ++term)

static void note_type(wf_type type, wf_type *noted) {
  while (*noted && *noted != type)
    ++noted;
  *noted = type;
}

bool wfi_user_code_of(const struct wfi_key *key, struct wfi_user_code *code) {
  *code = (struct wfi_user_code){.named = {key->named[0], key->named[1], key->named[2]}};
  EACH_TERM_OF (key) {
    for (int i = 0; i < 2; ++i)
      if (wfi_is_created(term->types[i]))
        note_type(term->types[i], code->types);
    const int32_t id = (int32_t)term->code;
    if (id)
      *(wfi_definition(WFI_OP, id)      ? &code->op
        : wfi_definition(WFI_STORE, id) ? &code->store
                                        : &code->lambda) = id;
  }
  return code->types[0] || code->op || code->lambda || code->store;
}

/* For profilers: wavefold_FORM, or with the place of a WF_CODE, wavefold_FORM_solver_c_12. It must fit a
 * signature's label. */
static void name_users_kernel(const struct wfi_form *form, const struct wfi_user_code *code, char *name) {
  char *end = name + sprintf(name, "wavefold_%.32s", form->name);
  const struct wfi_definition *foremost = wfi_foremost_definition(code);
  struct wfi_place place;
  if (!wfi_origin_of(foremost->text, foremost->name, &place))
    return;
  const char *slash = memrchr(place.file.start, '/', place.file.length);
  const char *file = slash ? slash + 1 : place.file.start;
  const size_t length = (size_t)(place.file.start + place.file.length - file);
  sprintf(end, "_%.*s_%ld", (int)(length < 64 ? length : 64), file, place.line);
  for (; *end; ++end)
    if (!wfi_is_name_part(*end))
      *end = '_';
}

void wfi_kernel_name(const struct wfi_key *key, char name[WFI_KERNEL_NAME_BYTES]) {
  struct wfi_user_code code;
  if (wfi_user_code_of(key, &code)) {
    name_users_kernel(key->form, &code, name);
    return;
  }
  snprintf(name, WFI_KERNEL_NAME_BYTES, "wavefold_%s", key->form->name);
  EACH_TERM_OF (key) {
    const char *words[] = {term->name, wf_type_name(term->types[0]), wf_type_name(term->types[1])};
    for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
      if (words[i])
        snprintf(name + strlen(name), WFI_KERNEL_NAME_BYTES - strlen(name), "_%s", words[i]);
  }
  snprintf(name + strlen(name), WFI_KERNEL_NAME_BYTES - strlen(name), "_%dx%d_w%d_%s_%s", key->block_size,
           key->items_per_thread, key->lanes, wfi_method_names[key->load_method],
           wfi_method_names[key->store_method]);
}

static const char *holder_of(int32_t code) {
  return wfi_definition(WFI_OP, code)      ? WFI_OP_HOLDER
         : wfi_definition(WFI_STORE, code) ? WFI_STORE_HOLDER
                                           : WFI_LAMBDA_HOLDER;
}

static void print_terms(FILE *source, const struct wfi_key *key) {
  EACH_TERM_OF (key) {
    const bool has_brackets = term->name && (term->types[0] || term->code);
    fprintf(source, "%s%s%s", term > key->terms ? ", " : "", term->name ? term->name : "",
            has_brackets ? "<" : "");
    for (int i = 0; i < 2 && term->types[i]; ++i)
      fprintf(source, wfi_is_created(term->types[i]) ? "%sopaque<::%s>" : "%s%s", i ? ", " : "",
              wf_type_name(term->types[i]));
    if (term->code)
      fprintf(source, "%s%s", term->types[0] ? ", " : "", holder_of((int32_t)term->code));
    fputs(has_brackets ? ">" : "", source);
  }
}

/* The kernel takes a lambda's values after its own arguments, and tells the host their types. */
static void print_signature(FILE *source, const char *name, const struct wfi_key *key,
                            const struct wfi_user_code *code) {
  fputs("using Parts = user_parts<", source);
  print_terms(source, key);
  fprintf(source, ">;\nusing Arguments = with_values<%s, Parts::parameters>;\n", key->form->arguments);
  fprintf(source, "WF_SIGNATURE_(%s, Parts::describe<", name);
  for (int i = 0; i < WFI_MAX_CREATED_TYPES && code->types[i]; ++i)
    fprintf(source, "%s::%s", i ? ", " : "", wf_type_name(code->types[i]));
  fputs(">())\n", source);
}

void wfi_print_entry(FILE *source, const struct wfi_key *key) {
  char name[WFI_KERNEL_NAME_BYTES];
  wfi_kernel_name(key, name);
  struct wfi_user_code code;
  const bool is_users = wfi_user_code_of(key, &code);
  fputs("namespace wf::detail::entry {\n", source);
  if (is_users)
    print_signature(source, name, key, &code);
  fprintf(source, "WF_ENTRY(%s, %d, %s, detail::%s<block<%d, %d, %d, method::%s, method::%s>%s", name,
          key->block_size, is_users ? "Arguments" : key->form->arguments, key->form->name, key->block_size,
          key->items_per_thread, key->lanes, wfi_method_names[key->load_method],
          wfi_method_names[key->store_method], has_terms(key->terms) ? ", " : "");
  print_terms(source, key);
  fputs(">(arguments))\n}\n", source);
}

char *wfi_kernel_source(const struct wfi_key *key) {
  struct wfi_user_code code;
  const bool is_users = wfi_user_code_of(key, &code);
  const char *headers[] = {key->form->header, WFI_USER_PRELUDE, "user/parts.hpp", key->form->user_header};
  struct wfi_text text;
  FILE *source = wfi_text_open(&text);
  if (source && key->allows_fma)
    fputs(WFI_ALLOW_FMA, source);
  const bool printed = source &&
                       wfi_print_headers(source, headers, is_users ? sizeof headers / sizeof *headers : 1) &&
                       (!is_users || wfi_print_user_code(source, &code));
  if (printed)
    wfi_print_entry(source, key);
  char *whole = wfi_text_close(&text);
  if (!printed)
    free(whole);
  return printed ? whole : NULL;
}
