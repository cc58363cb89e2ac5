#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CODE = 256 };

static int code_of(const struct option_spec *specs, int index) {
  return specs[index].letter ? specs[index].letter : FIRST_CODE + index;
}

static int index_of(const struct option_spec *specs, int code) {
  for (int i = 0; specs[i].name; ++i)
    if (code_of(specs, i) == code)
      return i;
  return -1;
}

_Noreturn static void refuse(char **argv, const struct option_spec *specs, bool lacks_value) {
  const int known = index_of(specs, optopt);
  if (known >= 0)
    die_of_usage("--%s %s; see `wavefold %s --help`", specs[known].name,
                 lacks_value ? "needs a value" : "takes no value", argv[0]);
  const struct text given = optopt ? text_of("-%c", optopt) : text_of("%.64s", argv[optind - 1]);
  die_of_usage("the option %s is unknown or ambiguous; see `wavefold %s --help`", given.chars, argv[0]);
}

struct operands parse_options(int argc, char **argv, const struct option_spec *specs, const char *help) {
  int count = 0;
  while (specs[count].name)
    ++count;
  struct option options[count + 2];
  bool seen[count + 1];
  memset(options, 0, sizeof options);
  memset(seen, 0, sizeof seen);
  options[0] = (struct option){"help", no_argument, NULL, 'h'};
  struct text letters = text_of(":h");
  for (int i = 0; i < count; ++i) {
    options[i + 1] = (struct option){specs[i].name, specs[i].value ? required_argument : no_argument, NULL,
                                     code_of(specs, i)};
    if (specs[i].letter)
      letters = text_of("%s%c%s", letters.chars, specs[i].letter, specs[i].value ? ":" : "");
  }

  for (int code = 0; (code = getopt_long(argc, argv, letters.chars, options, NULL)) != -1;) {
    if (code == 'h') {
      fputs(help, stdout);
      exit(EXIT_SUCCESS);
    }
    const int index = index_of(specs, code);
    if (index < 0)
      refuse(argv, specs, code == ':');
    const struct option_spec *spec = &specs[index];
    if (spec->value && seen[index])
      die_of_usage("--%s is given twice", spec->name);
    if (spec->value && optarg[0] == '\0')
      die_of_usage("--%s needs a value; see `wavefold %s --help`", spec->name, argv[0]);
    seen[index] = true;
    if (spec->value)
      *spec->value = optarg;
    else
      *spec->flag = true;
  }
  return (struct operands){argv + optind, (size_t)(argc - optind)};
}
