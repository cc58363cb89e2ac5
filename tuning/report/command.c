/* `wavefold report`: stored results as a page, or as one picture. */
#include "cli/files.h"
#include "cli/options.h"
#include "commands.h"
#include "report/page.h"
#include "report/plots.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char help[] =
    "Usage: wavefold report FILE... [-o PAGE]\n\n"
    "Plots the output of `wavefold bench --json` and the journals of `wavefold tune` on one self-contained\n"
    "page. It needs gnuplot, and no device.\n\n"
    "  -o, --out FILE   default report.html; a name that ends in .svg or .png gets the first plot alone\n\n"
    "Example:\n"
    "  wavefold bench scan --type f32 --size 2^10..2^24 --json > scan.json\n"
    "  wavefold report scan.json -o report.html\n";

static bool ends_in(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, ending) == 0;
}

static void write_first_plot(FILE *image, const struct results *results, enum image_format format) {
  if (json_array_size(results->subjects[0].speeds) == 0)
    die("%s has no finished result to plot", results->path);
  plot_speed(results, &results->subjects[0], format, image);
}

int report_command(int argc, char **argv) {
  const char *out = "report.html";
  const struct option_spec specs[] = {{"out", .value = &out, .letter = 'o'}, {NULL}};
  const struct operands operands = parse_options(argc, argv, specs, help);
  if (operands.count == 0)
    die_of_usage("report needs a file of results; see `wavefold report --help`");
  if (!ends_in(out, ".html") && !ends_in(out, ".htm") && !ends_in(out, ".svg") && !ends_in(out, ".png"))
    die_of_usage("--out is \"%.200s\"; its name must end in .html, .svg or .png", out);
  struct results *files = allocate(operands.count, sizeof *files);
  for (size_t i = 0; i < operands.count; ++i)
    files[i] = results_read(operands.words[i]);

  /* In memory first, so that a failure leaves an earlier report as it was. */
  char *bytes = NULL;
  size_t size = 0;
  FILE *draft = open_memstream(&bytes, &size);
  if (!draft)
    die("out of memory");
  if (ends_in(out, ".svg") || ends_in(out, ".png"))
    write_first_plot(draft, &files[0], ends_in(out, ".svg") ? SVG : PNG);
  else
    write_page(draft, files, operands.count);
  if (ferror(draft) || fclose(draft) != 0)
    die("out of memory");
  save_file(out, bytes, size);
  printf("Wrote %s\n", out);

  free(bytes);
  for (size_t i = 0; i < operands.count; ++i)
    results_release(&files[i]);
  free(files);
  return 0;
}
