#include "thread_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <pthread.h>
#include <thread>

namespace wf::cpu {
namespace {

// Its threads end with the last thread that has used them. Otherwise they would keep the process alive after
// main has ended by pthread_exit.
class thread_pool {
public:
  explicit thread_pool(unsigned users) : users(users) {}

  void add_user() {
    const std::lock_guard lock(mutex);
    ++users;
  }

  void remove_user() {
    const std::lock_guard lock(mutex);
    if (--users == 0)
      offered.notify_all();
  }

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
  unsigned users, threads = 0, team = 0, places = 0, working = 0;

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

  void serve() {
    std::unique_lock lock(mutex);
    for (;;) {
      offered.wait(lock, [&] { return places > 0 || users == 0; });
      if (places == 0)
        break;
      --places;
      ++working;
      lock.unlock();
      (*job)(team);
      lock.lock();
      if (--working == 0)
        left.notify_one();
    }
    --threads;
  }
};

// Never destroyed, since its threads outlive main.
alignas(thread_pool) unsigned char storage[sizeof(thread_pool)];
thread_pool *pool;
pthread_key_t user_key; // set in each thread that has used the pool

// A forked child has none of the threads, and starts anew.
void start_anew() { pool = new (storage) thread_pool(pthread_getspecific(user_key) ? 1 : 0); }

void set_up() {
  if (pthread_key_create(&user_key, [](void *) { pool->remove_user(); }) == 0 &&
      pthread_atfork(nullptr, nullptr, start_anew) == 0)
    start_anew();
}

bool become_user() {
  // Unlike a static variable's guard, glibc's pthread_once starts again in a child that was forked meanwhile.
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_up);
  if (!pool || pthread_getspecific(user_key))
    return pool;
  if (pthread_setspecific(user_key, pool) != 0)
    return false;
  pool->add_user();
  return true;
}

} // namespace

void run_with_helpers(unsigned helpers, const std::function<void(unsigned)> &work) {
  if (helpers > 0 && become_user())
    pool->run(helpers, work);
  else
    work(1);
}

} // namespace wf::cpu
