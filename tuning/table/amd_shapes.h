/* Configs for AMD GPUs on which nothing was timed, from the shapes that AMD tuned rocPRIM to. */
#ifndef WAVEFOLD_COMMAND_AMD_SHAPES_H
#define WAVEFOLD_COMMAND_AMD_SHAPES_H

#include "primitives/primitive.h"

const char *amd_basis(const char *arch); /* NULL: there are no shapes for it */
/* False if there is no shape for this architecture and primitive. */
bool amd_config(const char *arch, const struct primitive *primitive, wf_type type, wf_config *config);

#endif
