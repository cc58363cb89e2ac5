#include "worker.hpp"

#include "insides.h"
#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace {

constexpr uint64_t most_complaints = 20;
constexpr size_t calls_near_wrap = 32;

} // namespace

worker::worker(const round_plan &plan, tally &counts, uint64_t seed)
    : plan(plan), counts(counts), random(seed), out(allocate(queue.get(), plan.out_bytes)),
      found(allocate(queue.get(), sizeof(findings))) {
  for (const round_plan::step &step : plan.steps)
    order.push_back(&step);
  renew_objects();
  require_ok(wf_copy(queue.get(), out.get(), plan.out_before.get(), plan.out_bytes));
  take_findings();
  check_and_reset();
  if (take_findings().wrong_words != plan.changed_words)
    throw std::runtime_error("the check misses wrong outputs");
}

void worker::run_rounds(unsigned rounds) {
  uint64_t calls = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    for (size_t i = 0; i < order.size(); ++i) {
      make_call(*order[i], round == 0 && i < calls_near_wrap);
      calls += order[i]->primitives;
    }
    check_and_reset();
  }
  const findings seen = take_findings();
  if (seen.rounds != rounds)
    throw std::runtime_error("a round was not checked");
  static std::atomic<uint64_t> complaints = 0;
  if (seen.wrong_words > 0 && complaints++ < most_complaints)
    std::fprintf(stderr, "%u wrong words, the last in %s\n", seen.wrong_words,
                 plan.step_at(seen.last_wrong_word * sizeof(uint64_t)).name.c_str());
  counts.wrong_words += seen.wrong_words;
  counts.checked_calls += calls;
}

// The counter only ever skips ahead, as 2^32 calls would take it. Wraps in quick succession give
// neighbouring calls the same tag, which is right only if each wrap clears the totals.
void worker::make_call(const round_plan::step &step, bool near_wrap) {
  uint32_t &counter = *call_counter(queue.get());
  if (near_wrap)
    counter = std::max<uint32_t>(counter, UINT32_MAX - (random() % 4 == 0));
  const uint32_t before = counter;
  const wf_status status =
      step.make({queue.get(), engines.get(), plan.in.get() + step.in_at, out.get() + step.out_at});
  if (status != WF_OK && counts.refused_calls++ < most_complaints)
    std::fprintf(stderr, "%s: %s\n", step.name.c_str(), wf_last_error());
  counts.wraps += counter < before;
  ++counts.heartbeats;
}

void worker::check_and_reset() {
  const void *pointers[] = {out.get(), plan.out_before.get(), plan.out_after.get(), found.get()};
  const wf_arg args[] = {WF_ARG(pointers[0]), WF_ARG(pointers[1]), WF_ARG(pointers[2]), WF_ARG(pointers[3])};
  const wf_function check{
      "[](wf::item it, uint64_t *out, const uint64_t *before, const uint64_t *after, unsigned *found) {"
      "  const size_t i = it.global_id(0);"
      "  if (i == 0) atomicAdd(found, 1u);"
      "  if (out[i] != after[i]) atomicAdd(found + 1, 1u), atomicMax(found + 2, unsigned(i));"
      "  out[i] = before[i];"
      "}",
      args, std::size(args)};
  const wf_range range = range_of(plan.out_bytes / sizeof(uint64_t));
  require_ok(wf_parallel_for(queue.get(), &range, &check, nullptr));
}

worker::findings worker::take_findings() {
  findings seen{};
  const findings none{};
  require_ok(wf_queue_wait(queue.get()));
  require_ok(wf_copy(queue.get(), &seen, found.get(), sizeof seen));
  require_ok(wf_copy(queue.get(), found.get(), &none, sizeof none));
  return seen;
}

void worker::renew_objects() {
  const queue_handle passing = new_queue();
  wf_engines *made = nullptr;
  require_ok(wf_engines_create(passing.get(), engine_kind, engine_count, 1, engine_offset, &made));
  engines.reset(made);

  // A scan with scratch of its own, which the queue must give back.
  constexpr size_t n = 1 << 16;
  const device_bytes items = allocate(passing.get(), n * sizeof(uint32_t));
  wf_timer *timer = nullptr;
  double seconds = 0;
  require_ok(wf_timer_create(passing.get(), &timer));
  const std::unique_ptr<wf_timer, decltype(&wf_timer_destroy)> owned(timer, wf_timer_destroy);
  require_ok(wf_timer_start(timer));
  require_ok(wf_inclusive_scan(passing.get(), WF_U32, WF_SUM, items.get(), items.get(), n, nullptr));
  require_ok(wf_timer_stop(timer, &seconds));
}

uint64_t worker::scratch_bytes() const { return ::scratch_bytes(queue.get()); }
