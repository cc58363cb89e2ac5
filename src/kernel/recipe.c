#include "recipe.h"

#include "base/types.h"
#include "config/config_text.h"
#include "user/added_headers.h"
#include "user/places.h"
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

json_t *wfi_text_to_json(const char *text) {
  char *stored = malloc(2 * strlen(text) + 1);
  if (!stored)
    return NULL;
  char *end = stored;
  for (const unsigned char *byte = (const unsigned char *)text; *byte; ++byte) {
    if (*byte >= 0x80)
      *end++ = (char)(0xc0 | *byte >> 6);
    *end++ = (char)(*byte >= 0x80 ? *byte & 0xbf : *byte);
  }
  json_t *value = json_stringn(stored, (size_t)(end - stored));
  free(stored);
  return value;
}

char *wfi_text_from_json(const char *stored) {
  char *text = calloc(strlen(stored) + 1, 1);
  char *end = text;
  for (const unsigned char *byte = (const unsigned char *)stored; text && *byte; ++byte) {
    const bool is_pair = *byte >= 0x80 && byte[1];
    *end++ = (char)(is_pair ? byte[0] << 6 | (byte[1] & 0x3f) : byte[0]);
    byte += is_pair;
  }
  return text;
}

static json_t *type_name(wf_type type) {
  return json_sprintf("%s%s", wfi_is_created(type) ? WFI_CREATED_MARK : "", wf_type_name(type));
}

/* Here and below, false means that there is no memory. Jansson takes over a value even then, or a NULL one.
 */
static bool add_header(void *recipe, const char *name, const char *text) {
  if (!json_object_get(recipe, "headers") && json_object_set_new(recipe, "headers", json_object()) != 0)
    return false;
  json_t *stored_name = wfi_text_to_json(name);
  const bool is_added = json_object_set_new(json_object_get(recipe, "headers"),
                                            json_string_value(stored_name), wfi_text_to_json(text)) == 0;
  json_decref(stored_name);
  return is_added;
}

/* WF_CODE's #line has the path that the program was built from, which another build of it need not share. */
static void drop_folders(const char *text, char *copy) {
  for (struct wfi_directive directive = {.end = text}; wfi_next_directive(&directive);) {
    const char *quote = memchr(directive.start, '"', (size_t)(directive.end - directive.start));
    const char *slash = quote ? memrchr(quote, '/', strcspn(quote + 1, "\"\n") + 1) : NULL;
    if (slash && wfi_token_is(directive.name, "line")) {
      copy = mempcpy(copy, text, (size_t)(quote + 1 - text));
      text = slash + 1;
    }
  }
  stpcpy(copy, text);
}

/* A text of the user's, for a recipe that gets the added headers that it includes. */
static json_t *code_of(json_t *recipe, const char *text) {
  char *copy = wfi_visit_added_headers(text, add_header, recipe) ? malloc(strlen(text) + 1) : NULL;
  if (!copy)
    return NULL;
  drop_folders(text, copy);
  json_t *code = wfi_text_to_json(copy);
  free(copy);
  return code;
}

/* A type follows those that it uses, and the first of a name counts. */
static bool add_types(json_t *recipe, int32_t list);

static bool add_type(json_t *recipe, const struct wfi_definition *type) {
  json_t *types = json_object_get(recipe, "types");
  if (json_object_get(types, type->name))
    return true;
  return add_types(recipe, type->facts.uses) &&
         json_object_set_new(
             types, type->name,
             json_pack("{so,si}", "source", code_of(recipe, type->text), "bytes", type->facts.bytes)) == 0;
}

static bool add_types(json_t *recipe, int32_t list) {
  const char *at = NULL;
  for (const struct wfi_definition *type; (type = wfi_next_listed(list, &at));)
    if (!add_type(recipe, type))
      return false;
  return true;
}

static bool add_operator(json_t *recipe, const struct wfi_definition *op) {
  char identity[2 * WFI_MAX_ITEM_BYTES + 1] = "";
  for (size_t i = 0; op->facts.has_identity && i < wf_type_size(op->facts.type); ++i)
    snprintf(identity + 2 * i, 3, "%02x", op->facts.identity[i]);
  return json_object_set_new(recipe, "operator",
                             json_pack("{so,so,ss}", "text", code_of(recipe, op->text), "type",
                                       type_name(op->facts.type), "identity", identity)) == 0;
}

static bool add_lambda(json_t *recipe, const char *member, const struct wfi_definition *lambda) {
  return json_object_set_new(
             recipe, member,
             json_pack("{so,ss}", "text", code_of(recipe, lambda->text), "name", lambda->name)) == 0;
}

static bool add_user_code(json_t *recipe, const struct wfi_user_code *code) {
  bool is_whole = json_object_set_new(recipe, "types", json_object()) == 0;
  for (size_t i = 0; i < WFI_MAX_CREATED_TYPES && code->types[i]; ++i)
    is_whole = is_whole && add_type(recipe, wfi_definition(WFI_TYPE, code->types[i]));
  for (size_t i = 0; i < sizeof code->named / sizeof *code->named; ++i)
    is_whole = is_whole && add_types(recipe, code->named[i]);
  return is_whole && (!code->op || add_operator(recipe, wfi_definition(WFI_OP, code->op))) &&
         (!code->lambda || add_lambda(recipe, "lambda", wfi_definition(WFI_LAMBDA, code->lambda))) &&
         (!code->store || add_lambda(recipe, "store", wfi_definition(WFI_STORE, code->store)));
}

