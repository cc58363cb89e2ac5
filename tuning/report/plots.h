/* The two kinds of plot. */
#ifndef WAVEFOLD_COMMAND_PLOTS_H
#define WAVEFOLD_COMMAND_PLOTS_H

#include "report/gnuplot.h"
#include "report/results.h"

/* GB/s against size, beside the peer and a copy. The subject has speeds. */
void plot_speed(const struct results *results, const struct subject *subject, enum image_format format,
                FILE *image);
/* A heat map of shapes against sizes, as SVG. Draws nothing if no trial names a shape. */
void plot_search(const struct subject *subject, FILE *image);

#endif
