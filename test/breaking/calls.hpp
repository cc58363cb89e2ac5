// A sample of every primitive, as calls whose answers are known. Each can be made any number of times.
// Each primitive has a file of them in calls/.
#pragma once
#include <cstdint>
#include <functional>
#include <string>
#include <vector>
#include <wavefold/tuning.h>

using bytes = std::vector<unsigned char>;

constexpr wf_engine_kind engine_kind = WF_MCG59;
constexpr size_t engine_count = 3;
constexpr uint64_t engine_offset = 29688657352463187; // more than any test draws

struct call_place {
  wf_queue *queue;
  wf_engines *engines; // `engine_count` of `engine_kind`, in any state
  const void *in;      // device memory, aligned to 8 bytes
  void *out;
};

struct known_call {
  std::string name;
  bytes in, out_before, out_after;
  std::function<wf_status(const call_place &)> make;
  unsigned primitives = 1;     // that `make` calls
  bool can_be_captured = true; // in a graph
};

struct call_kind {
  const char *name;
  known_call (*draw)(size_t n, uint64_t seed);
  const char *primitive = nullptr; // set when it is registered

  known_call operator()(size_t n, uint64_t seed) const;
};

// A static one adds its kinds to call_kinds(). `primitive` is the name that wf_primitive_name gives.
struct known_calls {
  template <size_t Count> known_calls(const char *primitive, const call_kind (&kinds)[Count]) noexcept {
    for (const call_kind &kind : kinds)
      add(primitive, kind);
  }

private:
  static void add(const char *primitive, call_kind kind);
};

const std::vector<call_kind> &call_kinds();
const call_kind &call_kind_named(const std::string &name);

// Throws the complaint.
void expect(bool holds, const std::string &complaint);
// Throws the library's message.
void require_ok(wf_status status);

// A zeroed struct of the interface, with its struct_size set.
template <class Struct> Struct blank() {
  Struct made{};
  made.struct_size = sizeof made;
  return made;
}

inline wf_range range_of(size_t n) {
  auto range = blank<wf_range>();
  range.dimensions = 1;
  range.global[0] = n;
  return range;
}
