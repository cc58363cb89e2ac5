// Scratch is the program's memory: it can come from the program, and it goes back.
#include "support/call.hpp"
#include <algorithm>
#include <numeric>
#include <set>

namespace {

constexpr size_t fixed_part = 3 * (128 << 10);

// Hands out dirty memory at an odd address.
struct counting_allocator : wf_allocator {
  test_queue own;
  std::vector<std::unique_ptr<device_memory>> kept; // while the queue may be using it
  std::set<void *> lent;
  size_t calls = 0;
  bool is_empty = false;
  wf_queue *user;

  explicit counting_allocator(wf_queue *user) : wf_allocator(sized<wf_allocator>()), user(user) {
    context = this;
    allocate = [](void *context, size_t bytes, void *stream) -> void * {
      auto &self = *static_cast<counting_allocator *>(context);
      EXPECT_EQ(stream, wf_queue_stream(self.user));
      ++self.calls;
      if (self.is_empty)
        return nullptr;
      self.kept.push_back(std::make_unique<device_memory>(self.own, std::vector<uint8_t>(bytes + 1, 1)));
      return *self.lent.insert(self.kept.back()->data() + 1).first;
    };
    release = [](void *context, void *memory, void * /*stream*/) {
      EXPECT_EQ(static_cast<counting_allocator *>(context)->lent.erase(memory), 1U);
    };
    require(wf_queue_set_allocator(user, this));
  }
  counting_allocator(const counting_allocator &) = delete;
  ~counting_allocator() { EXPECT_EQ(wf_queue_wait(user), WF_OK); }
};

struct Scratch : device_test {
  // Its many tiles need more than the fixed part.
  const call large{exclusive_scan, WF_I32, WF_SUM, 20000, shape(1, 2)};
  const call small{exclusive_scan, WF_I32, WF_SUM, 20000};

  wf_status sort_and_check() {
    std::vector<uint32_t> keys(100000);
    std::iota(keys.rbegin(), keys.rend(), 0);
    const device_memory memory(queue, keys), values(queue, keys);
    const wf_status status = wf_sort_pairs(queue, WF_U32, WF_U32, WF_ASCENDING, memory.data(), memory.data(),
                                           values.data(), values.data(), keys.size(), nullptr);
    const std::string message = wf_last_error();
    if (status == WF_OK)
      std::reverse(keys.begin(), keys.end());
    EXPECT_TRUE(values.read<uint32_t>() == keys) << message;
    return status;
  }
};

TEST_F(Scratch, ComesFromTheAllocatorAndGoesBackAtOnce) {
  require(sort_and_check());
  counting_allocator allocator(queue);
  EXPECT_TRUE(matches_reference(queue, small));
  EXPECT_EQ(allocator.calls, 0U);
  EXPECT_TRUE(matches_reference(queue, large));
  EXPECT_TRUE(matches_reference(queue, large));
  require(sort_and_check());
  EXPECT_EQ(allocator.calls, 3U);
  EXPECT_TRUE(allocator.lent.empty());
  EXPECT_LE(queue.last_call().scratch_bytes, fixed_part);

  require(wf_queue_set_allocator(queue, nullptr));
  require(sort_and_check());
  EXPECT_EQ(allocator.calls, 3U);
}

TEST_F(Scratch, ThatTheAllocatorLacksRefusesTheCall) {
  counting_allocator allocator(queue);
  allocator.is_empty = true;
  EXPECT_TRUE(refused(sort_and_check(), WF_ERROR_MEMORY, "allocator"));
  allocator.is_empty = false;
  require(sort_and_check());
  allocator.release = nullptr;
  EXPECT_TRUE(refused(wf_queue_set_allocator(queue, &allocator), WF_ERROR_ARGUMENT, "`release` is NULL"));
}

TEST_F(Scratch, GoesBackWhenTrimmed) {
  require(sort_and_check());
  EXPECT_GT(queue.last_call().scratch_bytes, fixed_part);
  require(wf_queue_trim(queue));
  EXPECT_TRUE(matches_reference(queue, small));
  EXPECT_LE(queue.last_call().scratch_bytes, fixed_part);
  EXPECT_TRUE(matches_reference(queue, large));
}

} // namespace
