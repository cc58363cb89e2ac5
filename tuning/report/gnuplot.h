/* gnuplot, as a program: the command builds and runs without it, and only `report` needs it. */
#ifndef WAVEFOLD_COMMAND_GNUPLOT_H
#define WAVEFOLD_COMMAND_GNUPLOT_H

#include "cli/support.h"
#include <stdio.h>

enum image_format { SVG, PNG };

FILE *gnuplot_begin(enum image_format format, int width, int height); /* a script to write to */
void gnuplot_finish(FILE *script, FILE *image);                       /* runs and closes it */

/* In quotes, and without the characters that gnuplot would act on: it can run commands. */
struct text gnuplot_string(const char *text);

#endif
