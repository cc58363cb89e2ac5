#include "cli/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SIZE 0x1p40
#define MAX_SECONDS (7 * 24 * 3600.0)

struct unit {
  const char *name; /* NULL ends a list */
  double factor;
};

struct text plain_word(const char *what, const char *given) {
  struct text word = {{0}};
  size_t length = 0;
  for (const unsigned char *at = (const unsigned char *)given; *at; ++at) {
    if (length + 1 == sizeof word.chars)
      die_of_usage("%s is longer than the limit of %zu characters", what, length);
    if (!isspace(*at))
      word.chars[length++] = *at == '-' ? '_' : (char)tolower(*at);
  }
  return word;
}

struct text parse_architecture(const char *given) {
  struct text arch = plain_word("--arch", given);
  arch.chars[strcspn(arch.chars, ":")] = '\0'; /* a target's features, as in gfx90a:xnack- */
  for (char *at = arch.chars; strncmp(arch.chars, "gfx", 3) == 0 && (at = strchr(at, '_'));)
    *at = '-'; /* as in gfx11-generic */
  return arch;
}

bool spells(const char *given, const char *word) {
  return strcmp(plain_word("an argument", given).chars, word) == 0;
}

void list_name(struct text *list, const char *name) {
  *list = text_of("%s%s%s", list->chars, list->chars[0] ? ", " : "", name);
}

wf_type find_type(const char *name) {
  for (wf_type type = WF_I8; wf_type_name(type); ++type)
    if (strcmp(name, wf_type_name(type)) == 0)
      return type;
  return 0;
}

wf_type parse_type(const char *what, const char *given) {
  const wf_type found = find_type(plain_word(what, given).chars);
  if (found)
    return found;
  struct text known = {{0}};
  for (wf_type type = WF_I8; wf_type_name(type); ++type)
    list_name(&known, wf_type_name(type));
  die_of_usage("%s is \"%.64s\"; it must be one of %s", what, given, known.chars);
}

void add_type(struct type_list *list, wf_type type) {
  for (size_t i = 0; i < list->count; ++i)
    if (list->types[i] == type)
      return;
  if (list->count == MAX_TYPES)
    die("the library has more than this command's limit of %d types", MAX_TYPES);
  list->types[list->count++] = type;
}

void add_built_in_types(struct type_list *list, const char *word) {
  if (strcmp(word, "all") != 0)
    add_type(list, parse_type("--type", word));
  else
    for (wf_type type = WF_I8; wf_type_name(type); ++type)
      add_type(list, type);
}

struct type_list parse_types(const char *given, void (*add)(struct type_list *list, const char *word)) {
  struct type_list list = {.count = 0};
  struct text words = plain_word("--type", given);
  char *rest = NULL;
  for (char *word = strtok_r(words.chars, ",", &rest); word; word = strtok_r(NULL, ",", &rest))
    add(&list, word);
  if (list.count == 0)
    die_of_usage("--type names no type; give one such as f32, or all");
  return list;
}

wf_op parse_op(const char *given) {
  struct text known = {{0}};
  for (wf_op op = WF_SUM; wf_op_name(op); ++op) {
    if (spells(given, wf_op_name(op)))
      return op;
    list_name(&known, wf_op_name(op));
  }
  die_of_usage("--op is \"%.64s\"; it must be one of %s", given, known.chars);
}

/* "12", "1.5e6" or "2^20", and then one of `units`. NaN if it is anything else. */
static double read_quantity(const char *word, const struct unit *units, const struct unit **unit) {
  if (!isdigit((unsigned char)word[0]) && word[0] != '.')
    return NAN;
  char *end = NULL;
  double number = strtod(word, &end);
  if (end[0] == '^' && isdigit((unsigned char)end[1]))
    number = pow(number, (double)strtoul(end + 1, &end, 10));
  for (*unit = units; (*unit)->name; ++*unit)
    if (strcmp(end, (*unit)->name) == 0)
      return number * (*unit)->factor;
  return NAN;
}

static struct size parse_size(const char *word, const char *given) {
  static const struct unit units[] = {{"", 1},     {"b", 1},    {"kib", KIB}, {"mib", MIB}, {"gib", GIB},
                                      {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9},  {NULL, 0}};
  const struct unit *unit = units;
  const double amount = read_quantity(word, units, &unit);
  if (!(amount >= 1 && amount <= MAX_SIZE) || (unit == units && amount != floor(amount)))
    die_of_usage(
        "--size is \"%.64s\"; a size is a whole number of items from 1 to 2^40 (1000003, 1e6, 2^20), "
        "bytes of input (64KiB, 1GiB), or a range (2^10..2^20)",
        given);
  return (struct size){(uint64_t)llround(amount), unit != units};
}

