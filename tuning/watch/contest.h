/* The tuning of one call of a running program. Each repeat of the call gives one time, and any may be the
 * last, so a candidate that looks faster meets the champion at once. It knows nothing of how a call is run.
 */
#ifndef WAVEFOLD_COMMAND_CONTEST_H
#define WAVEFOLD_COMMAND_CONTEST_H

#include "../../src/call/watch_messages.h"
#include "measure/dice.h"
#include "tune/search.h"

enum { MOST_PAIRS = 9 };

enum stage {
  TIMING_DEFAULT,
  STARTING_ROUND, /* the champion runs while the round compiles, and until the device is warm again */
  SCREENING,      /* a candidate runs a few times */
  DUELLING,       /* it takes turns with the champion */
  CONFIRMING,     /* the last champion takes turns with the default */
  SETTLED
};

struct side {
  wf_config config;
  double seconds[MOST_PAIRS];
  size_t count;
};

struct contest {
  struct wfi_notice call; /* the first; times are scaled to its n */
  wf_config present, champion;
  double present_seconds;
  double score; /* the champion's time as a share of the default's, as are the study's times */
  double pace;  /* the champion's time of late, when all goes well */
  enum stage stage;
  bool is_out_of_time; /* set it to have no more rounds start */
  bool is_cut_short, skips_next, has_sent_round;
  uint64_t calls, tried;

  /* What earlier runs found: seconds an item, infinite if it does not fit, or else 0. May be NULL. */
  double (*recall)(void *context, const struct contest *contest, const wf_config *config);
  void *context;

  struct study study;
  struct seeds seeds;
  size_t *round, round_count, round_at;
  size_t bout; /* counts the stages, so that a time which comes late is not taken for the next one's */
  struct side sides[2];
  struct dice dice;
};

/* `present` is the config to beat. */
struct contest contest_open(const struct wfi_notice *call, const wf_config *present);
void contest_close(struct contest *contest);
/* Fills in the next repeat's trial, and gives the mark that its result is to come with. */
size_t contest_next(struct contest *contest, struct wfi_trial *trial);
void contest_record(struct contest *contest, size_t mark, uint64_t n, const struct wfi_result *result);
bool contest_has_winner(const struct contest *contest);

#endif
