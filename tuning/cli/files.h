/* The files that the command writes. These calls die if they fail. */
#ifndef WAVEFOLD_COMMAND_FILES_H
#define WAVEFOLD_COMMAND_FILES_H

#include "cli/support.h"

/* Refuses a path whose table may hold measurements. `remedy` ends the message. */
void require_no_measured_table(const char *path, const char *remedy);
/* Replaces the file whole, or not at all, and never a measured table. */
void save_file(const char *path, const void *bytes, size_t size);

#endif
