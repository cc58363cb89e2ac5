// What a thread keeps from launch to launch, since mapping it costs more than a small kernel.
#pragma once
#include "fiber.hpp"
#include <atomic>
#include <climits>
#include <deque>
#include <memory>
#include <pthread.h>
#include <vector>

// Weak, since a program may have AddressSanitizer though the library was built without it.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(const volatile void *, size_t);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void *, size_t);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)

namespace wf::cpu {

class workspace {
public:
  std::deque<fiber> fibers;

  // Not thread_local: glibc ends the process if it has no memory to note such a variable's destructor.
  static workspace &of_this_thread() {
    const pthread_key_t key = the_key();
    if (void *own = pthread_getspecific(key))
      return *static_cast<workspace *>(own);
    auto own = std::make_unique<workspace>();
    if (pthread_setspecific(key, own.get()) != 0)
      throw std::bad_alloc();
    return *own.release();
  }

  void *shared_memory(size_t bytes) {
    const bool is_sanitized = __asan_poison_memory_region != nullptr;
    if (is_sanitized)
      __asan_unpoison_memory_region(rows.data(), rows.capacity() * sizeof(row));
    rows.resize((bytes + sizeof(row) - 1) / sizeof(row));
    if (is_sanitized) // an overrun would land in the last row's rest, or in what a larger launch left
      __asan_poison_memory_region(reinterpret_cast<char *>(rows.data()) + bytes,
                                  rows.capacity() * sizeof(row) - bytes);
    return rows.data();
  }

private:
  struct alignas(256) row {
    unsigned char bytes[256];
  };
  std::vector<row> rows;

  // With no lock or static variable's guard, which a forked child could find taken.
  static pthread_key_t the_key() {
    static constexpr pthread_key_t none = PTHREAD_KEYS_MAX;
    static std::atomic<pthread_key_t> key = none;
    if (pthread_key_t known = key, made = none; known == none) {
      if (pthread_key_create(&made, [](void *own) { delete static_cast<workspace *>(own); }) != 0)
        throw std::bad_alloc();
      if (!key.compare_exchange_strong(known, made))
        pthread_key_delete(made);
    }
    return key;
  }
};

} // namespace wf::cpu
