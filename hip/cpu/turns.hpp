// Under a hostile schedule a launch's threads run one at a time, and the seed says which. So a seed gives the
// same order on any machine, however busy, and a launch that can never end is told from a slow one.
#pragma once
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

namespace wf::cpu {

class turns {
public:
  explicit turns(uint32_t seed) : random(seed) {}

  // A thread runs only while it has a seat and the turn.
  class seat {
  public:
    // Waits for the rest of the team, and then for its turn.
    seat(turns &table, unsigned team) : table(table) {
      std::unique_lock lock(table.mutex);
      if (table.any)
        next = std::exchange(table.any->next, this);
      table.any = this;
      if (++table.seated == team)
        table.give_turn(this, team);
      wait(lock);
    }
    seat(const seat &) = delete;

    ~seat() {
      const std::lock_guard lock(table.mutex);
      seat *before = this;
      while (before->next != this)
        before = before->next;
      before->next = next;
      table.any = next == this ? nullptr : next;
      table.idle_passes = 0;
      if (--table.seated > 0)
        table.give_turn(next, table.seated);
    }

    // Lets another thread run. Returns how often each thread, on average, has passed since any advanced.
    uint64_t pass(bool has_advanced) {
      std::unique_lock lock(table.mutex);
      if (table.is_free_for_all) {
        lock.unlock();
        std::this_thread::yield();
        return 0;
      }
      table.idle_passes = has_advanced ? 0 : table.idle_passes + 1;
      if (table.seated > 1) {
        table.give_turn(next, table.seated - 1);
        wait(lock);
      }
      return table.idle_passes / table.seated;
    }

  private:
    friend turns;
    turns &table;
    seat *next = this; // in a ring
    std::condition_variable called;

    // A kernel that spins on a volatile word never passes, and may be waiting for this very thread.
    void wait(std::unique_lock<std::mutex> &lock) {
      constexpr std::chrono::seconds longest_turn{2};
      const auto may_run = [&] { return table.holder == this || table.is_free_for_all; };
      for (uint64_t seen = table.given; !called.wait_for(lock, longest_turn, may_run); seen = table.given)
        table.is_free_for_all = table.holder && table.given == seen;
    }
  };

private:
  std::mutex mutex;
  std::minstd_rand random;
  seat *any = nullptr, *holder = nullptr;
  unsigned seated = 0;
  uint64_t given = 0, idle_passes = 0;
  bool is_free_for_all = false;

  // To one of the `among` seats from `first` on.
  void give_turn(seat *first, unsigned among) {
    holder = first;
    for (unsigned steps = random() % among; steps > 0; --steps)
      holder = holder->next;
    ++given;
    holder->called.notify_one();
  }
};

} // namespace wf::cpu
