/* Configs for a GPU on which nothing was timed, from its published figures. docs/configs.md has the
 * reasoning. */
#ifndef WAVEFOLD_COMMAND_MODEL_H
#define WAVEFOLD_COMMAND_MODEL_H

#include "primitives/primitive.h"

struct gpu;

const struct gpu *known_gpu(const char *arch); /* NULL if there are no figures for it */
struct text model_basis(const struct gpu *gpu);

/* The smallest size first. False if the primitive has no `pace`. */
bool model_shapes(const struct gpu *gpu, const struct primitive *primitive, wf_type type,
                  struct shape shapes[MAX_SHAPES]);
bool starts_early(const struct gpu *gpu);

#endif
