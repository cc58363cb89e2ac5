// A work-item's way to the start of its run. For MRG32k3a that would be most of a short run's work, so it
// takes four bits of the distance at a time, from a table of the step's powers.
#pragma once
#include <wavefold/device/engines.hpp>

namespace wf::detail {

template <class Recurrence> struct tabled_powers;
template <u32 Gap, u32 A1, u32 A2, u32 A3> struct tabled_powers<recurrence<Gap, A1, A2, A3>> {
  using polynomial = typename recurrence<Gap, A1, A2, A3>::polynomial;
  polynomial of[8][16] = {}; // [k][d] is z^(d 16^k)

  constexpr tabled_powers() {
    polynomial unit = {0, 1, 0};
    for (auto &row : of) {
      row[0] = {1, 0, 0};
      for (int digit = 1; digit < 16; ++digit)
        row[digit] = times(row[digit - 1], unit);
      unit = times(row[15], unit);
    }
  }

private:
  // The recurrence's own product is faster, but no compiler can work it out.
  static constexpr polynomial times(polynomial p, polynomial q) {
    constexpr u64 modulus = recurrence<Gap, A1, A2, A3>::modulus;
    const u64 a[] = {p.c0, p.c1, p.c2}, b[] = {q.c0, q.c1, q.c2}, cube[] = {modulus - A3, A2, A1};
    u64 c[5] = {};
    for (int i = 0; i < 9; ++i)
      c[i / 3 + i % 3] += a[i / 3] * b[i % 3] % modulus;
    for (int high = 4; high >= 3; --high)
      for (int i = 0; i < 3; ++i)
        c[high - 3 + i] += c[high] % modulus * cube[i] % modulus;
    return {static_cast<u32>(c[0] % modulus), static_cast<u32>(c[1] % modulus),
            static_cast<u32>(c[2] % modulus)};
  }
};

template <class Recurrence> WF_DEVICE auto tabled_power(u32 place, u32 digit) {
  static constexpr tabled_powers<Recurrence> powers{}; // without the braces, NVRTC leaves it all zeros
  return powers.of[place][digit];
}

template <class Engine, class State> WF_DEVICE Engine jumped(const State &start, u64 outputs) {
  if constexpr (same<Engine, mrg32k3a>) {
    using first = typename Engine::first_;
    using second = typename Engine::second_;
    Engine engine = engine_facts<Engine>::resumed(start, outputs >> 32 << 32);
    auto p = tabled_power<first>(0, outputs % 16);
    auto q = tabled_power<second>(0, outputs % 16);
    WF_NO_UNROLL
    for (u32 place = 1, rest = static_cast<u32>(outputs) / 16; rest != 0; ++place, rest /= 16) {
      p = first::multiplied(p, tabled_power<first>(place, rest % 16));
      q = second::multiplied(q, tabled_power<second>(place, rest % 16));
    }
    if (static_cast<u32>(outputs) != 0)
      engine.skip_by_(p, q);
    return engine;
  } else {
    return engine_facts<Engine>::resumed(start, outputs);
  }
}

} // namespace wf::detail
