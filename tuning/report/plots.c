#include "report/plots.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 760 };

static double gb_per_s(const json_t *row, const char *key) {
  if (strcmp(key, "share_of_copy") == 0)
    return gb_per_s(row, "seconds") / number_at(row, key);
  return number_at(row, "bytes") / number_at(row, key) / 1e9;
}

static size_t write_points(FILE *script, const json_t *rows, const char *key) {
  size_t count = 0;
  fprintf(script, "$%s << END\n", key);
  for (size_t i = 0; i < json_array_size(rows); ++i) {
    const json_t *row = json_array_get(rows, i);
    if (number_at(row, key) > 0 && isfinite(gb_per_s(row, key))) {
      fprintf(script, "%.6f %.6g\n", log2(number_at(row, "n")), gb_per_s(row, key));
      ++count;
    }
  }
  fputs("END\n", script);
  return count;
}

void plot_speed(const struct results *results, const struct subject *subject, enum image_format format,
                FILE *image) {
  const struct {
    const char *key, *title, *style;
  } lines[] = {
      {"share_of_copy", "copy", "lc '#777777' dt 2 lw 1.5 pt 1 ps 0.5"},
      {"peer_seconds", peer_name(results), "lc '#d55e00' lw 2 pt 5 ps 0.6"},
      {"before_seconds", "before tuning", "lc '#56b4e9' lw 2 pt 9 ps 0.7"},
      {"seconds", "Wavefold", "lc '#0050a0' lw 2.5 pt 7 ps 0.7"},
  };
  const json_t *rows = subject->speeds;
  const double first = floor(log2(number_at(json_array_get(rows, 0), "n")));
  const double last = ceil(log2(number_at(json_array_get(rows, json_array_size(rows) - 1), "n")));
  FILE *script = gnuplot_begin(format, WIDTH, 400);
  fprintf(script,
          "set title %s\nset xlabel 'items'\nset ylabel 'GB/s, read and written'\n"
          "set xrange [%g:%g]\nset yrange [0:*]\nset xtics %d nomirror format '2^%%.0f'\nset ytics nomirror\n"
          "set border 3\nset grid lc '#dddddd' dt 1\nset key top left reverse Left\n",
          gnuplot_string(text_of("%s on %s", subject->name.chars, device_fact(results, "name")).chars).chars,
          first - 0.5, last + 0.5, last - first > 12 ? 2 : 1);
  size_t counts[COUNT(lines)];
  for (size_t i = 0; i < COUNT(lines); ++i)
    counts[i] = write_points(script, rows, lines[i].key);
  fputs("plot 0 notitle lc 'black'", script);
  for (size_t i = 0; i < COUNT(lines); ++i)
    if (counts[i] > 0)
      fprintf(script, ", $%s with linespoints %s title %s", lines[i].key, lines[i].style,
              gnuplot_string(lines[i].title).chars);
  fputc('\n', script);
  gnuplot_finish(script, image);
}

/* Distinct values, rising. */
struct axis {
  uint64_t *values;
  size_t count;
};

static size_t place_on(const struct axis *axis, uint64_t value) {
  size_t at = 0;
  while (at < axis->count && axis->values[at] < value)
    ++at;
  return at;
}

static bool has(const struct axis *axis, uint64_t value) {
  return place_on(axis, value) < axis->count && axis->values[place_on(axis, value)] == value;
}

static void add_to(struct axis *axis, uint64_t value) {
  if (has(axis, value))
    return;
  const size_t at = place_on(axis, value);
  axis->values = resize(axis->values, axis->count + 1, sizeof value);
  memmove(axis->values + at + 1, axis->values + at, (axis->count++ - at) * sizeof value);
  axis->values[at] = value;
}

struct map {
  struct axis shapes, sizes;
  double *seconds; /* by size and then shape: the best of a shape's candidates; 0: none was timed */
  bool *failed;
};

static uint64_t shape_of(const json_t *trial) {
  wf_config config;
  return config_of(trial, &config) ? (uint64_t)config.block_size << 32 | config.items_per_thread : 0;
}

