#include "cli/values.h"
#include "commands.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary; /* NULL: not for users */
} commands[] = {
    {"info", info_command, "the device, and the tables that serve it"},
    {"check", check_command, "check every primitive on this device, and write a file to report with"},
    {"bench", bench_command, "check and time primitives, beside a copy and the vendor's library"},
    {"tune", tune_command, "find the fastest configs for this device or a program, and save them as a table"},
    {"profile", profile_command, "run a program, and list its calls with their times"},
    {"table", table_command, "show, check, compare or generate tables"},
    {"report", report_command, "plot the results of bench and tune on one page"},
    {"compile", compile_command, "compile a file of kernels into an image, with no GPU"},
    {"bundle", bundle_command, "compile the kernels that a program needs, so that it runs with no compiler"},
    {"tune_worker", worker_command, NULL},
};

static void print_help(FILE *to) {
  fputs("Usage: wavefold COMMAND [OPTION...]\n\n", to);
  for (size_t i = 0; i < COUNT(commands); ++i)
    if (commands[i].summary)
      fprintf(to, "  %-8s %s\n", commands[i].name, commands[i].summary);
  fputs("\n`wavefold COMMAND --help` lists a command's options, and `wavefold --version` gives the release.\n"
        "\nExample:\n  wavefold bench scan --type f32 --size 2^24\n",
        to);
}

static int run(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return EXIT_USAGE;
  }
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || spells(argv[1], "help")) {
    print_help(stdout);
    return 0;
  }
  if (strcmp(argv[1], "--version") == 0) {
    printf("wavefold %s\n", wf_version());
    return 0;
  }
  for (size_t i = 0; i < COUNT(commands); ++i)
    if (spells(argv[1], commands[i].name))
      return commands[i].run(argc - 1, argv + 1);
  die_of_usage("the command \"%.64s\" is unknown; `wavefold --help` lists them", argv[1]);
}

int main(int argc, char **argv) {
  signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit on a file's size fails, and is undone */
  const int status = run(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout))
    die("cannot write the output: %s", strerror(errno));
  return status;
}