static void add_size(const char *what, struct size_list *list, struct size size) {
  if (list->count == MAX_SIZES)
    die_of_usage("%s gives more than the limit of %d sizes", what, MAX_SIZES);
  list->sizes[list->count++] = size;
}

static bool matches(const char *pattern, const char *text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
    die("out of memory");
  const bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
  regfree(&compiled);
  return found;
}

/* Numbers may be written 65,536, 65 536, 1.000 or 1,5GiB, and read here as others. Nobody means one number by
 * 32,128,512 or by 100,200, so those stay lists. */
static void refuse_separators(const char *what, const char *given) {
  const bool is_plainly_a_list = matches("^(1|2|4|8|16|32|64|128|256)(,128|,256|,512)+$", given) ||
                                 matches("^[1-9][0-9]?0(,[1-9]00)+$", given);
  const bool has_thousands =
      matches("(^|[.][.]|[[:space:]])[0-9]{1,3}(,[0-9]{3})+($|, |[^0-9,^e])", given) && !is_plainly_a_list;
  if (has_thousands || matches("[0-9],0[0-9]{2}|[0-9][[:space:]]+[0-9]|[0-9][.]000($|[,.])", given) ||
      matches("^[0-9]{1,2},[0-9]{1,2} ?[kmg]i?b", given))
    die_of_usage("%s is \"%.64s\", which could be one number or several; write a number with no separators "
                 "(1048576, 1.5GiB), and a list with a space after each comma (\"65, 536\")",
                 what, given);
}

/* Of counts up to `most`, or with no `most` of sizes. */
static struct size parse_member(const char *what, const char *word, const char *given, uint64_t most) {
  return most ? (struct size){parse_count(what, word, 1, most), false} : parse_size(word, given);
}

struct size_list parse_counts(const char *what, const char *given, uint64_t most) {
  if (most == 0 || most >= 1000)
    refuse_separators(what, given);
  struct size_list list = {.count = 0};
  struct text words = plain_word(what, given);
  char *rest = NULL;
  for (char *word = strtok_r(words.chars, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
    char *dots = strstr(word, "..");
    if (dots)
      *dots = '\0';
    struct size size = parse_member(what, word, given, most);
    const struct size last = dots ? parse_member(what, dots + 2, given, most) : size;
    if (last.in_bytes != size.in_bytes || last.amount < size.amount)
      die_of_usage("%s is \"%.64s\"; a range must rise, with both ends in items or both in bytes", what,
                   given);
    for (; size.amount < last.amount; size.amount *= 2)
      add_size(what, &list, size);
    add_size(what, &list, last);
  }
  if (list.count == 0)
    die_of_usage("%s names no size; give one such as %s", what, most ? "32" : "2^20");
  return list;
}

struct size_list parse_sizes(const char *given) {
  return parse_counts("--size", given, 0);
}

uint64_t items_in(struct size size, wf_type type) {
  const uint64_t items = size.in_bytes ? size.amount / wf_type_size(type) : size.amount;
  return items ? items : 1;
}

uint64_t parse_count(const char *what, const char *given, uint64_t least, uint64_t most) {
  if (matches("[0-9][.]000$", given))
    die_of_usage("%s is \"%.64s\"; write a whole number with no separators, such as 1000", what, given);
  static const struct unit units[] = {{"", 1}, {NULL, 0}};
  const struct unit *unit = NULL;
  const double count = read_quantity(plain_word(what, given).chars, units, &unit);
  if (!(count >= (double)least && count <= (double)most) || count != floor(count))
    die_of_usage("%s is \"%.64s\"; it must be a whole number from %" PRIu64 " to %" PRIu64, what, given,
                 least, most);
  return (uint64_t)count;
}

double parse_duration(const char *what, const char *given) {
  static const struct unit units[] = {{"", 1},     {"ms", 1e-3}, {"s", 1}, {"m", 60},
                                      {"min", 60}, {"h", 3600},  {NULL, 0}};
  const struct unit *unit = NULL;
  const double seconds = read_quantity(plain_word(what, given).chars, units, &unit);
  if (!(seconds > 0 && seconds <= MAX_SECONDS))
    die_of_usage("%s is \"%.64s\"; it must be a time such as 10s, 5m or 1h, above zero and up to 168h", what,
                 given);
  return seconds;
}
