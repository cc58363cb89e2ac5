// One queue, which runs a plan's calls round after round, each time in another order.
#pragma once
#include "round.hpp"
#include <atomic>
#include <random>

struct tally {
  std::atomic<uint64_t> checked_calls = 0, wrong_words = 0, refused_calls = 0, wraps = 0;
  std::atomic<uint64_t> heartbeats = 0; // calls that have returned, checked or not
};

class worker {
public:
  // Throws unless the check finds every output wrong before any call has run.
  worker(const round_plan &plan, tally &counts, uint64_t seed);

  // Waits once, at the end, since a wait beside another process may cost a whole time slice.
  void run_rounds(unsigned rounds);
  // Makes and destroys what a program would now and then.
  void renew_objects();
  uint64_t scratch_bytes() const;

private:
  struct findings {
    uint32_t rounds, wrong_words, last_wrong_word;
  };

  const round_plan &plan;
  tally &counts;
  std::mt19937_64 random;
  std::vector<const round_plan::step *> order;
  queue_handle queue = new_queue();
  std::unique_ptr<wf_engines, decltype(&wf_engines_destroy)> engines{nullptr, wf_engines_destroy};
  device_bytes out, found;

  void make_call(const round_plan::step &step, bool near_wrap);
  void check_and_reset();
  findings take_findings();
};
