// Fails if one of the library's primitives has no known call, or is unknown to the command.
#include "calls.hpp"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" const struct primitive *find_primitive(const char *name);

int main() {
  int status = EXIT_SUCCESS;
  const auto need = [&](bool is_there, const char *folder, const char *name) {
    std::printf("%s: %s %s\n", name, is_there ? "registered in" : "NO FILE registers it in", folder);
    status = is_there ? status : EXIT_FAILURE;
  };
  for (int id = 1; const char *name = wf_primitive_name(static_cast<wf_primitive>(id)); ++id) {
    const auto is_its_own = [&](const call_kind &kind) { return std::strcmp(kind.primitive, name) == 0; };
    need(std::any_of(call_kinds().begin(), call_kinds().end(), is_its_own), "test/breaking/calls/", name);
    need(find_primitive(name) != nullptr, "tuning/primitives/", name);
  }
  return status;
}
