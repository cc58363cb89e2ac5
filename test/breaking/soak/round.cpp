#include "round.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace {

constexpr size_t word_bytes = sizeof(uint64_t);

// Half of the arrays are aligned for the widest loads, and the others to a word alone. A word between
// two arrays shows a write past an end.
size_t append(bytes &all, const bytes &part, bool aligned) {
  constexpr size_t widest = 256;
  const size_t at = (all.size() + word_bytes + widest - 1) / widest * widest + (aligned ? 0 : word_bytes);
  all.resize(at);
  all.insert(all.end(), part.begin(), part.end());
  all.resize((all.size() / word_bytes + 2) * word_bytes);
  return at;
}

device_bytes upload(wf_queue *queue, const bytes &values) {
  device_bytes memory = allocate(queue, values.size());
  require_ok(wf_copy(queue, memory.get(), values.data(), values.size()));
  return memory;
}

} // namespace

queue_handle new_queue() {
  wf_queue *queue = nullptr;
  require_ok(wf_queue_create(0, &queue));
  return {queue, wf_queue_destroy};
}

device_bytes allocate(wf_queue *queue, size_t size) {
  void *memory = nullptr;
  require_ok(wf_malloc(queue, size, &memory));
  return {static_cast<unsigned char *>(memory), [queue](unsigned char *own) { (void)wf_free(queue, own); }};
}

round_plan::round_plan(std::vector<known_call> calls) {
  bytes inputs;
  bytes before;
  bytes after;
  for (known_call &call : calls) {
    const bool aligned = steps.size() % 4 < 2;
    append(before, call.out_before, aligned);
    steps.push_back({call.name, call.make, call.primitives, append(inputs, call.in, aligned),
                     append(after, call.out_after, aligned)});
    call = {};
  }
  out_bytes = after.size();
  for (size_t at = 0; at < out_bytes; at += word_bytes)
    changed_words += std::memcmp(&before[at], &after[at], word_bytes) != 0;
  in = upload(owner.get(), inputs);
  out_before = upload(owner.get(), before);
  out_after = upload(owner.get(), after);
}

const round_plan::step &round_plan::step_at(size_t out_byte) const {
  return *std::find_if(steps.rbegin(), steps.rend() - 1, [&](const step &s) { return s.out_at <= out_byte; });
}

std::vector<known_call> mixed_calls(size_t largest, uint64_t seed) {
  constexpr size_t shares[] = {1 << 20, 4096, 1024, 512, 512, 256, 256, 128, 128, 64, 64, 16};
  std::mt19937_64 random(seed);
  const auto about = [&](size_t n) { return n - random() % (n / 3 + 1); };
  std::vector<known_call> calls;
  for (const call_kind &kind : call_kinds())
    for (const size_t share : shares)
      calls.push_back(kind(about(largest / share + 1), random()));
  // The tables change to other kernels for the largest scans.
  for (const char *name : {"scan_u32", "scan_f32"})
    calls.push_back(call_kind_named(name)(about(largest), random()));
  return calls;
}

std::vector<known_call> large_calls(size_t largest, uint64_t seed) {
  std::vector<known_call> calls;
  for (size_t i = 0; i < 4; ++i)
    calls.push_back(call_kind_named(i % 2 ? "scan_f32" : "scan_u32")(largest - i, seed + i));
  return calls;
}
