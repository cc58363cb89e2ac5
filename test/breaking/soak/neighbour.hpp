// The second process, which keeps the device busy with large scans, and checks them too.
#pragma once
#include <cstdint>
#include <cstdio>
#include <optional>
#include <sys/types.h>

class neighbour {
public:
  // Starts this program again. That one dies with the calling thread.
  explicit neighbour(size_t largest);

  void wait_until_busy();
  // The calls that it made, unless it failed or had ended early.
  std::optional<uint64_t> stop();

private:
  pid_t process;
  std::FILE *reports;
};

// The other end: its exit status.
int run_as_neighbour(size_t largest);
