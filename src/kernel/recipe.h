/* A recipe says in JSON what a kernel is made from, with nothing that holds for one process or one release
 * alone. Bundles find their kernels by it, and a later release compiles them again from it. So a field that
 * is added must be left out where it has its old meaning. */
#pragma once
#include "cache.h"
#include "key.h"
#include <jansson.h>

/* Both give NULL if there is no memory. */
json_t *wfi_recipe_of_key(const struct wfi_key *key);
json_t *wfi_recipe_of_function(const char *function, const char *source, const char *flags);

/* A hash that the order of an object's members does not change. False if there is no memory. */
bool wfi_identify(const json_t *value, char id[WFI_HASH_TEXT_BYTES]);

enum { WFI_DESCRIPTION_BYTES = 640 };
/* For messages. */
void wfi_describe_recipe(const json_t *recipe, char text[WFI_DESCRIPTION_BYTES]);

/* JSON is UTF-8, and users' text need not be. So each of its bytes is stored as one character. */
json_t *wfi_text_to_json(const char *text);
char *wfi_text_from_json(const char *stored); /* from malloc */

#define WFI_CREATED_MARK "::" /* starts the name of a created type, which may be "f32" too */
