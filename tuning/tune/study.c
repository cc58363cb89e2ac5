#include "tune/study.h"

#include "table/entries.h"
#include <math.h>

const char *const outcome_names[OUTCOMES] = {"ok",      "does_not_fit", "spills", "fails_to_compile",
                                             "crashes", "hangs",        "wrong"};

size_t study_find(const struct study *study, const wf_config *config) {
  for (size_t i = 0; i < study->count; ++i)
    if (same_config(&study->candidates[i].config, config))
      return i;
  return NO_CANDIDATE;
}

size_t study_add(struct study *study, const wf_config *config) {
  const size_t found = study_find(study, config);
  if (found != NO_CANDIDATE)
    return found;
  if (study->count == study->capacity) {
    study->capacity = 2 * study->capacity + 64;
    study->candidates = resize(study->candidates, study->capacity, sizeof *study->candidates);
  }
  study->candidates[study->count] = (struct candidate){.config = *config};
  return study->count++;
}

struct problem study_problem(const struct study *study, size_t size) {
  return completed_problem((struct problem){study->primitive->id, study->type, .n = study->sizes[size]});
}

struct text study_name(const struct study *study) {
  return text_of("%s %s", wf_primitive_name(study->primitive->id), wf_type_name(study->type));
}

bool applies_at(const struct study *study, const struct candidate *candidate, size_t size) {
  return candidate->config.size_limit < study->sizes[size];
}

double score_at(const struct candidate *candidate, size_t size) {
  if (candidate->outcome != SOUND || candidate->seconds[size] == 0)
    return INFINITY;
  /* More launches have to earn their place: without this, noise would pick them half of the time. */
  return candidate->seconds[size] * (candidate->config.size_limit ? 1.01 : 1);
}
