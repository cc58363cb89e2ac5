// Queues, device memory, and the fixture of every test that needs a device.
#pragma once
#include "host.hpp"
#include "items.hpp"
#include <memory>
#include <wavefold/tuning.h>

// Throws the library's message, which fails the test.
void require(wf_status status);
testing::AssertionResult contains(const std::string &text, const std::string &part);
// The status is `expected`, and wf_last_error names `cause`.
testing::AssertionResult refused(wf_status status, wf_status expected, const std::string &cause);

// A zeroed struct of the interface, with its struct_size set.
template <class Struct> Struct sized() {
  Struct made{};
  made.struct_size = sizeof made;
  return made;
}

wf_device_info device_info();
inline bool on_cpu() { return std::string(device_info().arch) == "cpu"; } // by our runtime, or by HIP-CPU
inline bool takes_cpu_settings() { return std::string(device_info().platform) == "cpu"; }
wf_config parsed(const std::string &text);
std::string formatted(const wf_config &config);

class test_queue {
public:
  test_queue();
  // For the cpu platform; the others ignore both. Schedule 0 is the friendly one, and an odd one starts
  // blocks in reverse.
  test_queue(unsigned wave_size, uint64_t schedule);
  explicit test_queue(wf_queue *adopted) : owned(adopted, wf_queue_destroy) {}
  operator wf_queue *() const { return owned.get(); }
  wf_call_report last_call() const;
  wf_config last_config() const;

private:
  std::shared_ptr<wf_queue> owned;
};

class device_memory {
public:
  device_memory(wf_queue *queue, size_t bytes);
  template <class T>
  device_memory(wf_queue *queue, const std::vector<T> &values)
      : device_memory(queue, values.size() * sizeof(T)) {
    write(values);
  }
  device_memory(const device_memory &) = delete;
  ~device_memory() { EXPECT_EQ(wf_free(queue, memory), WF_OK) << wf_last_error(); }

  template <class T = unsigned char> T *data() const { return static_cast<T *>(memory); }
  template <class T> void write(const std::vector<T> &values, size_t first = 0) const {
    require(wf_copy(queue, data<T>() + first, values.data(), values.size() * sizeof(T)));
  }
  template <class T = unsigned char> std::vector<T> read() const {
    std::vector<T> values(bytes / sizeof(T));
    require(wf_copy(queue, values.data(), memory, bytes));
    return values;
  }

private:
  wf_queue *queue;
  void *memory = nullptr;
  size_t bytes;
};

// Skips the test where there is no device.
class device_test : public testing::Test {
protected:
  test_queue queue{nullptr};
  void SetUp() override;
};

template <class Row> class device_rows : public device_test, public testing::WithParamInterface<Row> {};

// Names each test after what its row prints.
struct row_name {
  static std::string identifier(const std::string &text);
  template <class Row> std::string operator()(const testing::TestParamInfo<Row> &row) const {
    return identifier(testing::PrintToString(row.param));
  }
};

// The base of a row that is known by a name.
struct named {
  const char *name;
  friend std::ostream &operator<<(std::ostream &out, const named &row) { return out << row.name; }
};
