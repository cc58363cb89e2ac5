/* The stored results of `bench` and `tune`: what they share. */
#ifndef WAVEFOLD_COMMAND_JSON_H
#define WAVEFOLD_COMMAND_JSON_H

#include "measure/device.h"
#include <jansson.h>

enum { RESULTS_FORMAT = 1, MAX_RESULTS_BYTES = 64 * MIB };

/* {"format": 1, "kind": kind, "device": {all that a time depends on}} */
json_t *results_header(const char *kind, const struct device *device);

json_t *json_text(const char *text); /* with '?' for each high byte, if it is not UTF-8 */
json_t *json_time(double seconds);   /* null unless it is finite and above zero */

const char *text_at(const json_t *object, const char *key); /* "" if there is none */
double number_at(const json_t *object, const char *key);    /* 0 if there is none */

/* A whole file of up to MAX_RESULTS_BYTES, without a byte-order mark, for the caller to free. */
char *read_results(const char *path);
/* The JSON objects that stand a line each in `text`. Any other line, such as one cut short, is left out. */
json_t *parse_lines(const char *text);

#endif
