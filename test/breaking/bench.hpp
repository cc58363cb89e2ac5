// A queue with engines and two arrays, on which to make a known call.
#pragma once
#include "calls.hpp"
#include <cstring>

class bench : public call_place {
public:
  bench(const bytes &input, size_t out_bytes) : call_place{}, out_bytes(out_bytes) {
    void *memory = nullptr;
    require_ok(wf_queue_create(0, &queue));
    require_ok(wf_engines_create(queue, engine_kind, engine_count, 1, engine_offset, &engines));
    require_ok(wf_malloc(queue, input.size(), &memory));
    require_ok(wf_copy(queue, memory, input.data(), input.size()));
    require_ok(wf_malloc(queue, out_bytes, &out));
    in = memory;
  }
  bench(const bench &) = delete;
  ~bench() {
    (void)wf_free(queue, const_cast<void *>(in));
    (void)wf_free(queue, out);
    wf_engines_destroy(engines);
    wf_queue_destroy(queue);
  }

  void fill(const void *values) const { require_ok(wf_copy(queue, out, values, out_bytes)); }
  bool holds(const void *expected) const {
    bytes got(out_bytes);
    require_ok(wf_copy(queue, got.data(), out, out_bytes));
    return std::memcmp(got.data(), expected, out_bytes) == 0;
  }

private:
  size_t out_bytes;
};
