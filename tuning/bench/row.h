/* What `wavefold bench` found for one call, as text and as JSON. */
#ifndef WAVEFOLD_COMMAND_ROW_H
#define WAVEFOLD_COMMAND_ROW_H

#include "cli/json.h"
#include "measure/timing.h"

enum { OURS, COPY, PEER, RIVALS };

struct row {
  struct problem problem;
  wf_config config;
  const wf_table *table; /* NULL: --config stood alone */
  wf_call_report report;
  const char *peer; /* NULL: none serves this call */
  struct timing timings[RIVALS];
};

struct text name_of(const struct problem *problem);
struct text types_of(const struct problem *problem);

double share_of_copy(const struct row *row);
double ratio_to_peer(const struct row *row); /* 0 with no peer */

void print_columns(const struct device *device);
void print_row(const struct row *row, const char *arch);
json_t *row_json(const struct row *row, const char *arch);

#endif
