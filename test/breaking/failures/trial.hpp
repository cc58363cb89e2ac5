// A trial runs a scenario in a process of its own, with one operation failing.
#pragma once
#include "../calls.hpp"
#include <filesystem>

struct scenario {
  std::string name;
  // The folder is its own to make.
  std::function<void(const std::filesystem::path &folder)> run;
};

std::vector<scenario> all_scenarios();

// Makes a call of the library under watch. It may fail only if an operation fails in it, and then with a
// fitting status and a message. After `undo`, a second try must succeed. Returns whether an operation failed.
bool attempt(
    const std::function<wf_status()> &call, const std::function<void()> &undo = [] {});
// The same for a call with no status.
void attempt_release(const std::function<void()> &call);

struct trial_result {
  std::string failed_operation; // empty if the scenario has fewer operations
  std::string complaint;        // empty if all went well
  size_t held_blocks;           // at the end, which covers what lasts as long as a process
};

// With `doomed` 0 nothing fails, and the scenario runs twice, to show a leak that needs no failure.
trial_result run_trial(const scenario &chosen, unsigned doomed);