static void fill_map(struct map *map, const json_t *trials) {
  for (size_t i = 0; i < json_array_size(trials); ++i) {
    const json_t *trial = json_array_get(trials, i);
    if (shape_of(trial)) {
      add_to(&map->shapes, shape_of(trial));
      add_to(&map->sizes, (uint64_t)number_at(trial, "n"));
    }
  }
  map->seconds = allocate(map->sizes.count * map->shapes.count, sizeof *map->seconds);
  map->failed = allocate(map->shapes.count, sizeof *map->failed);
  for (size_t i = 0; i < json_array_size(trials); ++i) {
    const json_t *trial = json_array_get(trials, i);
    const uint64_t shape = shape_of(trial);
    const uint64_t n = (uint64_t)number_at(trial, "n");
    if (!shape)
      continue;
    const double seconds = number_at(trial, "seconds");
    double *best =
        &map->seconds[place_on(&map->sizes, n) * map->shapes.count + place_on(&map->shapes, shape)];
    if (seconds <= 0)
      map->failed[place_on(&map->shapes, shape)] = true;
    else if (*best == 0 || seconds < *best)
      *best = seconds;
  }
}

static void write_cells(FILE *script, const struct map *map) {
  fputs("$cells << END\n", script);
  for (size_t row = 0; row < map->sizes.count; ++row) {
    const double *seconds = map->seconds + row * map->shapes.count;
    double best = INFINITY;
    for (size_t column = 0; column < map->shapes.count; ++column)
      if (seconds[column] > 0)
        best = fmin(best, seconds[column]);
    for (size_t column = 0; column < map->shapes.count; ++column) {
      if (seconds[column] > 0)
        fprintf(script, "%zu %zu %.1f %.0f\n", column, row, 100 * best / seconds[column],
                100 * best / seconds[column]);
      else
        fprintf(script, "%zu %zu 0 %s\n", column, row, map->failed[column] ? "x" : ".");
    }
  }
  fputs("END\n", script);
}

static void write_tics(FILE *script, const struct map *map) {
  fputs("set xtics scale 0 rotate by 60 right (", script);
  for (size_t i = 0; i < map->shapes.count; ++i)
    fprintf(script, "%s'%" PRIu64 "x%" PRIu64 "' %zu", i ? ", " : "", map->shapes.values[i] >> 32,
            map->shapes.values[i] & UINT32_MAX, i);
  fputs(")\nset ytics scale 0 (", script);
  for (size_t i = 0; i < map->sizes.count; ++i)
    fprintf(script, "%s'%s' %zu", i ? ", " : "", count_text(map->sizes.values[i]).chars, i);
  fputs(")\n", script);
}

void plot_search(const struct subject *subject, FILE *image) {
  struct map *map = allocate(1, sizeof *map);
  fill_map(map, subject->trials);
  if (map->shapes.count > 0) {
    FILE *script = gnuplot_begin(SVG, (int)fmax(WIDTH, 200 + 26 * (double)map->shapes.count),
                                 190 + 34 * (int)map->sizes.count);
    fprintf(script,
            "set title %s\nset xlabel 'block size x items per thread'\nset ylabel 'items'\nunset key\n"
            "set xrange [-0.5:%zu-0.5]\nset yrange [-0.5:%zu-0.5]\nset cbrange [50:100]\nset cbtics 25\n"
            "set palette maxcolors 25 defined (0 '#f7f7f7', 0.6 '#d9f0d3', 0.9 '#7fcdbb', 1 '#41a6d4')\n",
            gnuplot_string(text_of("%s: percent of the best speed", subject->name.chars).chars).chars,
            map->shapes.count, map->sizes.count);
    write_tics(script, map);
    write_cells(script, map);
    fputs("plot $cells using 1:2:(0.48):(0.47):3 with boxxyerror fill solid noborder fc palette, "
          "$cells using 1:2:4 with labels font ',11'\n",
          script);
    gnuplot_finish(script, image);
  }
  free(map->shapes.values);
  free(map->sizes.values);
  free(map->seconds);
  free(map->failed);
  free(map);
}
