#include "bench/row.h"

#include "primitives/primitive.h"
#include "table/entries.h"

static struct text joined(struct text first, const char *second) {
  return text_of("%s%s%s", first.chars, first.chars[0] && second[0] ? " " : "", second);
}

static struct text variant_of(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  const struct text form = text_of("%s", problem->variant ? primitive->variant : "");
  return primitive->detail ? joined(form, primitive->detail(problem).chars) : form;
}

struct text name_of(const struct problem *problem) {
  struct text name = joined(text_of("%s", wf_primitive_name(problem->primitive)), variant_of(problem).chars);
  if (problem->map)
    name = joined(name, text_of("by %s", problem->map->name).chars);
  if (problem->op != primitive_of(problem->primitive)->op && !record_of(problem->out_type))
    name = joined(name, wf_op_name(problem->op));
  if (problem->in_place)
    name = joined(name, "in place");
  return problem->offset ? joined(name, text_of("offset %s", count_text(problem->offset).chars).chars) : name;
}

struct text types_of(const struct problem *problem) {
  const bool converts = problem->type != problem->out_type;
  return text_of("%s%s%s", wf_type_name(problem->type), converts ? ">" : "",
                 converts ? wf_type_name(problem->out_type) : "");
}

static double bytes_moved(const struct row *row) { return (double)bytes_read_and_written(&row->problem); }

double share_of_copy(const struct row *row) {
  return copy_seconds_for(&row->problem, row->timings[COPY]) / row->timings[OURS].seconds;
}

double ratio_to_peer(const struct row *row) {
  return row->peer ? row->timings[PEER].seconds / row->timings[OURS].seconds : 0;
}

void print_columns(const struct device *device) {
  printf("%-40s %-18s %9s %11s %6s %8s %7s %11s %7s  %s\n", "primitive", "type", "items", "time", "spread",
         "GB/s", "of copy", device->is_cpu ? "loop" : "vendor", "ratio", "config");
}

void print_row(const struct row *row, const char *arch) {
  const struct timing ours = row->timings[OURS];
  const double peer = row->timings[PEER].seconds;
  printf("%-40s %-18s %9s %11s %5.1f%% %8.1f %7.3f %11s %7s  %s%s\n", name_of(&row->problem).chars,
         types_of(&row->problem).chars, count_text(row->problem.n).chars, seconds_text(ours.seconds).chars,
         100 * ours.spread, bytes_moved(row) / ours.seconds / 1e9, share_of_copy(row),
         seconds_text(peer).chars, row->peer ? text_of("%.2fx", ratio_to_peer(row)).chars : "-",
         config_label(&row->config).chars,
         row->table && !measured_on(row->table, arch) ? " (table not measured)" : "");
  fflush(stdout);
}

json_t *row_json(const struct row *row, const char *arch) {
  const struct problem *problem = &row->problem;
  const struct timing *timings = row->timings;
  const struct primitive *primitive = primitive_of(problem->primitive);
  const struct text variant = (primitive->json_detail ? primitive->json_detail : variant_of)(problem);
  json_t *json = json_pack(
      "{s:s, s:s?, s:s, s:s, s:s, s:I, s:I, s:b}", "primitive", wf_primitive_name(problem->primitive),
      "variant", variant.chars[0] ? variant.chars : NULL, "type", wf_type_name(problem->type), "out_type",
      wf_type_name(problem->out_type), "op", op_name_for(problem->out_type, problem->op), "n",
      (json_int_t)problem->n, "offset", (json_int_t)problem->offset, "in_place", problem->in_place);
  json_object_update_new(
      json,
      json_pack("{s:s, s:o, s:b, s:I, s:i, s:i}", "config", config_text(&row->config).chars, "table",
                row->table ? json_text(describe_table(row->table).name) : json_null(), "measured",
                row->table && measured_on(row->table, arch), "launches", (json_int_t)row->report.launches,
                "registers", (int)row->report.registers, "spill_bytes", (int)row->report.spill_bytes));
  json_object_update_new(json,
                         json_pack("{s:I, s:f, s:f, s:f, s:f, s:f}", "bytes", (json_int_t)bytes_moved(row),
                                   "seconds", timings[OURS].seconds, "spread", timings[OURS].spread,
                                   "gb_per_s", bytes_moved(row) / timings[OURS].seconds / 1e9, "copy_seconds",
                                   timings[COPY].seconds, "share_of_copy", share_of_copy(row)));
  if (problem->map)
    json_object_set_new(json, "map", json_string(problem->map->name));
  if (row->peer)
    json_object_update_new(json, json_pack("{s:s, s:f, s:f, s:f}", "peer", row->peer, "peer_seconds",
                                           timings[PEER].seconds, "peer_spread", timings[PEER].spread,
                                           "ratio_to_peer", ratio_to_peer(row)));
  return json;
}
