// Makes and checks each primitive's known calls, at each of the sizes that its arguments give.
#include "../breaking/bench.hpp"
#include <cstdio>

int main(int argc, char **argv) try {
  for (int i = 1; i < argc; ++i) {
    for (const call_kind &kind : call_kinds()) {
      const known_call call = kind(std::stoull(argv[i]), 1);
      const bench place(call.in, call.out_after.size());
      place.fill(call.out_before.data());
      require_ok(call.make(place));
      expect(place.holds(call.out_after.data()), call.name + " is wrong");
    }
    std::printf("%s items: ok\n", argv[i]);
  }
  return EXIT_SUCCESS;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
