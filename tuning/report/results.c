#include "report/results.h"

#include <stdlib.h>
#include <string.h>

static struct text name_of(const json_t *row) {
  const char *type = text_at(row, "type");
  const char *out_type = text_at(row, "out_type");
  const char *variant = text_at(row, "variant");
  const char *op = text_at(row, "op");
  struct text name =
      text_of("%.40s%s%.64s, %.16s", text_at(row, "primitive"), variant[0] ? " " : "", variant, type);
  if (out_type[0] && strcmp(out_type, type) != 0)
    name = text_of("%s into %.16s", name.chars, out_type);
  if (text_at(row, "map")[0])
    name = text_of("%s by %.16s", name.chars, text_at(row, "map"));
  if (op[0])
    name = text_of("%s %.16s", name.chars, op);
  if (json_is_true(json_object_get(row, "in_place")))
    name = text_of("%s, in place", name.chars);
  if (number_at(row, "offset") > 0)
    name = text_of("%s, offset %g", name.chars, number_at(row, "offset"));
  return name;
}

static struct subject *subject_for(struct results *results, const json_t *row) {
  const struct text name = name_of(row);
  for (size_t i = 0; i < results->count; ++i)
    if (strcmp(results->subjects[i].name.chars, name.chars) == 0)
      return &results->subjects[i];
  if (results->count == MAX_SUBJECTS)
    die("%s has more than the limit of %d kinds of call", results->path, MAX_SUBJECTS);
  results->subjects[results->count] = (struct subject){name, json_array(), json_array()};
  return &results->subjects[results->count++];
}

/* A later row for the same size replaces the earlier one. */
static void insert_speed(json_t *speeds, json_t *row) {
  size_t at = json_array_size(speeds);
  while (at > 0 && number_at(json_array_get(speeds, at - 1), "n") > number_at(row, "n"))
    --at;
  if (at > 0 && number_at(json_array_get(speeds, at - 1), "n") == number_at(row, "n"))
    json_array_set(speeds, at - 1, row);
  else
    json_array_insert(speeds, at, row);
}

static void add_rows(struct results *results, const json_t *rows, size_t first) {
  for (size_t i = first; i < json_array_size(rows); ++i) {
    json_t *row = json_array_get(rows, i);
    const bool has_size = number_at(row, "n") >= 1 && number_at(row, "n") < 0x1p63;
    if (has_size && number_at(row, "bytes") > 0 && number_at(row, "seconds") > 0)
      insert_speed(subject_for(results, row)->speeds, row);
    else if (has_size && results->is_tuning)
      json_array_append(subject_for(results, row)->trials, row);
    else
      die("%s: row %zu lacks a positive \"n\", \"bytes\" or \"seconds\"", results->path, i + 1);
  }
}

struct results results_read(const char *path) {
  struct results results = {.path = path};
  char *text = read_results(path);
  json_error_t error;
  results.header = json_loads(text, JSON_DISABLE_EOF_CHECK, &error);
  results.is_tuning = strcmp(text_at(results.header, "kind"), "tune") == 0;
  json_t *rows = results.is_tuning ? parse_lines(text) : json_incref(json_object_get(results.header, "rows"));
  const bool has_more = results.header && text[error.position + strspn(text + error.position, " \t\r\n")];
  free(text);

  if (!results.header)
    die("%s:%d:%d: %s", path, error.line, error.column, error.text);
  if (!results.is_tuning && strcmp(text_at(results.header, "kind"), "bench") != 0)
    die("%s is neither the output of `wavefold bench --json` nor a journal of `wavefold tune`", path);
  if (number_at(results.header, "format") != RESULTS_FORMAT)
    die("%s has format %g, and this release reads format %d", path, number_at(results.header, "format"),
        RESULTS_FORMAT);
  if (!results.is_tuning && has_more)
    die("%s goes on after its results; keep each run of `wavefold bench --json` in a file of its own", path);
  results.subjects = allocate(MAX_SUBJECTS, sizeof *results.subjects);
  add_rows(&results, rows, results.is_tuning ? 1 : 0);
  json_decref(rows);
  if (results.count == 0)
    die("%s holds no measurement", path);
  return results;
}

void results_release(struct results *results) {
  for (size_t i = 0; i < results->count; ++i) {
    json_decref(results->subjects[i].speeds);
    json_decref(results->subjects[i].trials);
  }
  free(results->subjects);
  json_decref(results->header);
}

const char *device_fact(const struct results *results, const char *key) {
  return text_at(json_object_get(results->header, "device"), key);
}

const char *peer_name(const struct results *results) {
  return device_fact(results, "vendor")[0] ? device_fact(results, "vendor") : "plain loop";
}

bool config_of(const json_t *row, wf_config *config) {
  *config = (wf_config){.struct_size = sizeof *config};
  return wf_config_parse(text_at(row, "config"), config) == WF_OK && config->block_size > 0;
}
