/* Calls drawn at random, as programs make them. */
#ifndef WAVEFOLD_COMMAND_DRAW_H
#define WAVEFOLD_COMMAND_DRAW_H

#include "bench/request.h"

void add_drawn_problems(struct problem_list *list, const struct request *request, bool is_cpu);

#endif
