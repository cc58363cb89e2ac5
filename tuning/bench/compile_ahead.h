/* Compiling takes longer than timing, so all the rows' kernels are compiled first, on every core. */
#ifndef WAVEFOLD_COMMAND_COMPILE_AHEAD_H
#define WAVEFOLD_COMMAND_COMPILE_AHEAD_H

#include "bench/request.h"

/* A call that fails here fails again in its row, which says why. */
void compile_ahead(const struct problem_list *list, const struct request *request,
                   const struct device *device);

#endif
