/* The space: which configs there are to try, and how alike two of them are. */
#ifndef WAVEFOLD_COMMAND_SPACE_H
#define WAVEFOLD_COMMAND_SPACE_H

#include "tune/study.h"

/* Adds every config that the primitive's axes and knobs give, and that fits the architecture. */
void space_fill(struct study *study, const char *arch);

wf_config cpu_config(wf_primitive primitive, uint32_t items);
wf_config shape_config(wf_primitive primitive, struct shape shape, wf_type type);
/* About 1 for each step along an axis. Trading threads for items at one tile size is a single step. */
double space_distance(const wf_config *a, const wf_config *b);
bool same_kernel(const wf_config *a, const wf_config *b); /* then one compilation serves both */

#endif
