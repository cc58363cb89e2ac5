/* Values on the command line. Letter case and spaces do not matter. A bad one ends the program. */
#ifndef WAVEFOLD_COMMAND_VALUES_H
#define WAVEFOLD_COMMAND_VALUES_H

#include "cli/support.h"

enum { MAX_TYPES = 64, MAX_SIZES = 64 };

/* In lower case, without spaces, and with '_' for '-'. `what` names the value in messages. */
struct text plain_word(const char *what, const char *given);
struct text parse_architecture(const char *given); /* without its features */
bool spells(const char *given, const char *word);
void list_name(struct text *list, const char *name); /* adds it, after a comma */

struct type_list {
  wf_type types[MAX_TYPES];
  size_t count;
};

wf_type find_type(const char *name); /* 0 if there is none */
wf_type parse_type(const char *what, const char *given);
void add_type(struct type_list *list, wf_type type);
void add_built_in_types(struct type_list *list, const char *word); /* a name, or "all" */
struct type_list parse_types(const char *given, void (*add)(struct type_list *list, const char *word));
wf_op parse_op(const char *given);

struct size {
  uint64_t amount;
  bool in_bytes; /* of input, rather than in items */
};

struct size_list {
  struct size sizes[MAX_SIZES];
  size_t count;
};

struct size_list parse_sizes(const char *given);
/* Lists and ranges as of sizes, but of plain numbers from 1 to `most`. */
struct size_list parse_counts(const char *what, const char *given, uint64_t most);
uint64_t items_in(struct size size, wf_type type); /* 1 at least */

uint64_t parse_count(const char *what, const char *given, uint64_t least, uint64_t most);
double parse_duration(const char *what, const char *given); /* seconds */

#endif
