// Times rivals side by side.
#pragma once
#include "../examples/check.h"
#include <algorithm>
#include <functional>
#include <vector>
#include <wavefold/tuning.h>

using work = std::function<void()>;

// Rivals take turns, and each gets its median.
inline std::vector<double> medians(const std::vector<work> &rivals, int rounds,
                                   const std::function<double(const work &)> &time) {
  std::vector<std::vector<double>> samples(rivals.size());
  for (int round = 0; round < rounds; ++round)
    for (size_t i = 0; i < rivals.size(); ++i)
      samples[i].push_back(time(rivals[i]));
  std::vector<double> middles;
  for (std::vector<double> &times : samples) {
    std::sort(times.begin(), times.end());
    middles.push_back(times[times.size() / 2]);
  }
  return middles;
}

// The untimed call keeps the device busy while the first timed one is launched.
inline std::vector<double> device_medians(wf_timer *timer, const std::vector<work> &rivals, int rounds = 9) {
  return medians(rivals, rounds, [&](const work &run) {
    double seconds = 0;
    run();
    check(wf_timer_start(timer));
    run(), run();
    check(wf_timer_stop(timer, &seconds));
    return seconds / 2;
  });
}
