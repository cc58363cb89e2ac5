// Fails every allocation and every call of the system or the runtime, one at a time. See docs/testing.md.
//   wavefold_failures [PART OF A SCENARIO'S NAME]
#include "trial.hpp"
#include <cstdio>

namespace {

// Returns the number of faults.
unsigned fail_each_operation(const scenario &chosen) {
  // The first run fills the cache, which leaves the later ones alike.
  run_trial(chosen, 0);
  const trial_result undisturbed = run_trial(chosen, 0);
  if (!undisturbed.complaint.empty()) {
    std::printf("%s, with no failure: %s\n", chosen.name.c_str(), undisturbed.complaint.c_str());
    return 1;
  }
  unsigned faults = 0;
  for (unsigned doomed = 1;; ++doomed) {
    trial_result result = run_trial(chosen, doomed);
    if (result.complaint.empty() && result.held_blocks > undisturbed.held_blocks)
      result.complaint = std::to_string(result.held_blocks - undisturbed.held_blocks) + " blocks leak";
    if (!result.complaint.empty()) {
      ++faults;
      std::printf("%s, failing operation %u (%s): %s\n", chosen.name.c_str(), doomed,
                  result.failed_operation.c_str(), result.complaint.c_str());
    }
    if (result.failed_operation.empty()) {
      std::printf("%s: %u operations failed in turn, %u faults\n", chosen.name.c_str(), doomed - 1, faults);
      return doomed > 1 ? faults : 1;
    }
  }
}

} // namespace

int main(int argc, char **argv) try {
  std::setvbuf(stdout, nullptr, _IONBF, 0); // or each child would inherit what is waiting
  unsigned scenarios = 0;
  unsigned faults = 0;
  for (const scenario &each : all_scenarios()) {
    if (argc < 2 || each.name.find(argv[1]) != std::string::npos) {
      ++scenarios;
      faults += fail_each_operation(each);
    }
  }
  expect(scenarios > 0, "no scenario has such a name");
  return faults == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
