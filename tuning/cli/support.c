#include "cli/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void complain(const char *format, va_list arguments) {
  fflush(stdout);
  fputs("wavefold: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void die_of_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  complain(format, arguments);
  va_end(arguments);
  exit(EXIT_USAGE);
}

void require(wf_status status) {
  if (status != WF_OK)
    die("%s", wf_last_error());
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    die("out of memory: %zu items of %zu bytes were asked for", count, size);
  return memory;
}

void *resize(void *memory, size_t count, size_t size) {
  memory = reallocarray(memory, count, size);
  if (!memory)
    die("out of memory: %zu items of %zu bytes were asked for", count, size);
  return memory;
}

void append_text(char **text, const char *more) {
  const size_t length = *text ? strlen(*text) : 0;
  *text = resize(*text, length + strlen(more) + 1, 1);
  memcpy(*text + length, more, strlen(more) + 1);
}

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

struct text text_of(const char *format, ...) {
  struct text text;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text.chars, sizeof text.chars, format, arguments);
  va_end(arguments);
  return text;
}

struct text count_text(uint64_t count) {
  const bool is_power = count >= KIB && (count & (count - 1)) == 0;
  return is_power ? text_of("2^%d", __builtin_ctzll(count)) : text_of("%" PRIu64, count);
}

struct text seconds_text(double seconds) {
  if (!isfinite(seconds) || seconds <= 0)
    return text_of("-");
  if (seconds < 1e-3)
    return text_of("%.*f us", seconds < 1e-4 ? 2 : 1, seconds * 1e6);
  return seconds < 1 ? text_of("%.3f ms", seconds * 1e3) : text_of("%.2f s", seconds);
}

struct text config_text(const wf_config *config) {
  struct text text;
  require(wf_config_format(config, text.chars, sizeof text.chars));
  return text;
}

static struct text method_name(wf_method method) {
  const struct text pair = config_text(WF_CONFIG(.load_method = method));
  const char *equals = strchr(pair.chars, '=');
  return text_of("%s", equals ? equals + 1 : "default");
}

struct text config_label(const wf_config *config) {
  struct text label = text_of("%s%" PRIu32 "x%" PRIu32, config->use_vendor ? "vendor, else " : "",
                              config->block_size, config->items_per_thread);
  if (config->block_size > 1 && config->load_method)
    label = text_of("%s %s", label.chars, method_name(config->load_method).chars);
  if (config->block_size > 1 && config->store_method != config->load_method)
    label = text_of("%s/%s", label.chars, method_name(config->store_method).chars);
  if (config->pipeline_depth > 1)
    label = text_of("%s depth %" PRIu32, label.chars, config->pipeline_depth);
  if (config->prefetch == WF_ON)
    label = text_of("%s prefetch", label.chars);
  if (config->cache_bytes)
    label = text_of("%s cache %s", label.chars, count_text(config->cache_bytes).chars);
  if (config->slab_bins)
    label = text_of("%s slab %s", label.chars, count_text(config->slab_bins).chars);
  if (config->split_bins)
    label = text_of("%s split %s", label.chars, count_text(config->split_bins).chars);
  if (config->size_limit)
    label = text_of("%s limit %s", label.chars, count_text(config->size_limit).chars);
  return label;
}
