// Tables as text and as data.
#pragma once
#include "device.hpp"

using owned_table = std::unique_ptr<wf_table, decltype(&wf_table_destroy)>;

inline owned_table new_table(const char *arch, const char *basis = "a test") {
  wf_table *table = nullptr;
  require(wf_table_create(arch, 0, basis, &table));
  return {table, wf_table_destroy};
}

inline owned_table read_table(const std::string &path) {
  wf_table *table = nullptr;
  require(wf_table_read(path.c_str(), &table));
  return {table, wf_table_destroy};
}

inline wf_status add_entry(wf_table *table, wf_primitive primitive, wf_type type, uint64_t up_to,
                           const std::string &text) {
  const wf_table_key key = {sizeof key, primitive, type, up_to};
  const wf_config config = parsed(text);
  return wf_table_add(table, &key, &config);
}

inline wf_table_info info_of(const wf_table *table) {
  auto info = sized<wf_table_info>();
  require(wf_table_describe(table, &info));
  return info;
}

// A file's text, with one entry for scans of i32 for each of `entries`, which gives its other members.
inline std::string table_text(const std::string &arch, const std::vector<std::string> &entries) {
  std::string text =
      R"({"format": 1, "arch": ")" + arch + R"(", "measured": false, "basis": "a test", "entries": [)";
  for (const std::string &members : entries)
    text.append(text.back() == '[' ? "" : ",")
        .append(R"({"primitive": "scan", "type": "i32", )")
        .append(members) += '}';
  return text + "]}";
}
