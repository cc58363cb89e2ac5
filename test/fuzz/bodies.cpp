#include "bodies.hpp"

#include "../support/host.hpp"
#include <cstring>
#include <memory>
#include <stdexcept>
#include <wavefold/tuning.h>

namespace {

void insist(bool holds, const char *rule) {
  if (!holds)
    throw std::logic_error(std::string(rule) + "; the last error: " + wf_last_error());
}

wf_config empty_config() {
  wf_config config{};
  config.struct_size = sizeof config;
  return config;
}

// Empty if the table is refused.
std::string rewritten(const std::string &text) {
  static const temporary_folder folder;
  const std::string path = folder.write("table.json", text);
  wf_table *table = nullptr;
  if (const wf_status status = wf_table_read(path.c_str(), &table); status != WF_OK) {
    insist(status == WF_ERROR_CONFIG && std::strstr(wf_last_error(), "table.json: ") && !table,
           "a refusal names the file, and gives no table");
    return "";
  }
  const std::unique_ptr<wf_table, decltype(&wf_table_destroy)> owned(table, wf_table_destroy);
  insist(wf_table_write(table, path.c_str()) == WF_OK, "a table that was read can be written");
  return read_file(path);
}

} // namespace

bool fuzz_config(const std::string &text) {
  wf_config config = empty_config();
  wf_config again = empty_config();
  const wf_status status = wf_config_parse(text.c_str(), &config);
  insist(status == WF_OK || status == WF_ERROR_CONFIG, "bad text is a bad config");
  char formatted[512];
  if (status == WF_OK)
    insist(wf_config_format(&config, formatted, sizeof formatted) == WF_OK &&
               wf_config_parse(formatted, &again) == WF_OK,
           "a config that was parsed can be formatted, and parsed again");
  insist(std::memcmp(&config, &again, sizeof config) == 0,
         "a config survives its text, and a refusal fills nothing");
  return status == WF_OK;
}

bool fuzz_table(const std::string &text) {
  const std::string once = rewritten(text);
  insist(once.empty() || rewritten(once) == once, "a table that was written reads back the same");
  return !once.empty();
}
