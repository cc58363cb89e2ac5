/* What many rows add up to: the worst of them, and their spread. */
#ifndef WAVEFOLD_COMMAND_SPREAD_H
#define WAVEFOLD_COMMAND_SPREAD_H

#include "bench/row.h"

void print_spread(const struct row *rows, size_t count, const struct device *device);

#endif
