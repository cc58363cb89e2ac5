#include "thread_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <pthread.h>
#include <thread>

namespace wf::cpu {
namespace {

class thread_pool {
public:
  void run(unsigned helpers, const std::function<void(unsigned)> &work) {
    const std::unique_lock turn(in_use, std::try_to_lock);
    if (!turn) // another queue has the threads
      return work(1);
    offer(helpers, work);
    work(team);
    std::unique_lock lock(mutex);
    places = 0;
    left.wait(lock, [&] { return working == 0; });
  }

private:
  std::mutex in_use, mutex;
  std::condition_variable offered, left;
  const std::function<void(unsigned)> *job = nullptr;
  unsigned threads = 0, team = 0, places = 0, working = 0;

  void offer(unsigned helpers, const std::function<void(unsigned)> &work) {
    const std::lock_guard lock(mutex);
    try {
      for (; threads < helpers; ++threads)
        std::thread([this] { serve(); }).detach();
    } catch (const std::exception &) { // fewer threads do the same work
    }
    job = &work;
    places = std::min(helpers, threads);
    team = places + 1;
    offered.notify_all();
  }

  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex);;) {
      offered.wait(lock, [&] { return places > 0; });
      --places;
      ++working;
      lock.unlock();
      (*job)(team);
      lock.lock();
      if (--working == 0)
        left.notify_one();
    }
  }
};

// Never destroyed, since its threads outlive main. A forked child has none of them, and starts anew.
thread_pool &the_pool() {
  alignas(thread_pool) static unsigned char storage[sizeof(thread_pool)];
  static thread_pool *const pool = [] {
    pthread_atfork(nullptr, nullptr, [] { new (storage) thread_pool; });
    return new (storage) thread_pool;
  }();
  return *pool;
}

} // namespace

void run_with_helpers(unsigned helpers, const std::function<void(unsigned)> &work) {
  if (helpers == 0)
    work(1);
  else
    the_pool().run(helpers, work);
}

} // namespace wf::cpu
