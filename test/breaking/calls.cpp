#include "calls.hpp"

#include <stdexcept>

namespace {

// Made on first use, since the files of calls/ may be initialised before this one.
std::vector<call_kind> &registered_kinds() {
  static std::vector<call_kind> kinds;
  return kinds;
}

} // namespace

void known_calls::add(const char *primitive, call_kind kind) {
  kind.primitive = primitive;
  registered_kinds().push_back(kind);
}

const std::vector<call_kind> &call_kinds() { return registered_kinds(); }

const call_kind &call_kind_named(const std::string &name) {
  for (const call_kind &kind : call_kinds())
    if (kind.name == name)
      return kind;
  throw std::runtime_error("no known call is named " + name);
}

known_call call_kind::operator()(size_t n, uint64_t seed) const {
  known_call call = draw(n, seed);
  call.name = name + (" of " + std::to_string(n));
  return call;
}

void expect(bool holds, const std::string &complaint) {
  if (!holds)
    throw std::runtime_error(complaint);
}

void require_ok(wf_status status) {
  if (status != WF_OK)
    throw std::runtime_error(wf_last_error());
}
