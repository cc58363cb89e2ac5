/* From a recipe back to a kernel. */
#pragma once
#include "base/files.h"
#include "user/inputs.h"
#include <jansson.h>

/* This defines the recipe's types and headers for the whole process, so a process should compile one recipe.
 * `code` gets no data if the kernel is built in. The caller zeroes `inputs`, and frees it whatever the
 * status. */
wf_status wfi_compile_recipe(const char *target, json_t *recipe, struct wfi_bytes *code,
                             struct wfi_inputs *inputs);
