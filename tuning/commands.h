/* The subcommands. argv[0] is the subcommand's name, and the result is the exit status. */
#ifndef WAVEFOLD_COMMAND_COMMANDS_H
#define WAVEFOLD_COMMAND_COMMANDS_H

int info_command(int argc, char **argv);
int check_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int tune_command(int argc, char **argv);
int tune_program_command(int argc, char **argv, char *const *program); /* its form with `--` */
int profile_command(int argc, char **argv);
int table_command(int argc, char **argv);
int report_command(int argc, char **argv);
int compile_command(int argc, char **argv);
int bundle_command(int argc, char **argv);
int worker_command(int argc, char **argv); /* started by `tune` and `check` alone */

#endif
