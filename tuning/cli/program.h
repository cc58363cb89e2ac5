/* The user's program, which follows `--` on the command line. */
#ifndef WAVEFOLD_COMMAND_PROGRAM_H
#define WAVEFOLD_COMMAND_PROGRAM_H

#include "cli/support.h"

/* Call it before parse_options: it cuts `argc` short at the first `--`. Returns the words after that, which
 * end in NULL, or NULL if there is no `--`. Dies if no word follows. */
char **take_program(int *argc, char **argv);

struct variable {
  const char *name;  /* NULL ends the list */
  const char *value; /* NULL removes it from the environment */
};

/* Runs the program with no shell, on this command's input and output, and passes on the signals that this
 * command is sent meanwhile. Returns its status as waitpid gives it, so 0 is success. One that cannot be
 * started gives a message and a shell's status, 126 or 127. */
int run_program(char *const *words, const struct variable *variables);

/* Ends this command as the program ended: with its exit status, or by its signal. */
_Noreturn void end_like_program(int status);

#endif
