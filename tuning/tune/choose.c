#include "tune/choose.h"

#include "tune/merge.h"
#include <math.h>
#include <stdlib.h>

enum { FINALISTS_A_SIZE = 3 };
#define WIDEST_TIE 0.05 /* on a busy machine, noise could excuse any loss */
#define HOPELESS 1.5    /* times the best: not worth timing again at that size */

struct field {
  size_t indices[MAX_CONFIGS];
  size_t count;
};

static void enter(struct field *field, size_t index, size_t most) {
  for (size_t i = 0; i < field->count; ++i)
    if (field->indices[i] == index)
      return;
  if (index != NO_CANDIDATE && field->count < most)
    field->indices[field->count++] = index;
}

/* The fastest of those slower than `above`. */
static size_t next_fastest(const struct study *study, size_t size, double above) {
  size_t found = NO_CANDIDATE;
  double best = INFINITY;
  for (size_t i = 0; i < study->count; ++i) {
    const double score = score_at(&study->candidates[i], size);
    if (score > above && score < best) {
      best = score;
      found = i;
    }
  }
  return found;
}

static struct field pick_finalists(struct study *study, const size_t *present, bool with_vendor) {
  struct field field = {.count = 0};
  const size_t sizes = study->size_count;
  double above[MAX_SIZES] = {0};
  for (int rank = 0; rank < FINALISTS_A_SIZE; ++rank) {
    for (size_t size = sizes; size-- > 0;) {
      const size_t next = next_fastest(study, size, above[size]);
      above[size] = next == NO_CANDIDATE ? INFINITY : score_at(&study->candidates[next], size);
      if (rank == 0 || size + 3 >= sizes) /* below those, runners-up differ by noise alone */
        enter(&field, next, MAX_CONFIGS - 1);
    }
    for (size_t size = sizes; rank == 0 && size-- > 0;)
      enter(&field, present[size], MAX_CONFIGS - 1);
  }
  if (with_vendor) {
    /* Over our best, which serves the calls that the vendor does not. */
    wf_config vendor = study->candidates[field.indices[0]].config;
    vendor.use_vendor = 1;
    enter(&field, study_add(study, &vendor), MAX_CONFIGS);
  }
  return field;
}

static void run_final(struct runner *runner, struct study *study, const struct field *field, size_t size,
                      struct timing *timings) {
  const size_t leader = next_fastest(study, size, 0);
  const double cutoff =
      leader == NO_CANDIDATE ? INFINITY : HOPELESS * study->candidates[leader].seconds[size];
  size_t places[MAX_CONFIGS];
  struct field heat = {.count = 0};
  for (size_t i = 0; i < field->count; ++i) {
    timings[i] = (struct timing){study->candidates[field->indices[i]].seconds[size], 0};
    if (timings[i].seconds <= cutoff) {
      places[heat.count] = i;
      heat.indices[heat.count++] = field->indices[i];
    }
  }
  const struct reply reply = runner_compare(runner, study, size, heat.indices, heat.count, false);
  for (size_t i = 0; i < heat.count; ++i)
    timings[places[i]] = reply.timings[i];
}

static void pick_winners(struct runner *runner, struct study *study, const struct field *field,
                         size_t *winners) {
  struct finals *finals = allocate(1, sizeof *finals);
  finals->size_count = study->size_count;
  finals->count = field->count;
  for (size_t size = study->size_count; size-- > 0;)
    run_final(runner, study, field, size, finals->timings[size]);
  for (size_t size = 0; size < study->size_count; ++size)
    for (size_t i = 0; i < field->count; ++i)
      if (study->candidates[field->indices[i]].outcome != SOUND)
        finals->timings[size][i].seconds = INFINITY;
  merge_sizes(finals, winners);
  for (size_t size = 0; size < study->size_count; ++size)
    winners[size] = field->indices[winners[size]];
  free(finals);
}

/* The final's times flatter its winner, which was picked for them. So the verdict needs new ones. */
static struct choice challenge(struct runner *runner, struct study *study, size_t size, size_t present,
                               size_t winner) {
  const size_t count = winner == present ? 1 : 2;
  const struct reply reply = runner_compare(runner, study, size, (size_t[]){present, winner}, count, true);
  return (struct choice){
      .before = reply.timings[0], .after = reply.timings[count - 1], .copy = reply.copy, .peer = reply.peer};
}

static bool wins_clearly(const struct choice *choice) {
  return choice->after.seconds * (1 + noise_between(choice->after, choice->before)) < choice->before.seconds;
}

static bool ties_at_least(const struct choice *choice) {
  const double noise = fmin(noise_between(choice->after, choice->before), WIDEST_TIE);
  return choice->after.seconds <=
         choice->before.seconds + fmax(choice->before.seconds * fmax(MERGE_TOLERANCE, noise), LAUNCH_NOISE);
}

/* A winner that beats the present config at one size of its class takes the sizes where they tie as well,
 * or the table would grow with every run. */
static bool takes_over(const struct choice *choices, const size_t *winners, size_t sizes, size_t size) {
  size_t first = size;
  while (first > 0 && winners[first - 1] == winners[size])
    --first;
  bool wins = false;
  for (size_t i = first; i < sizes && winners[i] == winners[size]; ++i)
    wins = wins || wins_clearly(&choices[i]);
  return wins && ties_at_least(&choices[size]);
}

bool choose(struct runner *runner, struct study *study, const wf_config *present, bool allows_vendor,
            struct choice *choices) {
  const size_t sizes = study->size_count;
  size_t holders[MAX_SIZES] = {0};
  size_t winners[MAX_SIZES] = {0};
  for (size_t size = 0; size < sizes; ++size) {
    holders[size] = study_add(study, &present[size]);
    if (study->candidates[holders[size]].outcome == SPILLS) /* it stays unless it is beaten, even so */
      study->candidates[holders[size]].outcome = SOUND;
  }
  const bool with_vendor = allows_vendor && runner->device->build.vendor &&
                           has_knob(study->primitive->id, WF_KNOB_USE_VENDOR) &&
                           (!is_float(study->type) || study->primitive->vendors_above);
  const struct field field = pick_finalists(study, holders, with_vendor);
  pick_winners(runner, study, &field, winners);
  for (size_t size = 0; size < sizes; ++size)
    choices[size] = challenge(runner, study, size, holders[size], winners[size]);

  for (size_t size = 0; size < sizes; ++size) {
    const bool holder_failed = study->candidates[holders[size]].outcome != SOUND;
    choices[size].replaces = winners[size] != holders[size] &&
                             study->candidates[winners[size]].outcome == SOUND &&
                             (holder_failed || takes_over(choices, winners, sizes, size));
    if (holder_failed && (!choices[size].replaces || study->candidates[holders[size]].lacked_memory))
      return false;
  }
  for (size_t size = 0; size < sizes; ++size) {
    struct choice *choice = &choices[size];
    choice->config = study->candidates[choice->replaces ? winners[size] : holders[size]].config;
    if (!choice->replaces)
      choice->after = choice->before;
  }
  return true;
}
