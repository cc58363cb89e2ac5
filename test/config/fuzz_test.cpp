// The fuzzers' bodies, over seeded mutations of good input.
#include "fuzz/bodies.hpp"
#include "support/host.hpp"
#include "support/items.hpp"

namespace {

std::string mutated(std::string text, random_bits &random) {
  for (uint64_t edits = 1 + random.below(3); edits > 0 && !text.empty(); --edits) {
    const size_t at = random.below(text.size());
    switch (random.below(4)) {
    case 0:
      text[at] = static_cast<char>(random());
      break;
    case 1:
      text.erase(at, random.below(20));
      break;
    case 2:
      text.insert(at, text.substr(random.below(text.size()), random.below(200)));
      break;
    default:
      text.insert(at, random.pick({"0", "9", "-", " ", ",", "=", "\"", "2^", "e9", "null", "%s",
                                   "9223372036854775807"}));
    }
  }
  return text;
}

void fuzz(bool (*body)(const std::string &), const std::string &sample, int rounds) {
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  int accepted = 0;
  for (int i = 0; i < rounds; ++i) {
    const std::string text = mutated(sample, random);
    ASSERT_NO_THROW(accepted += body(text)) << text;
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, rounds);
}

TEST(Fuzz, ConfigText) {
  fuzz(fuzz_config, "block_size=256,items_per_thread=8,load_method=striped,size_limit=2^20,prefetch=on",
       50000);
}

TEST(Fuzz, TablesWithCalls) { fuzz(fuzz_table, read_file(data_file("format_2.json")), 1500); }
TEST(Fuzz, TableFiles) { fuzz(fuzz_table, read_file(data_file("format_1.json")), 3000); }

} // namespace
