#include "report/page.h"

#include "report/plots.h"
#include "tune/study.h"
#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Wavefold report</title>\n<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 60rem;"
    " margin: 2rem auto; padding: 0 1rem }\n"
    "h2 { border-bottom: 1px solid #ccd; margin-top: 2.5rem } h3 { margin: 2rem 0 0 }\n"
    "p, summary { color: #4a5565 } summary { cursor: pointer } details { overflow-x: auto }\n"
    "nav a { margin-right: 1rem; white-space: nowrap; color: #0050a0 }\n"
    "svg { display: block; max-width: 100%; height: auto }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .1rem .7rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #eee }\n"
    "th:last-child, td:last-child { text-align: left }\n"
    "</style>\n<h1>Wavefold report</h1>\n";

/* `format` is markup, and each '$' in it takes the next of `texts`, escaped. */
static void write_markup(FILE *page, const char *format, const char *const *texts) {
  for (; *format; ++format) {
    if (*format != '$') {
      fputc(*format, page);
      continue;
    }
    for (const char *at = *texts++; *at; ++at) {
      if (strchr("<>&\"'", *at))
        fprintf(page, "&#%d;", *at);
      else
        fputc(*at, page);
    }
  }
}

#define MARKUP(page, format, ...) write_markup(page, format, (const char *const[]){__VA_ARGS__})

static void write_plots(FILE *page, const struct results *results, const struct subject *subject) {
  for (int is_search = 0; is_search < 2; ++is_search) {
    char *text = NULL;
    size_t size = 0;
    FILE *image = open_memstream(&text, &size);
    if (!image)
      die("out of memory");
    if (is_search)
      plot_search(subject, image);
    else if (json_array_size(subject->speeds) > 0)
      plot_speed(results, subject, SVG, image);
    fclose(image);
    const char *element = strstr(text, "<svg"); /* past the XML prologue */
    fputs(element ? element : "", page);
    free(text);
  }
}

static void write_speeds(FILE *page, const struct results *results, const json_t *rows) {
  MARKUP(page,
         "<details><summary>The figures</summary><table>\n"
         "<tr><th>items<th>time<th>GB/s<th>of a copy<th>$<th>$<th>config\n",
         peer_name(results), results->is_tuning ? "before tuning" : "spread");
  for (size_t i = 0; i < json_array_size(rows); ++i) {
    const json_t *row = json_array_get(rows, i);
    const double seconds = number_at(row, "seconds");
    wf_config config;
    const struct text label = config_of(row, &config) ? config_label(&config) : text_of("-");
    const bool is_unmeasured =
        json_is_false(json_object_get(row, "measured")) && json_is_string(json_object_get(row, "table"));
    MARKUP(page, "<tr><td>$<td>$<td>$<td>$<td>$<td>$<td>$$\n",
           count_text((uint64_t)number_at(row, "n")).chars, seconds_text(seconds).chars,
           text_of("%.1f", number_at(row, "bytes") / seconds / 1e9).chars,
           text_of("%.3f", number_at(row, "share_of_copy")).chars,
           seconds_text(number_at(row, "peer_seconds")).chars,
           (results->is_tuning ? seconds_text(number_at(row, "before_seconds"))
                               : text_of("%.1f%%", 100 * number_at(row, "spread")))
               .chars,
           label.chars, is_unmeasured ? " (table not measured)" : "");
  }
  fputs("</table></details>\n", page);
}

static bool was_tried_again(const json_t *trials, size_t index) {
  const char *config = text_at(json_array_get(trials, index), "config");
  while (++index < json_array_size(trials))
    if (strcmp(text_at(json_array_get(trials, index), "config"), config) == 0)
      return true;
  return false;
}

static void write_failures(FILE *page, const json_t *trials) {
  bool any = false;
  for (size_t i = 0; i < json_array_size(trials); ++i) {
    const json_t *trial = json_array_get(trials, i);
    wf_config config;
    if (strcmp(text_at(trial, "outcome"), outcome_names[SOUND]) == 0 || !config_of(trial, &config) ||
        was_tried_again(trials, i))
      continue;
    if (!any)
      fputs("<details><summary>Candidates that were ruled out</summary><ul>\n", page);
    any = true;
    MARKUP(page, "<li>$: $ ($)\n", config_label(&config).chars, text_at(trial, "outcome"),
           text_at(trial, "message"));
  }
  if (any)
    fputs("</ul></details>\n", page);
}

static void write_file(FILE *page, const struct results *results, size_t number) {
  MARKUP(page, "<h2>$: $ ($)</h2>\n<p>From $. Wavefold $, compiled by $.$</p>\n<nav>",
         results->is_tuning ? "Tuning" : "Benchmark", device_fact(results, "name"),
         device_fact(results, "arch"), results->path, device_fact(results, "wavefold"),
         device_fact(results, "compiler"),
         results->is_tuning ? " A heat map's cell is the fastest candidate of that shape, by the search's "
                              "quick timings; x marks a shape that was ruled out."
                            : "");
  for (size_t i = 0; i < results->count; ++i)
    MARKUP(page, "<a href=\"#$\">$</a> ", text_of("s%zu-%zu", number, i).chars,
           results->subjects[i].name.chars);
  fputs("</nav>\n", page);
  for (size_t i = 0; i < results->count; ++i) {
    const struct subject *subject = &results->subjects[i];
    MARKUP(page, "<h3 id=\"$\">$</h3>\n", text_of("s%zu-%zu", number, i).chars, subject->name.chars);
    write_plots(page, results, subject);
    if (json_array_size(subject->speeds) > 0)
      write_speeds(page, results, subject->speeds);
    write_failures(page, subject->trials);
  }
}

void write_page(FILE *page, const struct results *files, size_t count) {
  fputs(head, page);
  for (size_t i = 0; i < count; ++i)
    write_file(page, &files[i], i);
  fputs("</html>\n", page);
}
