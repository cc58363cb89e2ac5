// Reading and writing tables. None of this needs a device.
#include "support/call.hpp"
#include "support/tables.hpp"
#include <sys/stat.h>
#include <unistd.h>

namespace {

std::string sample() { return read_file(data_file("format_1.json")); }

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  if (text.find(from) == std::string::npos)
    throw std::logic_error(from + " is not in the sample");
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

class TableFile : public testing::Test {
protected:
  temporary_folder folder;

  std::string written(const owned_table &table) const {
    require(wf_table_write(table.get(), (folder / "new/folder/out.json").c_str()));
    return read_file(folder / "new/folder/out.json");
  }

  testing::AssertionResult is_refused(const std::string &path, wf_status status,
                                      const std::string &cause) const {
    wf_table *table = nullptr;
    const auto result = refused(wf_table_read(path.c_str(), &table), status, cause);
    EXPECT_EQ(table, nullptr);
    return result ? contains(wf_last_error(), path + ": ") : result;
  }
};

TEST_F(TableFile, OfFormat1IsReadAndWrittenBackTheSame) {
  const owned_table table = read_table(data_file("format_1.json"));
  const wf_table_info info = info_of(table.get());
  EXPECT_STREQ(info.arch, "generic");
  EXPECT_EQ(info.measured, 1U);
  auto key = sized<wf_table_key>();
  auto config = sized<wf_config>();
  require(wf_table_entry(table.get(), 0, &key, &config));
  EXPECT_TRUE(key.primitive == WF_PRIMITIVE_SCAN && key.type == WF_F32 && key.up_to == 65536);
  EXPECT_EQ(formatted(config),
            shape(64, 8, "load_method=vectorize,store_method=striped,pipeline_depth=1,prefetch=off"));
  EXPECT_TRUE(refused(wf_table_entry(table.get(), 4, &key, &config), WF_ERROR_ARGUMENT, "has 4 entries"));
  EXPECT_EQ(written(table), sample());
}

struct edit : named {
  std::string from, to;
  const char *cause = nullptr;
};

class Variation : public TableFile, public testing::WithParamInterface<edit> {};

TEST_P(Variation, IsTheSameTable) {
  EXPECT_EQ(written(read_table(folder.write("t.json", replaced(sample(), GetParam().from, GetParam().to)))),
            sample());
}

const edit variations[] = {
    {{"byte order mark"}, "{\"format", "\xef\xbb\xbf{\"format"},
    {{"crlf"}, "\n", "\r\n"},
    {{"one line"}, "\n", ""},
    {{"tabs"}, "\": ", "\"\t:\t"},
    {{"capital keys"}, "block_size", "Block_Size"},
    {{"capital top key"}, "entries", "ENTRIES"},
    {{"capital values"}, "f32", "F32"},
    {{"capital arch"}, "generic", " Generic "},
    {{"hyphens"}, "adjacent_difference", "adjacent-difference"},
    {{"quoted numbers"}, ": 64", ": \"64\""},
    {{"whole reals"}, "65536", "6.5536e4"},
    {{"a power of two"}, "1048576", "\"2^20\""},
    {{"quoted truth"}, "true", "\"True\""},
    {{"escapes"}, "µ", "\\u00b5"},
    {{"null for any size"}, "\"i64\"", "\"i64\", \"up_to\": null"},
    {{"a default left out"}, ", \"store_method\": \"transpose\"", ""},
};
INSTANTIATE_TEST_SUITE_P(TableFile, Variation, testing::ValuesIn(variations), row_name());

class Damage : public TableFile, public testing::WithParamInterface<edit> {};

TEST_P(Damage, IsRefusedWithFilePlaceAndCause) {
  const std::string path = folder.write("t.json", replaced(sample(), GetParam().from, GetParam().to));
  EXPECT_TRUE(is_refused(path, WF_ERROR_CONFIG, GetParam().cause));
}

const edit damages[] = {
    {{"later format"}, "\"format\": 1", "\"format\": 3, \"novelty\": 1", "needs a later Wavefold"},
    {{"no format"}, "\"format\": 1, ", "", "format is missing"},
    {{"unknown key"}, "\"measured\"", "\"timed\"", "\"timed\" is unknown"},
    {{"doubled key"}, "\"i64\"", "\"i64\", \"type\": \"i64\"", "line 6"},
    {{"doubled key in other case"}, "\"i64\"", "\"i64\", \"Type\": \"i8\"", "entry 3: type is given twice"},
    {{"doubled entry"}, "\"up_to\": 65536, ", "", "entry 2: scan of f32 is given twice"},
    {{"doubled entry past any size"}, "65536", "\"2^63\"", "entry 2: scan of f32 is given twice"},
    {{"no arch"}, "\"arch\": \"generic\", ", "", "arch is missing"},
    {{"a path for an arch"}, "generic", "../x", "arch is \"../x\""},
    {{"long arch"}, "generic", std::string(100, 'a'), "a name such as gfx942"},
    {{"measured"}, "true", "\"maybe\"", "measured is \"maybe\""},
    {{"long basis"}, "a table", std::string(4096, 'x'), "the limit is 4096"},
    {{"an entry that is no object"}, "[\n", "[7,\n", "entry 1: it is \"7\""},
    {{"unknown primitive"}, "reduce", "fold", "entry 3: primitive is \"fold\""},
    {{"unknown type"}, "bf16", "f128", "entry 4: type is \"f128\""},
    {{"unknown field"}, "use_vendor", "vendor", "entry 3: \"vendor\" is unknown"},
    {{"unknown method"}, "striped", "stripes", "entry 1: store_method is \"stripes\""},
    {{"up to 0"}, "65536", "0", "entry 1: up_to is \"0\""},
    {{"negative"}, "65536", "-1", "entry 1: up_to is \"-1\""},
    {{"fraction"}, "128", "12.5", "entry 3: block_size is \"12.5\""},
    {{"a list for a number"}, "128", "[128]", "entry 3: block_size is"},
    {{"no block size"}, "\"block_size\": 128, ", "", "entry 3: block_size is"},
    {{"large block"}, "128", "2048", "entry 3: block_size is 2048"},
    {{"odd block"}, "128", "100", "reduce needs a power of two"},
    {{"large tile"}, "64, \"items_per_thread\": 19", "1024, \"items_per_thread\": 99", "shared memory"},
    {{"vendor for floats"}, "i64", "f64", "use_vendor would change the bits"},
    {{"trailing comma"}, "\n]", ",\n]", "line 8"},
    {{"trailing text"}, "]}", "]} {}", "end of file expected"},
    {{"latin 1"}, "µ", "\xb5", "line 2"},
    {{"utf 16"}, "{", std::string("{\0", 2), "save it as UTF-8"},
    {{"deep nesting"}, "true", std::string(100000, '['), "depth"},
    {{"over 8 MiB"}, "]}", "]}" + std::string(8 << 20, ' '), "the limit is 8388608"},
};
INSTANTIATE_TEST_SUITE_P(TableFile, Damage, testing::ValuesIn(damages), row_name());

std::string sample_with_calls() { return read_file(data_file("format_2.json")); }

TEST_F(TableFile, OfFormat2IsReadAndWrittenBackTheSame) {
  const owned_table table = read_table(data_file("format_2.json"));
  EXPECT_EQ(info_of(table.get()).entry_count, 1U);
  EXPECT_EQ(info_of(table.get()).call_count, 3U);
  auto call = sized<wf_table_call>();
  auto config = sized<wf_config>();
  EXPECT_TRUE(refused(wf_table_call_at(table.get(), 3, &call, &config), WF_ERROR_ARGUMENT, "has 3 calls"));
  require(wf_table_call_at(table.get(), 2, &call, &config));
  EXPECT_TRUE(call.code == 0xf123456789abcdef && call.up_to == 65536 && call.primitive == WF_PRIMITIVE_SORT);
  EXPECT_EQ(written(table), sample_with_calls());
  const std::string typed = replaced(sample_with_calls(), "f123456789abcdef", " F123456789ABCDEF ");
  EXPECT_EQ(written(read_table(folder.write("t.json", typed))), sample_with_calls());

  config.items_per_thread = 9;
  require(wf_table_add_call(table.get(), &call, &config));
  call.name = "\xb5";
  EXPECT_TRUE(refused(wf_table_add_call(table.get(), &call, &config), WF_ERROR_CONFIG, "not UTF-8"));
  EXPECT_EQ(written(table), replaced(sample_with_calls(), ": 8}", ": 9}"));
}

class DamageToCalls : public TableFile, public testing::WithParamInterface<edit> {};

TEST_P(DamageToCalls, IsRefusedWithFilePlaceAndCause) {
  const std::string text = replaced(sample_with_calls(), GetParam().from, GetParam().to);
  EXPECT_TRUE(is_refused(folder.write("t.json", text), WF_ERROR_CONFIG, GetParam().cause));
}

const edit damages_to_calls[] = {
    {{"format 1"}, "\"format\": 2", "\"format\": 1", "2 in a table that has calls"},
    {{"short code"}, "f123456789abcdef", "f123", "call 3: code is \"f123\""},
    {{"code as a number"}, "\"f123456789abcdef\"", "1234567890123456", "call 3: code is"},
    {{"no code"}, "\"code\": \"f123456789abcdef\", ", "", "call 3: code is missing"},
    {{"code in an entry"}, "\"block_size\": 64", "\"code\": 1", "entry 1: \"code\" is unknown"},
    {{"doubled call"}, "4096", "1024", "call 2: the code 00000000000000ab is given twice"},
    {{"odd size"}, "65536", "65537", "call 3: a call's up_to must be a power of two"},
    {{"no size"}, "\"up_to\": 65536, ", "", "call 3: a call's up_to"},
    {{"name as a number"}, "\"sums\"", "7", "call 3: name is \"7\""},
    {{"long name"}, "sums", std::string(256, 'x'), "limit of 255 bytes"},
    {{"large block"}, "128", "2048", "call 1: block_size is 2048"},
};
INSTANTIATE_TEST_SUITE_P(TableFile, DamageToCalls, testing::ValuesIn(damages_to_calls), row_name());

TEST_F(TableFile, IsRefusedWhereverItIsCutShort) {
  const std::string text = sample();
  for (size_t size = 0; size <= text.rfind('}'); ++size)
    ASSERT_TRUE(is_refused(folder.write("t.json", text.substr(0, size)), WF_ERROR_CONFIG, "line ")) << size;
  EXPECT_TRUE(contains(wf_last_error(), "cut short"));
}

TEST_F(TableFile, MustBeAFile) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(is_refused(folder / "missing", WF_ERROR_IO, "No such file"));
  EXPECT_TRUE(is_refused(folder.path, WF_ERROR_IO, "a folder"));
  EXPECT_TRUE(is_refused(folder / "pipe", WF_ERROR_IO, "not a regular file"));
}

