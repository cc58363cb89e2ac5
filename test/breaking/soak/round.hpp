// A round is a fixed set of calls whose outputs lie side by side, so that one kernel can check them all.
#pragma once
#include "../calls.hpp"
#include <memory>

using queue_handle = std::unique_ptr<wf_queue, decltype(&wf_queue_destroy)>;
queue_handle new_queue();

using device_bytes = std::unique_ptr<unsigned char, std::function<void(unsigned char *)>>;
device_bytes allocate(wf_queue *queue, size_t size);

// Every queue reads one of these, and has outputs of its own.
struct round_plan {
  struct step {
    std::string name;
    decltype(known_call::make) make;
    unsigned primitives;
    size_t in_at, out_at;
  };

  queue_handle owner = new_queue();
  std::vector<step> steps;
  size_t out_bytes = 0;
  device_bytes in, out_before, out_after;
  uint32_t changed_words = 0; // of 8 bytes, by a round

  explicit round_plan(std::vector<known_call> calls);
  const step &step_at(size_t out_byte) const;
};

// Mostly small calls, so that many are under way at once, with a few of up to `largest` items.
std::vector<known_call> mixed_calls(size_t largest, uint64_t seed);
std::vector<known_call> large_calls(size_t largest, uint64_t seed);
