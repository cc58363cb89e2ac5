/* The report's HTML: one file, with no script and nothing to fetch. */
#ifndef WAVEFOLD_COMMAND_PAGE_H
#define WAVEFOLD_COMMAND_PAGE_H

#include "report/results.h"

void write_page(FILE *page, const struct results *files, size_t count);

#endif
