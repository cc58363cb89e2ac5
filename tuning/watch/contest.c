#include "watch/contest.h"

#include "table/entries.h"
#include "tune/space.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HOLDER, CHALLENGER };
enum { FEW_TIMES = 2, PAIRS_TO_LOSE = 3, PAIRS_TO_WIN = 5 };
#define LEAST_GAIN 0.01
#define CLEAR_GAIN 0.05
#define LEAST_GAIN_SECONDS 0.4e-6
/* A call that is timed alone cannot show what it gains by starting early. */
#define EARLY_START_SECONDS 1.5e-6

struct contest contest_open(const struct wfi_notice *call, const wf_config *present) {
  return (struct contest){*call,      *present,           *present,
                          .score = 1, .skips_next = true, .sides[HOLDER].config = *present};
}

void contest_close(struct contest *contest) {
  free(contest->study.candidates);
  free(contest->round);
}

bool contest_has_winner(const struct contest *contest) {
  return !same_config(&contest->champion, &contest->present);
}

static bool is_on_cpu(const struct contest *contest) { return strcmp(contest->call.arch, "cpu") == 0; }

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double least(const struct side *side) { return side->seconds[0]; }
static double most(const struct side *side) { return side->seconds[side->count - 1]; }
static double lower_quartile(const struct side *side) { return side->seconds[side->count / 4]; }

static double median(const struct side *side) {
  return (side->seconds[(side->count - 1) / 2] + side->seconds[side->count / 2]) / 2;
}

static double spread(const struct side *side) {
  return (side->seconds[side->count - 1 - side->count / 4] - lower_quartile(side)) / median(side);
}

static bool beats(const struct contest *contest, double seconds, double holders, double margin) {
  const bool starts_late = !is_on_cpu(contest) && has_knob(contest->call.primitive, WF_KNOB_PREFETCH) &&
                           contest->sides[CHALLENGER].config.prefetch != WF_ON;
  const double saved = holders - seconds - (starts_late ? EARLY_START_SECONDS : 0);
  return saved > fmax(margin * holders, LEAST_GAIN_SECONDS);
}

static void enter(struct contest *contest, enum stage stage, wf_config holder, wf_config challenger) {
  contest->stage = stage;
  ++contest->bout;
  contest->sides[HOLDER] = (struct side){.config = holder};
  contest->sides[CHALLENGER] = (struct side){.config = challenger};
}

static bool is_untried(const struct candidate *candidate) {
  return candidate->outcome == SOUND && candidate->seconds[0] == 0;
}

/* One that an earlier run found faster than today's default has to show it again. */
static void add_to_round(struct contest *contest, size_t index) {
  struct candidate *candidate = &contest->study.candidates[index];
  if (is_untried(candidate) && contest->recall) {
    const double score = contest->recall(contest->context, contest, &candidate->config) *
                         (double)contest->call.n / contest->present_seconds;
    if (isinf(score))
      candidate->outcome = DOES_NOT_FIT;
    else if (score > 1 - CLEAR_GAIN)
      candidate->seconds[0] = score;
  }
  if (is_untried(candidate))
    contest->round[contest->round_count++] = index;
}

static bool note_untried(void *context, struct study *study, const size_t *indices, size_t count) {
  (void)study;
  struct contest *contest = context;
  for (size_t i = 0; i < count; ++i)
    add_to_round(contest, indices[i]);
  return contest->round_count == 0;
}

/* The search cannot wait for the program. So it starts afresh, and is stopped where it first needs new times.
 */
static void plan_round(struct contest *contest) {
  struct study *study = &contest->study;
  contest->round_count = contest->round_at = 0;
  for (size_t i = 0; i < study->space_count; ++i)
    study->candidates[i].visited = false;
  if (study->space_count > 0)
    search_locally(study, &contest->seeds, (struct evaluator){note_untried, contest});
  for (size_t i = study->space_count; i < study->count; ++i)
    add_to_round(contest, i);
}

static void open_study(struct contest *contest) {
  const struct wfi_notice *call = &contest->call;
  struct study *study = &contest->study;
  *study = (struct study){primitive_of(call->primitive), call->entry_type, {call->n}, .size_count = 1};
  space_fill(study, call->arch);
  if (study->space_count > 0)
    contest->seeds = seeds_beside(study, &contest->present, call->item_bytes, call->arch);
  if (call->allows_vendor && !is_on_cpu(contest)) {
    wf_config vendors = contest->present;
    vendors.use_vendor = 1;
    study_add(study, &vendors);
  }
  const size_t present = study_add(study, &contest->present);
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it was just added */
  study->candidates[present].seconds[0] = 1;
  contest->round = allocate(study->count, sizeof *contest->round);
}

static void settle(struct contest *contest) { enter(contest, SETTLED, contest->champion, contest->champion); }

static void go_on(struct contest *contest) {
  const bool starts_round = contest->round_at == contest->round_count;
  if (starts_round)
    plan_round(contest);
  contest->is_cut_short = starts_round && contest->round_count > 0 && contest->is_out_of_time;
  if (contest->round_count == 0 || contest->is_cut_short) {
    if (contest_has_winner(contest))
      enter(contest, CONFIRMING, contest->present, contest->champion);
    else
      settle(contest);
    return;
  }
  enter(contest, starts_round ? STARTING_ROUND : SCREENING, contest->champion,
        contest->study.candidates[contest->round[contest->round_at]].config);
  contest->skips_next = starts_round;
  contest->has_sent_round = !starts_round;
}

