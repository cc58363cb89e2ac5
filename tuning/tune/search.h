/* Strategies: which candidates of a space to try. They know nothing of how one is run. */
#ifndef WAVEFOLD_COMMAND_SEARCH_H
#define WAVEFOLD_COMMAND_SEARCH_H

#include "tune/study.h"

enum { MAX_SEEDS = 12 };

struct seeds {
  wf_config configs[MAX_SEEDS]; /* likely winners, which need not lie in the space */
  size_t count;
};

struct evaluator {
  /* Gives these candidates their outcomes and times. False once the time for the search is up. */
  bool (*evaluate)(void *context, struct study *study, const size_t *indices, size_t count);
  void *context;
};

/* False if the evaluator cut it short. */
typedef bool strategy(struct study *study, const struct seeds *seeds, struct evaluator evaluator);

strategy search_exhaustively, search_locally, search_near_seeds;

/* The winners of `previous`, another type's study or NULL, and then the primitive's own seeds, or with none
 * the library's default. */
struct seeds seeds_for(const struct study *study, const struct study *previous, const char *arch);
/* The primitive's seeds, for items that may be wider than the study's type, and a config that is in use. */
struct seeds seeds_beside(const struct study *study, const wf_config *present, size_t item_bytes,
                          const char *arch);

#endif
