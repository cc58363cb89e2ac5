// Configs as text, and how a call's own config combines with the table's.
#include "support/call.hpp"

namespace {

constexpr const char *whole =
    "block_size=256,items_per_thread=8,load_method=striped,store_method=warp_transpose,"
    "size_limit=18446744073709551615,use_vendor=1,pipeline_depth=3,prefetch=on";

TEST(ConfigText, SetsEveryField) {
  const wf_config config = parsed(whole);
  EXPECT_EQ(config.block_size, 256U);
  EXPECT_EQ(config.items_per_thread, 8U);
  EXPECT_EQ(config.load_method, WF_STRIPED);
  EXPECT_EQ(config.store_method, WF_WARP_TRANSPOSE);
  EXPECT_EQ(config.size_limit, UINT64_MAX);
  EXPECT_EQ(config.use_vendor, 1U);
  EXPECT_EQ(config.pipeline_depth, 3U);
  EXPECT_EQ(config.prefetch, WF_ON);
}

TEST(ConfigText, IsReadAsPeopleTypeIt) {
  const std::pair<const char *, const char *> rows[] = {
      {whole, whole},
      {"", ""},
      {"block_size=0,load_method=default", ""},
      {" items_per_thread = 4 , block_size=064,\r\n", "block_size=64,items_per_thread=4"},
      {"\xef\xbb\xbfLoad-Method=Warp Transpose\nsize limit=2^20",
       "load_method=warp_transpose,size_limit=1048576"},
  };
  for (const auto &[typed, meant] : rows)
    EXPECT_EQ(formatted(parsed(typed)), meant);
}

TEST(ConfigText, IsRefusedWholeWithItsCause) {
  const std::pair<std::string, const char *> rows[] = {
      {"256", "\"256\" is not field=value"},
      {"blocks=4", "\"blocks\" is unknown; a config's fields are block_size, items_per_thread"},
      {"=4", "\"\" is unknown"},
      {"block_size=", "block_size is \"\""},
      {"block_size=-1", "block_size is \"-1\"; it must be a whole number from 0 to 4294967295"},
      {"block_size=4294967296", "block_size is \"4294967296\""},
      {"block_size=1.5", "block_size is \"1.5\""},
      {"block_size=64 items_per_thread=4", "block_size is \"64 items_per_thread=4\""},
      {"size_limit=18446744073709551616", "size_limit is"},
      {"size_limit=2^64", "size_limit is \"2^64\""},
      {"size_limit=1,000", "\"000\" is not field=value"},
      {"block_size=1,BLOCK_SIZE=1", "block_size is given twice"},
      {"load_method=fast", "one of direct, striped, vectorize, transpose, warp_transpose"},
      {std::string(4097, ' '), "limit of 4096 bytes"},
  };
  for (const auto &[text, cause] : rows) {
    wf_config config = parsed(whole);
    EXPECT_TRUE(refused(wf_config_parse(text.c_str(), &config), WF_ERROR_CONFIG, cause));
    EXPECT_EQ(formatted(config), whole);
  }
}

TEST(ConfigText, IsWrittenOnlyWhereItFits) {
  wf_config config = parsed("block_size=1");
  char text[13] = "untouched";
  EXPECT_TRUE(refused(wf_config_format(&config, text, 12), WF_ERROR_ARGUMENT, "needs 13 bytes"));
  EXPECT_STREQ(text, "untouched");
  EXPECT_EQ(wf_config_format(&config, text, 13), WF_OK);
  config.load_method = static_cast<wf_method>(6);
  EXPECT_TRUE(refused(wf_config_format(&config, text, 13), WF_ERROR_CONFIG, "load_method is 6"));
}

using Config = device_test;

TEST_F(Config, IsFoundForEveryPrimitiveTypeAndSize) {
  auto config = sized<wf_config>();
  for (const entry which : all_entries) {
    for (wf_type type = WF_I8; type <= WF_BF16; ++type) {
      for (const size_t n : {size_t{0}, size_t{1} << 20, SIZE_MAX}) {
        require(wf_config_lookup(queue, primitive_of(which), type, n, &config));
        EXPECT_TRUE(config.block_size && config.items_per_thread && config.load_method) << formatted(config);
      }
    }
  }
  EXPECT_TRUE(
      refused(wf_config_lookup(queue, wf_primitive{}, WF_I8, 1, &config), WF_ERROR_ARGUMENT, "primitive 0"));
  EXPECT_TRUE(
      refused(wf_config_lookup(queue, WF_PRIMITIVE_SCAN, 0, 1, &config), WF_ERROR_ARGUMENT, "type 0"));
}

TEST_F(Config, TakesItsZeroFieldsFromTheTable) {
  auto config = sized<wf_config>();
  require(wf_config_lookup(queue, WF_PRIMITIVE_SCAN, WF_F32, 1000, &config));
  config.size_limit = 12345;
  ASSERT_TRUE(matches_reference(queue, {inclusive_scan, WF_F32, WF_SUM, 1000, "size_limit=12345"}));
  EXPECT_EQ(formatted(queue.last_config()), formatted(config));
  EXPECT_NE(queue.last_call().table, nullptr);
}

TEST_F(Config, StandsAloneWithBothNumbersOfItsShape) {
  ASSERT_TRUE(matches_reference(queue, {inclusive_scan, WF_F32, WF_SUM, 1000, shape(64, 8)}));
  EXPECT_EQ(formatted(queue.last_config()),
            shape(64, 8, "load_method=transpose,store_method=transpose,pipeline_depth=1,prefetch=off"));
  EXPECT_EQ(queue.last_call().table, nullptr);
}

} // namespace
