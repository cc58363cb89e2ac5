#include "watch/tried.h"

#include "cli/files.h"
#include "cli/json.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *owner_of(const wf_device_info *device) {
  return json_text(text_of("Wavefold %s on %.200s", wf_version(), device->name).chars);
}

json_t *tried_read(const char *path, const wf_device_info *device) {
  json_t *document = json_load_file(path, 0, NULL);
  json_t *owner = owner_of(device);
  json_t *calls = json_object_get(document, "calls");
  const bool serves = json_is_object(calls) && json_equal(json_object_get(document, "of"), owner);
  calls = serves ? json_incref(calls) : json_object();
  json_decref(owner);
  json_decref(document);
  return calls;
}

static struct text key_of(const struct contest *contest) {
  return text_of("%016" PRIx64 " up to %" PRIu64, contest->call.code, contest->call.size_class);
}

double tried_recall(void *tried, const struct contest *contest, const wf_config *config) {
  const json_t *found =
      json_object_get(json_object_get(tried, key_of(contest).chars), config_text(config).chars);
  return json_is_null(found) ? INFINITY : json_number_value(found);
}

void tried_add(json_t *tried, const struct contest *contest, bool fresh) {
  const struct study *study = &contest->study;
  if (study->count == 0)
    return;
  if (fresh || !json_is_object(json_object_get(tried, key_of(contest).chars)))
    json_object_set_new(tried, key_of(contest).chars, json_object());
  json_t *times = json_object_get(tried, key_of(contest).chars);
  for (const struct candidate *one = study->candidates; one < study->candidates + study->count; ++one)
    if (one->outcome == DOES_NOT_FIT || one->seconds[0] > 0)
      json_object_set_new(times, config_text(&one->config).chars,
                          json_time(one->seconds[0] * contest->present_seconds / (double)contest->call.n));
}

void tried_write(json_t *tried, const char *path, const wf_device_info *device) {
  json_t *document = json_pack("{s:i, s:s, s:o, s:O}", "format", RESULTS_FORMAT, "kind", "tried", "of",
                               owner_of(device), "calls", tried);
  char *text = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(5));
  json_decref(document);
  if (!text)
    die("out of memory");
  save_file(path, text, strlen(text));
  free(text);
}
