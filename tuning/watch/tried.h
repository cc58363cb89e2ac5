/* The candidates that earlier runs timed, so that a program with few repeats gets further each time. */
#ifndef WAVEFOLD_COMMAND_TRIED_H
#define WAVEFOLD_COMMAND_TRIED_H

#include "watch/contest.h"
#include <jansson.h>

/* Empty if the file is missing, broken, or of another device or release: it only saves time. */
json_t *tried_read(const char *path, const wf_device_info *device);
double tried_recall(void *tried, const struct contest *contest, const wf_config *config);
/* `fresh` drops what it held of this call. */
void tried_add(json_t *tried, const struct contest *contest, bool fresh);
void tried_write(json_t *tried, const char *path, const wf_device_info *device);

#endif