TEST_F(TableFile, IsSortedAndHasALimit) {
  const owned_table table = new_table("gfx942");
  for (uint64_t up_to = 2; up_to <= 16384; ++up_to)
    require(add_entry(table.get(), WF_PRIMITIVE_REDUCE, WF_I8, up_to, shape(64, 4)));
  require(add_entry(table.get(), WF_PRIMITIVE_SCAN, WF_F64, 0, shape(64, 4)));
  EXPECT_TRUE(refused(add_entry(table.get(), WF_PRIMITIVE_REDUCE, WF_I8, 1, shape(64, 4)), WF_ERROR_CONFIG,
                      "16384 entries"));
  const std::string text = written(table);
  EXPECT_LT(text.find("scan"), text.find("reduce"));
  EXPECT_EQ(info_of(read_table(folder.write("t.json", text)).get()).entry_count, 16384U);
}

TEST_F(TableFile, HoldsOnlyWhatFitsItsArchitecture) {
  EXPECT_EQ(add_entry(new_table("sm_90").get(), WF_PRIMITIVE_SCAN, WF_F32, 0, shape(1024, 32)), WF_OK);
  EXPECT_TRUE(refused(add_entry(new_table("gfx942").get(), WF_PRIMITIVE_SCAN, WF_F32, 0, shape(1024, 32)),
                      WF_ERROR_CONFIG, "the limit is 65536"));
}

