#include "cli/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *results_header(const char *kind, const struct device *device) {
  return json_pack("{s:i, s:s, s:{s:o, s:s, s:s, s:i, s:o, s:s?, s:s, s:s}}", "format", RESULTS_FORMAT,
                   "kind", kind, "device", "name", json_text(device->info.name), "platform",
                   device->info.platform, "arch", device->info.arch, "compute_units",
                   (int)device->info.compute_units, "compiler", json_text(device->build.compiler), "vendor",
                   device->build.vendor, "kernel_source", device->build.kernel_source, "wavefold",
                   wf_version());
}

json_t *json_text(const char *text) {
  json_t *string = json_string(text);
  if (string)
    return string;
  struct text ascii = text_of("%s", text);
  for (char *at = ascii.chars; *at; ++at)
    if ((unsigned char)*at > 127)
      *at = '?';
  return json_string(ascii.chars);
}

json_t *json_time(double seconds) {
  return isfinite(seconds) && seconds > 0 ? json_real(seconds) : json_null();
}

const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

double number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

char *read_results(const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    die("cannot read %s: %s", path, strerror(errno));
  char *text = allocate(MAX_RESULTS_BYTES + 2, 1); /* pages that stay untouched cost nothing */
  const size_t size = fread(text, 1, MAX_RESULTS_BYTES + 1, file);
  const int failure = ferror(file) ? errno : 0;
  fclose(file);
  if (failure || size > MAX_RESULTS_BYTES) {
    free(text);
    die("cannot read %s: %s", path, failure ? strerror(failure) : "it is larger than the limit of 64 MiB");
  }
  if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
    memmove(text, text + 3, size - 2);
  return text;
}

json_t *parse_lines(const char *text) {
  json_t *objects = json_array();
  while (*text) {
    const size_t length = strcspn(text, "\n");
    json_t *line = json_loadb(text, length, 0, NULL);
    if (json_is_object(line))
      json_array_append(objects, line);
    json_decref(line);
    text += length + (text[length] != '\0');
  }
  return objects;
}
