/* The files that the command writes. These calls die if they fail. */
#ifndef WAVEFOLD_COMMAND_FILES_H
#define WAVEFOLD_COMMAND_FILES_H

#include "cli/support.h"

/* Refuses a bundle, or a table that may hold measurements. `remedy` ends the message. */
void require_replaceable(const char *path, const char *remedy);
/* For a long run to call at its start. The file's folders need not exist yet. */
void require_writable(const char *path);
/* That too, but it makes the folders, and refuses a file that holds anything but results of this kind. */
void prepare_for_results(const char *path, const char *kind);
/* Replaces the file whole, or not at all, and only if it is replaceable. */
void save_file(const char *path, const void *bytes, size_t size);

#endif
