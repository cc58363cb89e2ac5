/* A study: the tuning of one primitive for one type, at several sizes, and all that is known so far. */
#ifndef WAVEFOLD_COMMAND_STUDY_H
#define WAVEFOLD_COMMAND_STUDY_H

#include "cli/values.h"
#include "primitives/primitive.h"

/* The journal stores their names. */
enum outcome { SOUND, DOES_NOT_FIT, SPILLS, FAILS_TO_COMPILE, CRASHES, HANGS, IS_WRONG, OUTCOMES };

extern const char *const outcome_names[OUTCOMES];

struct candidate {
  wf_config config;
  enum outcome outcome;      /* a failure at one size rules it out at all */
  double seconds[MAX_SIZES]; /* 0: not timed */
  bool compiled, lacked_memory;
  bool visited;  /* by this run's search, which must take the same way whatever the journal knows */
  int loaded_by; /* the process that has its kernel */
};

struct study {
  const struct primitive *primitive;
  wf_type type;
  uint64_t sizes[MAX_SIZES]; /* rising */
  size_t size_count;
  struct candidate *candidates; /* the space, and then any others */
  size_t count, capacity, space_count;
};

#define NO_CANDIDATE SIZE_MAX

size_t study_find(const struct study *study, const wf_config *config); /* or NO_CANDIDATE */
size_t study_add(struct study *study, const wf_config *config); /* unless it is there; moves the others */
struct problem study_problem(const struct study *study, size_t size);
struct text study_name(const struct study *study);

/* A size limit that this size does not reach would only repeat another candidate. */
bool applies_at(const struct study *study, const struct candidate *candidate, size_t size);
/* For ranking; infinite unless it is sound and timed. */
double score_at(const struct candidate *candidate, size_t size);

#endif