TEST_F(TableFile, IsReplacedWholeOrNotAtAll) {
  const std::string path = folder.write("t.json", "old");
  EXPECT_TRUE(
      refused(wf_table_write(new_table("cpu", "\xff").get(), path.c_str()), WF_ERROR_CONFIG, "not UTF-8"));
  EXPECT_TRUE(refused(wf_table_write(new_table("cpu").get(), (path + "/below").c_str()), WF_ERROR_IO, path));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(files_in(folder.path).size(), 1U);
}

TEST_F(TableFile, IsWrittenThroughALink) {
  const std::string target = folder.write("target.json", "old");
  ASSERT_EQ(symlink("target.json", (folder / "link.json").c_str()), 0);
  require(wf_table_write(read_table(data_file("format_1.json")).get(), (folder / "link.json").c_str()));
  EXPECT_EQ(read_file(target), sample());
}

TEST_F(TableFile, ReplacesOnlyAFileAndKeepsItsPermissions) {
  const std::string pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_TRUE(
      refused(wf_table_write(new_table("cpu").get(), pipe.c_str()), WF_ERROR_IO, "not a regular file"));
  EXPECT_TRUE(refused(wf_table_write(new_table("cpu").get(), folder.path.c_str()), WF_ERROR_IO, "a folder"));

  const std::string path = folder.write("t.json", "old");
  ASSERT_EQ(chmod(path.c_str(), 0660), 0);
  require(wf_table_write(new_table("cpu").get(), path.c_str()));
  struct stat facts {};
  ASSERT_EQ(stat(path.c_str(), &facts), 0);
  EXPECT_EQ(facts.st_mode & 0777, 0660U);
}

// Its tile alone would fit, but each work-item is then a wave, and each wave passes an item on.
TEST_F(TableFile, CountsAllTheSharedMemoryOfAnOddBlock) {
  const auto add = [](unsigned block_size) {
    return add_entry(new_table("gfx942").get(), WF_PRIMITIVE_ADJACENT_DIFFERENCE, WF_I32, 0,
                     shape(block_size, 16));
  };
  EXPECT_EQ(add(992), WF_OK);
  EXPECT_TRUE(refused(add(991), WF_ERROR_CONFIG, "shared memory"));
}

} // namespace
