/* A subcommand's options, as a table. */
#ifndef WAVEFOLD_COMMAND_OPTIONS_H
#define WAVEFOLD_COMMAND_OPTIONS_H

#include "cli/support.h"

struct option_spec {
  const char *name;   /* NULL ends the table */
  const char **value; /* for an option that takes one; left alone if it is not given */
  bool *flag;         /* for one that takes none */
  char letter;
};

struct operands {
  char **words;
  size_t count;
};

/* argv[0] is the subcommand. Prints `help` and exits for --help; dies on a bad option. */
struct operands parse_options(int argc, char **argv, const struct option_spec *specs, const char *help);

#endif