/* Its name, its two types, and the member of the recipe that has its code. Each may be empty. */
static json_t *term_of(const struct wfi_term *term, const struct wfi_user_code *code) {
  return json_pack("[soos]", term->name ? term->name : "",
                   term->types[0] ? type_name(term->types[0]) : json_string(""),
                   term->types[1] ? type_name(term->types[1]) : json_string(""),
                   !term->code                 ? ""
                   : term->code == code->op    ? "operator"
                   : term->code == code->store ? "store"
                                               : "lambda");
}

json_t *wfi_recipe_of_key(const struct wfi_key *key) {
  struct wfi_user_code code;
  const bool is_users = wfi_user_code_of(key, &code);
  const struct wfi_form *form = key->form;
  json_t *recipe =
      json_pack("{s[ssss],s[iiiss],s[]}", "form", form->name, form->arguments, form->header,
                form->user_header ? form->user_header : "", "shape", key->block_size, key->items_per_thread,
                key->lanes, wfi_method_names[key->load_method], wfi_method_names[key->store_method], "terms");
  bool is_whole = recipe && (!is_users || add_user_code(recipe, &code)) &&
                  (!key->allows_fma || json_object_set_new(recipe, "allows_fma", json_true()) == 0);
  for (size_t i = 0; i < WFI_TERMS && (key->terms[i].name || key->terms[i].types[0]); ++i)
    is_whole = is_whole &&
               json_array_append_new(json_object_get(recipe, "terms"), term_of(&key->terms[i], &code)) == 0;
  if (!is_whole)
    json_decref(recipe);
  return is_whole ? recipe : NULL;
}

json_t *wfi_recipe_of_function(const char *function, const char *source, const char *flags) {
  json_t *recipe = json_pack("{ss,so}", "function", function, "flags", wfi_text_to_json(flags ? flags : ""));
  if (recipe && json_object_set_new(recipe, "source", code_of(recipe, source)) == 0)
    return recipe;
  json_decref(recipe);
  return NULL;
}

static int hash_part(const char *part, size_t bytes, void *state) {
  return XXH3_128bits_update(state, part, bytes) == XXH_OK ? 0 : -1;
}

bool wfi_identify(const json_t *value, char id[WFI_HASH_TEXT_BYTES]) {
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_128bits_reset(&state);
  if (json_dump_callback(value, hash_part, &state, JSON_COMPACT | JSON_SORT_KEYS) != 0)
    return false;
  const XXH128_hash_t digest = XXH3_128bits_digest(&state);
  snprintf(id, WFI_HASH_TEXT_BYTES, "%016llx%016llx", (unsigned long long)digest.high64,
           (unsigned long long)digest.low64);
  return true;
}

#define APPEND(text, ...) snprintf((text) + strlen(text), WFI_DESCRIPTION_BYTES - strlen(text), __VA_ARGS__)

static const char *word_at(const json_t *array, size_t index) {
  const char *word = json_string_value(json_array_get(array, index));
  return word ? word : "";
}

/* The place of a WF_CODE, or else the text's start, on one line. */
static void quote_code(const json_t *recipe, const char *member, char text[WFI_DESCRIPTION_BYTES]) {
  enum { QUOTED_BYTES = 120 };
  const char *stored = json_string_value(json_object_get(json_object_get(recipe, member), "text"));
  if (!stored)
    return;
  APPEND(text, ", with the %s ", member);
  struct wfi_place place;
  if (wfi_origin_of(stored, member, &place)) {
    APPEND(text, "at %.*s:%ld", (int)place.file.length, place.file.start, place.line);
    return;
  }
  APPEND(text, "`");
  char *quoted = text + strlen(text);
  APPEND(text, "%.*s%s`", QUOTED_BYTES, stored, strlen(stored) > QUOTED_BYTES ? "..." : "");
  for (; *quoted; ++quoted)
    if ((unsigned char)*quoted < ' ' || (unsigned char)*quoted > '~')
      *quoted = ' ';
}

void wfi_describe_recipe(const json_t *recipe, char text[WFI_DESCRIPTION_BYTES]) {
  const char *function = json_string_value(json_object_get(recipe, "function"));
  snprintf(text, WFI_DESCRIPTION_BYTES, "%s",
           function ? function : word_at(json_object_get(recipe, "form"), 0));
  if (function)
    return;
  const json_t *terms = json_object_get(recipe, "terms");
  for (size_t i = 0; i < json_array_size(terms); ++i) {
    APPEND(text, i ? "," : " (");
    for (size_t part = 0; part < 3; ++part) {
      const char *word = word_at(json_array_get(terms, i), part);
      if (word[0])
        APPEND(text, "%s%s", text[strlen(text) - 1] == '(' ? "" : " ", word + strspn(word, WFI_CREATED_MARK));
    }
  }
  const json_t *shape = json_object_get(recipe, "shape");
  APPEND(text, "%s %dx%d", json_array_size(terms) ? ")" : "",
         (int)json_integer_value(json_array_get(shape, 0)),
         (int)json_integer_value(json_array_get(shape, 1)));
  quote_code(recipe, "lambda", text);
  quote_code(recipe, "operator", text);
  quote_code(recipe, "store", text);
}