static void close_candidate(struct contest *contest, enum outcome outcome, double score) {
  struct candidate *candidate = &contest->study.candidates[contest->round[contest->round_at++]];
  candidate->outcome = outcome;
  candidate->seconds[0] = score;
  contest->tried += outcome == SOUND;
  go_on(contest);
}

static void judge_champion(struct contest *contest) {
  const struct side *holder = &contest->sides[HOLDER];
  if (holder->count < FEW_TIMES)
    return;
  contest->pace = least(holder);
  if (contest->stage == TIMING_DEFAULT) {
    contest->present_seconds = contest->pace;
    open_study(contest);
  }
  go_on(contest);
}

static void judge_candidate(struct contest *contest) {
  const struct side *challenger = &contest->sides[CHALLENGER];
  const double seconds = least(challenger);
  const bool is_close = seconds < (1 + CLEAR_GAIN) * contest->pace;
  if (challenger->count < FEW_TIMES) /* a kernel's first launch is slow */
    return;
  if (beats(contest, seconds, contest->pace, LEAST_GAIN))
    enter(contest, DUELLING, contest->champion, challenger->config);
  else if (!is_close || challenger->count > FEW_TIMES)
    close_candidate(contest, SOUND, contest->score * seconds / contest->pace);
}

static void judge_duel(struct contest *contest) {
  const struct side *holder = &contest->sides[HOLDER];
  const struct side *challenger = &contest->sides[CHALLENGER];
  const size_t pairs = holder->count < challenger->count ? holder->count : challenger->count;
  if (pairs < PAIRS_TO_LOSE)
    return;
  const double noise = (spread(holder) + spread(challenger)) / 2;
  const bool wins =
      (pairs >= PAIRS_TO_WIN && beats(contest, most(challenger), least(holder), CLEAR_GAIN)) ||
      (pairs == MOST_PAIRS && beats(contest, median(challenger), median(holder), fmax(noise, LEAST_GAIN)));
  if (!wins && pairs < MOST_PAIRS && least(challenger) < median(holder))
    return;

  const double share = median(challenger) / median(holder);
  const struct side *winner = wins ? challenger : holder;
  if (same_config(&holder->config, &contest->present))
    contest->present_seconds = median(holder);
  contest->champion = winner->config;
  contest->pace = lower_quartile(winner);
  if (contest->stage == CONFIRMING) {
    contest->score = wins ? share : 1;
    settle(contest);
    return;
  }
  const double score = contest->score * share;
  contest->score = wins ? score : contest->score;
  close_candidate(contest, SOUND, score);
}

/* In pairs whose order is drawn, so that no rhythm of the program's favours a side. */
static int next_side(struct contest *contest) {
  if (contest->stage != DUELLING && contest->stage != CONFIRMING)
    return contest->stage == SCREENING ? CHALLENGER : HOLDER;
  const size_t holders = contest->sides[HOLDER].count;
  const size_t challengers = contest->sides[CHALLENGER].count;
  return holders == challengers ? (int)roll(&contest->dice, 2) : holders < challengers ? HOLDER : CHALLENGER;
}

size_t contest_next(struct contest *contest, struct wfi_trial *trial) {
  const int side = next_side(contest);
  trial->has_config = true;
  trial->config = contest->sides[side].config;
  if (contest->stage == STARTING_ROUND && !contest->has_sent_round)
    for (size_t i = 0; i < contest->round_count && i < WFI_MOST_AHEAD; ++i)
      trial->ahead[trial->ahead_count++] = contest->study.candidates[contest->round[i]].config;
  contest->has_sent_round = true;
  return 2 * contest->bout + (size_t)side;
}

static void take_refusal(struct contest *contest, size_t side, const struct wfi_result *result) {
  if (side == CHALLENGER && contest->stage != CONFIRMING) {
    close_candidate(contest, result->does_not_fit ? DOES_NOT_FIT : FAILS_TO_COMPILE, 0);
  } else if (contest->stage == TIMING_DEFAULT) { /* it came from a file that the program does not read */
    contest->present = contest->champion = contest->call.config;
    enter(contest, TIMING_DEFAULT, contest->present, contest->present);
  }
}

void contest_record(struct contest *contest, size_t mark, uint64_t n, const struct wfi_result *result) {
  struct side *side = &contest->sides[mark % 2];
  ++contest->calls;
  if (mark / 2 != contest->bout || contest->stage == SETTLED || side->count == MOST_PAIRS)
    return;
  if (result->refused_trial) {
    take_refusal(contest, mark % 2, result);
    return;
  }
  if (contest->skips_next) {
    contest->skips_next = false;
    return;
  }
  side->seconds[side->count++] = fmax(result->seconds, 1e-9) * (double)contest->call.n / (double)n;
  qsort(side->seconds, side->count, sizeof *side->seconds, compare_doubles);
  if (contest->stage <= STARTING_ROUND)
    judge_champion(contest);
  else if (contest->stage == SCREENING)
    judge_candidate(contest);
  else
    judge_duel(contest);
}
