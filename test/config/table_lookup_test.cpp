// Which table answers a call.
#include "support/call.hpp"
#include "support/tables.hpp"
#include <numeric>

namespace {

// Tests tell entries apart by their size limit.
std::string marked(int mark, const std::string &more = "") {
  return R"("block_size": 64, "items_per_thread": 2, "size_limit": )" + std::to_string(mark) + more;
}

class Lookup : public device_test {
protected:
  temporary_folder folder;
  scoped_variable data_home{"XDG_DATA_HOME", folder / "data"};

  std::string table(const std::string &name, int mark, const std::string &arch = device_info().arch) const {
    return folder.write(name, table_text(arch, {marked(mark)}));
  }
  void reopen_with(const std::optional<std::string> &places) {
    const scoped_variable tables("WAVEFOLD_TABLES", places);
    queue = test_queue();
  }
  uint64_t mark(size_t n = 1) const {
    auto config = sized<wf_config>();
    require(wf_config_lookup(queue, WF_PRIMITIVE_SCAN, WF_I32, n, &config));
    return config.size_limit;
  }
  std::string origin(wf_type type = WF_I32, size_t n = 1) const {
    const wf_table *answering = nullptr;
    require(wf_config_origin(queue, WF_PRIMITIVE_SCAN, type, n, &answering));
    return info_of(answering).name;
  }
  std::string problem(size_t index) const {
    const char *text = wf_queue_table_problem(queue, index);
    return text ? text : "";
  }
};

TEST_F(Lookup, TakesTheSmallestUpToThatHoldsN) {
  const std::string text =
      table_text("generic", {marked(2, ", \"up_to\": 1000"), marked(1, ", \"up_to\": 10")});
  require(wf_table_load(queue, folder.write("t.json", text).c_str()));
  for (const auto &[n, answer] : {std::pair{0, 1U}, {10, 1}, {11, 2}, {1000, 2}})
    EXPECT_EQ(mark(n), answer) << "n = " << n;
  EXPECT_TRUE(contains(origin(WF_I32, 1001), "built-in"));
  EXPECT_TRUE(contains(origin(WF_U32), "built-in"));
}

TEST_F(Lookup, GoesFromOptionsToLoadedToListedToBuiltIn) {
  reopen_with(table("b.json", 1000) + "::" + table("a.json", 2000));
  EXPECT_EQ(mark(), 1000U);
  require(wf_table_load(queue, table("c.json", 3000).c_str()));
  require(wf_table_load(queue, table("d.json", 4000).c_str()));
  const char *order[] = {"d.json", "c.json", "b.json", "a.json", "built-in"};
  for (size_t i = 0; i < std::size(order); ++i)
    EXPECT_TRUE(contains(info_of(wf_queue_table(queue, i)).name, order[i]));

  ASSERT_TRUE(matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 5000}));
  EXPECT_EQ(queue.last_call().table, wf_queue_table(queue, 0));
  EXPECT_EQ(queue.last_call().launches, 2U);
  ASSERT_TRUE(matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 5000, "size_limit=9000"}));
  EXPECT_EQ(queue.last_call().launches, 1U);
}

TEST_F(Lookup, InAFolderPrefersThisArchitectureAndPassesOverOthers) {
  table("set/a.json", 1, "generic");
  table("set/b.json", 2, "gfx000");
  table("set/c.JSON", 3);
  table("set/d.json", 4);
  folder.write("set/notes.txt", "no table");
  folder.write("set/._c.json", "no table");
  reopen_with(folder / "set");
  EXPECT_EQ(mark(), 3U);
  EXPECT_EQ(problem(0), "");
}

TEST_F(Lookup, UsesTheUsersFolderUnlessTheVariableIsSet) {
  const std::string path = table("data/wavefold/tables/t.json", 1);
  char place[4096];
  require(wf_table_folder(place, sizeof place));
  EXPECT_EQ(place, folder / "data/wavefold/tables");
  reopen_with({});
  EXPECT_EQ(origin(), path);
  reopen_with("");
  EXPECT_TRUE(contains(origin(), "built-in"));

  const scoped_variable no_data_home("XDG_DATA_HOME", {});
  const scoped_variable home("HOME", folder.path);
  reopen_with({});
  EXPECT_EQ(problem(0), "") << "a user need not have the folder";
  const std::string at_home = table(".local/share/wavefold/tables/t.json", 2);
  reopen_with({});
  EXPECT_EQ(origin(), at_home);
}

TEST_F(Lookup, ReportsBrokenTablesAndGoesOn) {
  folder.write("data/wavefold/tables/a.json", "{\"format\": 1,");
  table("data/wavefold/tables/b.json", 5000);
  reopen_with({});
  EXPECT_TRUE(contains(problem(0), "a.json: line 1"));
  EXPECT_EQ(problem(1), "");
  EXPECT_EQ(mark(), 5000U);

  reopen_with(folder / "missing.json:" + table("other.json", 1, "gfx000"));
  EXPECT_TRUE(contains(problem(0), "missing.json: cannot open"));
  EXPECT_TRUE(contains(problem(1), "its arch is gfx000"));
  EXPECT_TRUE(matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 5000}));
}

