#include "tune/search.h"

#include "table/entries.h"
#include "tune/space.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Compiling is what costs, so a round is as many new kernels as a workstation compiles at once. */
enum { ROUND_KERNELS = 16, MAX_ROUNDS = 4 };
#define NEIGHBOURHOOD 1.21
#define WORTH_ANOTHER_ROUND 0.99

bool search_exhaustively(struct study *study, const struct seeds *seeds, struct evaluator evaluator) {
  (void)seeds;
  size_t *all = allocate(study->space_count, sizeof *all);
  for (size_t i = 0; i < study->space_count; ++i) {
    all[i] = i;
    study->candidates[i].visited = true;
  }
  const bool finished = evaluator.evaluate(evaluator.context, study, all, study->space_count);
  free(all);
  return finished;
}

static const struct candidate *best_visited(const struct study *study, size_t size) {
  const struct candidate *best = NULL;
  for (const struct candidate *one = study->candidates; one < study->candidates + study->space_count; ++one)
    if (one->visited && score_at(one, size) < (best ? score_at(best, size) : INFINITY))
      best = one;
  return best;
}

static void add_seed(struct seeds *seeds, const wf_config *config, size_t most) {
  for (size_t i = 0; i < seeds->count; ++i)
    if (space_distance(&seeds->configs[i], config) == 0)
      return;
  if (seeds->count < most)
    seeds->configs[seeds->count++] = *config;
}

/* The largest size first, since the smallest ones hardly depend on their config. */
static struct seeds winners_of(const struct study *study) {
  struct seeds winners = {.count = 0};
  for (size_t size = study->size_count; size-- > 0;)
    if (best_visited(study, size))
      add_seed(&winners, &best_visited(study, size)->config, MAX_SEEDS - MAX_SHAPES);
  return winners;
}

static size_t nearest(const struct study *study, const wf_config *centre, bool unvisited, double within) {
  size_t found = NO_CANDIDATE;
  for (size_t i = 0; i < study->space_count; ++i) {
    const double distance = space_distance(&study->candidates[i].config, centre);
    if (distance < within && !(unvisited && study->candidates[i].visited)) {
      within = distance;
      found = i;
    }
  }
  return found;
}

static struct seeds nearest_in_space(const struct study *study, const struct seeds *wishes) {
  struct seeds seeds = {.count = 0};
  for (size_t i = 0; i < wishes->count; ++i)
    add_seed(&seeds, &study->candidates[nearest(study, &wishes->configs[i], false, INFINITY)].config,
             MAX_SEEDS);
  return seeds;
}

struct seeds seeds_for(const struct study *study, const struct study *previous, const char *arch) {
  struct seeds wishes = previous ? winners_of(previous) : (struct seeds){.count = 0};
  for (wf_config *wish = wishes.configs; previous && wish < wishes.configs + wishes.count; ++wish) {
    const size_t items = wish->items_per_thread * wf_type_size(previous->type) / wf_type_size(study->type);
    wish->items_per_thread = items ? (uint32_t)items : 1; /* the same bytes a thread */
  }
  const struct primitive *primitive = study->primitive;
  for (size_t i = 0; strcmp(arch, "cpu") != 0 && i < MAX_SHAPES && primitive->seeds[i].block_size; ++i)
    wishes.configs[wishes.count++] = shape_config(primitive->id, primitive->seeds[i], study->type);
  if (!primitive->seeds[0].block_size)
    wishes.configs[wishes.count++] = default_config(arch, primitive->id, study->type);
  if (wishes.count == 0)
    wishes.configs[wishes.count++] = study->candidates[study->space_count / 2].config;
  return nearest_in_space(study, &wishes);
}

struct seeds seeds_beside(const struct study *study, const wf_config *present, size_t item_bytes,
                          const char *arch) {
  struct seeds wishes = seeds_for(study, NULL, arch);
  for (wf_config *wish = wishes.configs; wish < wishes.configs + wishes.count; ++wish)
    for (size_t held = wf_type_size(study->type); held < item_bytes && wish->items_per_thread > 1; held *= 2)
      wish->items_per_thread /= 2;
  wishes.configs[wishes.count++] = *present;
  return nearest_in_space(study, &wishes);
}

static bool kernel_is_new(const struct study *study, const wf_config *config) {
  for (size_t i = 0; i < study->space_count; ++i)
    if (study->candidates[i].visited && same_kernel(&study->candidates[i].config, config))
      return false;
  return true;
}

/* The centres take turns, each adding its nearest untried candidates up to one new kernel. */
static size_t plan_round(struct study *study, const struct seeds *centres, size_t *indices) {
  size_t count = 0;
  size_t kernels = 0;
  for (size_t before = SIZE_MAX; before != count;) {
    before = count;
    for (size_t centre = 0; centre < centres->count; ++centre)
      for (bool has_new_kernel = false; !has_new_kernel;) {
        const size_t next = nearest(study, &centres->configs[centre], true, NEIGHBOURHOOD);
        if (next == NO_CANDIDATE)
          break;
        has_new_kernel = kernel_is_new(study, &study->candidates[next].config);
        if (has_new_kernel && kernels == ROUND_KERNELS)
          break;
        kernels += has_new_kernel;
        study->candidates[next].visited = true;
        indices[count++] = next;
      }
  }
  return count;
}

/* Whether any size got faster than `scores`, which it then updates. */
static bool improves(const struct study *study, double *scores) {
  bool improved = false;
  for (size_t size = 0; size < study->size_count; ++size) {
    const struct candidate *best = best_visited(study, size);
    if (best && (scores[size] == 0 || score_at(best, size) < WORTH_ANOTHER_ROUND * scores[size]))
      improved = true;
    scores[size] = best ? score_at(best, size) : 0;
  }
  return improved;
}

/* Hill climbing from the seeds, for all sizes at once, so that each kernel is compiled once. */
static bool climb(struct study *study, const struct seeds *seeds, struct evaluator evaluator, int rounds) {
  size_t *indices = allocate(study->space_count, sizeof *indices);
  double scores[MAX_SIZES] = {0};
  struct seeds centres = *seeds;
  bool in_time = true;
  for (int round = 0; round < rounds && in_time; ++round) {
    in_time = evaluator.evaluate(evaluator.context, study, indices, plan_round(study, &centres, indices));
    centres = winners_of(study);
    if (!improves(study, scores))
      break;
  }
  free(indices);
  /* Everything near the seeds failed, so there is no hill to climb. */
  return in_time && centres.count == 0 ? search_exhaustively(study, seeds, evaluator) : in_time;
}

bool search_locally(struct study *study, const struct seeds *seeds, struct evaluator evaluator) {
  return climb(study, seeds, evaluator, MAX_ROUNDS);
}

/* Each type starts from the one before, so a run still climbs, a round a type. */
bool search_near_seeds(struct study *study, const struct seeds *seeds, struct evaluator evaluator) {
  return climb(study, seeds, evaluator, 1);
}
