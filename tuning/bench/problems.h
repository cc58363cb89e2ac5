/* The calls that a request asks for. */
#ifndef WAVEFOLD_COMMAND_PROBLEMS_H
#define WAVEFOLD_COMMAND_PROBLEMS_H

#include "bench/request.h"

struct problem_list list_problems(const struct request *request, bool is_cpu);

#endif
