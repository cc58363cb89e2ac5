#include "device.hpp"

void require(wf_status status) {
  if (status != WF_OK)
    throw std::runtime_error(std::string(wf_status_name(status)) + ": " + wf_last_error());
}

testing::AssertionResult contains(const std::string &text, const std::string &part) {
  if (text.find(part) == std::string::npos)
    return testing::AssertionFailure() << "\"" << part << "\" is not in: " << text;
  return testing::AssertionSuccess();
}

testing::AssertionResult refused(wf_status status, wf_status expected, const std::string &cause) {
  if (status != expected)
    return testing::AssertionFailure() << wf_status_name(status) << ", not " << wf_status_name(expected)
                                       << "; the last error: " << wf_last_error();
  return contains(wf_last_error(), cause);
}

wf_device_info device_info() {
  auto info = sized<wf_device_info>();
  require(wf_device_describe(0, &info));
  return info;
}

wf_config parsed(const std::string &text) {
  auto config = sized<wf_config>();
  require(wf_config_parse(text.c_str(), &config));
  return config;
}

std::string formatted(const wf_config &config) {
  char text[512];
  require(wf_config_format(&config, text, sizeof text));
  return text;
}

test_queue::test_queue() {
  wf_queue *made = nullptr;
  require(wf_queue_create(0, &made));
  owned.reset(made, wf_queue_destroy);
}

test_queue::test_queue(unsigned wave_size, uint64_t schedule) {
  const scoped_variable wave("WAVEFOLD_CPU_WAVE_SIZE", std::to_string(wave_size));
  const scoped_variable order("WAVEFOLD_CPU_SCHEDULE", schedule != 0 ? std::to_string(schedule) : "");
  *this = test_queue();
}

wf_call_report test_queue::last_call() const {
  auto report = sized<wf_call_report>();
  require(wf_queue_last_call(*this, &report, nullptr));
  return report;
}

wf_config test_queue::last_config() const {
  auto report = sized<wf_call_report>();
  auto config = sized<wf_config>();
  require(wf_queue_last_call(*this, &report, &config));
  return config;
}

device_memory::device_memory(wf_queue *queue, size_t bytes) : queue(queue), bytes(bytes) {
  require(wf_malloc(queue, bytes, &memory));
}

void device_test::SetUp() {
  int count = 0;
  if (wf_device_count(&count) == WF_ERROR_NO_DEVICE)
    GTEST_SKIP() << wf_last_error();
  queue = test_queue();
}

std::string row_name::identifier(const std::string &text) {
  std::string name;
  for (const char c : text)
    if (std::isalnum(static_cast<unsigned char>(c)))
      name += c;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  return name.substr(0, name.find_last_not_of('_') + 1);
}
