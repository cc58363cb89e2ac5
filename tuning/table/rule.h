/* A table for an architecture on which nothing was timed. */
#ifndef WAVEFOLD_COMMAND_RULE_H
#define WAVEFOLD_COMMAND_RULE_H

#include "cli/support.h"

wf_table *table_by_rule(const char *arch);

#endif