TEST_F(Lookup, KeepsItsTablesWhenOneIsRefused) {
  require(wf_table_load(queue, table("good.json", 1).c_str()));
  const std::string half =
      folder.write("half.json", table_text("generic", {marked(2, ", \"up_to\": 9"), "\"block_size\": 3"}));
  EXPECT_TRUE(refused(wf_table_load(queue, half.c_str()), WF_ERROR_CONFIG, "half.json: entry 2"));
  EXPECT_TRUE(
      refused(wf_table_load(queue, table("other.json", 3, "gfx000").c_str()), WF_ERROR_CONFIG,
              std::string("its arch is gfx000, and this device's architecture is ") + device_info().arch));
  EXPECT_EQ(mark(), 1U);
}

TEST_F(Lookup, LetsOneBlockSortWhatItCanHold) {
  const std::string text =
      R"({"format": 1, "arch": "generic", "measured": false, "basis": "small", "entries": [
      {"primitive": "sort", "type": "u32", "block_size": 64, "items_per_thread": 2}]})";
  require(wf_table_load(queue, folder.write("t.json", text).c_str()));
  for (const size_t n : {128, 129, 6144, 6145}) {
    std::vector<uint32_t> keys(n);
    std::iota(keys.rbegin(), keys.rend(), 0);
    const device_memory memory(queue, keys);
    require(wf_sort(queue, WF_U32, WF_ASCENDING, memory.data(), memory.data(), n, nullptr));
    EXPECT_EQ(queue.last_call().launches == 1, n <= 6144) << n;
    EXPECT_TRUE(memory.read<uint32_t>() == std::vector(keys.rbegin(), keys.rend())) << n;
  }
}

TEST_F(Lookup, ShowsInTheLog) {
  const scoped_variable log("WAVEFOLD_LOG", "1");
  testing::internal::CaptureStderr();
  reopen_with(folder.write("broken.json", "[") + ":" + table("t.json", 9000));
  EXPECT_TRUE(matches_reference(queue, {inclusive_scan, WF_I32, WF_SUM, 5}));
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_TRUE(contains(printed, "passed over a table: " + folder / "broken.json"));
  EXPECT_TRUE(contains(printed, "from " + folder / "t.json (not measured)"));
}

TEST(BuiltInTables, EndWithTheGenericOne) {
  EXPECT_STREQ(info_of(wf_built_in_table("gfx000", 0)).name, "built-in generic");
  EXPECT_EQ(wf_built_in_table("gfx000", 1), nullptr);
  EXPECT_STREQ(info_of(wf_built_in_table("cpu", 0)).name, "built-in cpu");
  EXPECT_STREQ(info_of(wf_built_in_table("cpu", 1)).name, "built-in generic");
}

TEST(Tables, HoldOnlyKnownArchitecturesToTheirSharedMemory) {
  wf_config config{};
  config.struct_size = sizeof config;
  require(wf_config_parse("block_size=1024,items_per_thread=32,load_method=transpose", &config)); // 256 KiB
  const wf_table_key key{sizeof key, WF_PRIMITIVE_SCAN, WF_U64, 0};
  const std::pair<const char *, bool> rows[] = {
      {"generic", false}, {"gfx950", false}, {"gfx1201", false}, {"gfx1250", true}, {"gfx1400", true}};
  for (const auto &[arch, fits] : rows) {
    wf_table *table = nullptr;
    require(wf_table_create(arch, 0, "", &table));
    EXPECT_EQ(wf_table_add(table, &key, &config), fits ? WF_OK : WF_ERROR_CONFIG) << arch;
    wf_table_destroy(table);
  }
}

TEST(BuiltInTables, ServeTheirAmdFamilies) {
  const std::pair<const char *, const char *> rows[] = {
      {"gfx900", "gfx906"},         {"gfx90a", "gfx90a"},         {"gfx940", "gfx942"},
      {"gfx950", "gfx950"},         {"gfx1032", "gfx1030"},       {"gfx1100", "gfx1100"},
      {"gfx1151", "gfx1100"},       {"gfx1200", "gfx1201"},       {"gfx1250", "gfx1201"},
      {"gfx9-4-generic", "gfx942"}, {"gfx11-generic", "gfx1100"}, {"gfx90a:sramecc+:xnack-", "gfx90a"}};
  for (const auto &[arch, serving] : rows) {
    EXPECT_STREQ(info_of(wf_built_in_table(arch, 0)).arch, serving) << arch;
    EXPECT_STREQ(info_of(wf_built_in_table(arch, 1)).arch, "generic") << arch;
  }
}

} // namespace
