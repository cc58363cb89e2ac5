// The engines' streams: oneMKL's vectors, positions in a stream, and arrays that no launch changes.
#include "support/engines.hpp"
#include <jansson.h>

namespace {

using RandomStream = device_rows<wf_engine_kind>;
using RandomStreams = device_test;

template <class T> std::vector<T> numbers(const json_t *row, const char *name) {
  std::vector<T> list;
  const json_t *texts = json_object_get(row, name);
  for (size_t i = 0; i < json_array_size(texts); ++i) {
    const char *text = json_string_value(json_array_get(texts, i));
    if constexpr (std::is_integral_v<T>)
      list.push_back(std::strtoull(text, nullptr, 10));
    else
      list.push_back(std::strtod(text, nullptr));
  }
  return list;
}

template <class T> std::vector<T> part(const std::vector<T> &all, size_t first, size_t count) {
  return {all.begin() + first, all.begin() + first + count};
}

TEST_P(RandomStream, MatchesTheVectors) {
  const std::unique_ptr<json_t, decltype(&json_decref)> file(
      json_load_file(data_file("random.json").c_str(), 0, nullptr), json_decref);
  const json_t *cases = json_object_get(file.get(), "cases");
  int checked = 0;
  for (size_t i = 0; i < json_array_size(cases); ++i) {
    const json_t *row = json_array_get(cases, i);
    if (std::string(json_string_value(json_object_get(row, "engine"))) != wf_engine_name(GetParam()))
      continue;
    SCOPED_TRACE("case " + std::to_string(i));
    const auto fresh = [&] {
      return engines::at(queue, GetParam(), numbers<uint64_t>(row, "seed"), numbers<uint64_t>(row, "offset"));
    };
    const distribution unit(WF_UNIFORM, 0, 1);
    EXPECT_EQ(fresh().bits(6), numbers<uint64_t>(row, "bits"));
    EXPECT_EQ(fresh().generate<float>(unit, 4), numbers<float>(row, "uniform_f32"));
    EXPECT_EQ(fresh().draw(unit, WF_F32, 4), numbers<double>(row, "uniform_f32"));
    EXPECT_EQ(fresh().draw(unit, WF_F64, 4), numbers<double>(row, "uniform_f64"));
    ++checked;
  }
  EXPECT_GE(checked, 8);
}

TEST_P(RandomStream, AnOffsetIsAPosition) {
  const words whole = engines::at(queue, GetParam(), {777}).bits(3 * 1001 + 9);
  for (const uint64_t offset : {1, 3, 4, 1001}) {
    wf_engines *made = nullptr;
    require(wf_engines_create(queue, GetParam(), 4, 777, offset, &made));
    const size_t n = std::min<size_t>(offset, 9);
    const words got = engines(queue, made).bits(n);
    for (size_t i = 0; i < 4; ++i)
      EXPECT_EQ(part(got, n * i, n), part(whole, i * offset, n)) << "engine " << i << ", offset " << offset;
  }
}

TEST_P(RandomStream, SkipsGoOnFromWhereEachEngineIs) {
  const words whole = engines(queue, GetParam(), 3, {5}, {2001}).bits(1020);
  const engines skipping(queue, GetParam(), 3, {5}, {2001});
  skipping.bits(3); // into the middle of a block of Philox
  require(skipping.skip({1002, 0, 0, 0}));
  require(skipping.skip({}));
  const words got = skipping.bits(6);
  for (size_t i = 0; i < 3; ++i)
    EXPECT_EQ(part(got, 6 * i, 6), part(whole, 1020 * i + 1005, 6));

  const engines in_steps = engines::at(queue, GetParam(), {5}, {UINT64_MAX, 7});
  require(in_steps.skip({2, UINT64_MAX, 1}));
  EXPECT_EQ(in_steps.bits(5), engines::at(queue, GetParam(), {5}, {1, 7, 2}).bits(5));
}

TEST_P(RandomStream, ARanksShareIsPartOfTheWhole) {
  const words whole = engines(queue, GetParam(), 5000, {9}, {12345}).bits(2);
  EXPECT_EQ(engines(queue, GetParam(), 300, {9}, {12345}, 4700).bits(2), part(whole, 2 * 4700, 2 * 300));
}

TEST_P(RandomStream, GoesOnAcrossKernelsAndCalls) {
  constexpr size_t count = 3;
  constexpr size_t length = 30000;
  const words whole = engines(queue, GetParam(), count, {42}, {1000003}).bits(length);
  const engines pieces(queue, GetParam(), count, {42}, {1000003});
  size_t done = 0;
  for (const size_t n : {1, 0, 2, 7, 300, 20001, 5}) {
    const words generated = pieces.bits(n);
    const std::vector<double> drawn = pieces.draw(distribution(WF_BITS), WF_U64, 2);
    for (size_t i = 0; i < count; ++i) {
      ASSERT_EQ(part(generated, i * n, n), part(whole, i * length + done, n)) << n;
      ASSERT_EQ(drawn[2 * i + 1], static_cast<double>(whole[i * length + done + n + 1])) << n;
    }
    done += n + 2;
  }
}

TEST_P(RandomStream, AFunctionMakesEachEngine) {
  const std::string type = std::string("wf::") + wf_engine_name(GetParam());
  const std::string make = "[](wf::item it, uint64_t seed) { " + type +
                           " engine(seed + it.global_id(0), 1);" +
                           "engine.bits(); engine.skip_ahead(1001); return engine; }";
  wf_engines *made = nullptr;
  require(wf_engines_create_with(queue, GetParam(), 3, function(make.c_str(), uint64_t{70}), &made));
  const words got = engines(queue, made).bits(5);
  for (uint64_t i = 0; i < 3; ++i)
    EXPECT_EQ(part(got, 5 * i, 5), engines::at(queue, GetParam(), {70 + i}, {1003}).bits(5));
}

INSTANTIATE_TEST_SUITE_P(Kinds, RandomStream, testing::ValuesIn(onemkl_kinds), row_name());

TEST_F(RandomStreams, TheProductOfIndexAndOffsetDoesNotWrap) {
  constexpr uint64_t most = UINT64_MAX;
  for (const wf_engine_kind kind : {WF_PHILOX4X32_10, WF_MRG32K3A}) {
    // (2^64 - 1)^2 = 1 + (2^64 - 2) 2^64, and 3 (2^128 - 1) = 2^64 - 3 + (2^64 - 1) 2^64 + 2 * 2^128.
    EXPECT_EQ(part(engines(queue, kind, 2, {5}, {most}, most - 1).bits(4), 4, 4),
              engines::at(queue, kind, {5}, {1, most - 1}).bits(4));
    EXPECT_EQ(part(engines(queue, kind, 4, {5}, {most, most}).bits(4), 12, 4),
              engines::at(queue, kind, {5}, {most - 2, most, 2}).bits(4));
  }
}

TEST_F(RandomStreams, ASeedThatIsAMultipleOfTheModulusCountsAsOne) {
  for (const uint64_t seed : {0x7fffffffU, 0xfffffffeU})
    EXPECT_EQ(engines::at(queue, WF_MCG31M1, {seed}).bits(2), (words{1, 1132489760}));
}

TEST_F(RandomStreams, NoSeedWordsGiveTheDefault) {
  EXPECT_EQ(engines::at(queue, WF_PHILOX4X32_10, {}).bits(3),
            engines::at(queue, WF_PHILOX4X32_10, {0}).bits(3));
  EXPECT_EQ(engines::at(queue, WF_MRG32K3A, {}).bits(3), engines::at(queue, WF_MRG32K3A, {1}).bits(3));
}

TEST_F(RandomStreams, PhiloxCarriesAcrossItsWholeCounter) {
  const engines near_the_end = engines::at(queue, WF_PHILOX4X32_10, {7, UINT64_MAX, UINT64_MAX}, {1});
  near_the_end.bits(2); // so that the state is stored and loaded in the last block
  EXPECT_EQ(part(near_the_end.bits(5), 1, 4), engines::at(queue, WF_PHILOX4X32_10, {7}).bits(4));
}

TEST_F(RandomStreams, BatchesOfPhiloxCarryOutOfTheLowestWord) {
  const auto fresh = [&] { return engines::at(queue, WF_PHILOX4X32_10, {7, UINT32_MAX - 50}); };
  const distribution unit(WF_UNIFORM, 0, 1);
  const std::vector<float> got = fresh().generate<float>(unit, 1000, "block_size=256,items_per_thread=32");
  EXPECT_EQ(std::vector<double>(got.begin(), got.end()), fresh().draw(unit, WF_F32, 1000));
}

struct launch_row : named {
  wf_engine_kind kind;
  wf_distribution_kind what;
  const char *block;
};
using RandomLaunch = device_rows<launch_row>;

// The reference is a user's kernel that never jumps.
TEST_P(RandomLaunch, NeverChangesTheArrayOrTheStates) {
  const test_queue hostile(64, 3);
  const distribution what(GetParam().what, -1.3, 7.7);
  const std::pair<size_t, size_t> shapes[] = {{1, capped(200000)}, {1, 1}, {3, 4099}, {70, 268}, {1000, 3}};
  for (const auto &[count, n] : shapes) {
    const auto fresh = [&, count = count] {
      return engines(hostile, GetParam().kind, count, {11}, {1000003}, 1);
    };
    const engines plain = fresh();
    const std::vector<double> drawn = plain.draw(what, WF_F32, n);
    size_t misalignment = 0;
    for (const char *rest :
         {"items_per_thread=32", "items_per_thread=200,size_limit=5000", "items_per_thread=7"}) {
      SCOPED_TRACE(testing::Message() << count << " x " << n << ", " << rest);
      const engines launched = fresh();
      const std::vector<float> got =
          launched.generate<float>(what, n, std::string(GetParam().block) + "," + rest, misalignment++ / 2);
      ASSERT_TRUE(std::vector<double>(got.begin(), got.end()) == drawn);
      ASSERT_TRUE(launched.exported() == plain.exported());
    }
  }
}

const launch_row launch_rows[] = {
    {{"philox uniform 1"}, WF_PHILOX4X32_10, WF_UNIFORM, "block_size=1"},
    {{"philox uniform 256"}, WF_PHILOX4X32_10, WF_UNIFORM, "block_size=256"},
    {{"philox gaussian 1024"}, WF_PHILOX4X32_10, WF_GAUSSIAN, "block_size=1024"},
    {{"mrg32k3a uniform 384"}, WF_MRG32K3A, WF_UNIFORM, "block_size=384"},
    {{"mcg31m1 gaussian 7"}, WF_MCG31M1, WF_GAUSSIAN, "block_size=7"},
    {{"mcg59 uniform 12"}, WF_MCG59, WF_UNIFORM, "block_size=12"},
};
INSTANTIATE_TEST_SUITE_P(Blocks, RandomLaunch, testing::ValuesIn(launch_rows), row_name());

// Long runs start with a short row, which must not part a pair of gaussians.
TEST_F(RandomStreams, ALongArrayIsTheSameAtAnyAddress) {
  const size_t n = capped(on_cpu() ? 400000 : 10000000);
  for (const wf_engine_kind kind : {WF_PHILOX4X32_10, WF_MRG32K3A})
    for (const wf_distribution_kind what : {WF_UNIFORM, WF_GAUSSIAN}) {
      const auto values = [&](size_t misalignment) {
        return engines::at(queue, kind, {5})
            .generate<float>(distribution(what, 0, 1), n, "block_size=64,items_per_thread=160", misalignment);
      };
      const std::vector<float> aligned = values(0);
      for (const size_t misalignment : {1, 6, 7, 12})
        ASSERT_TRUE(values(misalignment) == aligned) << kind << ", " << what << ", " << misalignment;
    }
}

// Large enough that the library lengthens the runs.
TEST_F(RandomStreams, ALongArrayIsItsEnginesLaidEndToEnd) {
  const size_t count = capped(on_cpu() ? 1 << 16 : 1 << 26) / 256;
  const distribution unit(WF_UNIFORM, 0, 1);
  const char *config = on_cpu() ? "items_per_thread=4" : "";
  for (const wf_engine_kind kind : {WF_PHILOX4X32_10, WF_MRG32K3A})
    EXPECT_TRUE(engines::at(queue, kind, {3}).generate<float>(unit, 256 * count, config) ==
                engines(queue, kind, count, {3}, {256}).generate<float>(unit, 256, config));
}

TEST_F(RandomStreams, EverydayKernelsAreBuiltIn) {
  const engines philox(queue, WF_PHILOX4X32_10, 2, {1}, {100});
  EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_BUILT_IN);
  for (const wf_distribution_kind kind : {WF_UNIFORM, WF_GAUSSIAN}) {
    philox.generate<float>(distribution(kind, 0, 1), 10);
    EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_BUILT_IN);
  }
  philox.generate<double>(distribution(WF_UNIFORM_53, 0, 1), 10);
  EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_BUILT_IN);
  require(philox.skip({1}));
  EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_BUILT_IN);
}

TEST_F(RandomStreams, PreparingMovesNothing) {
  const engines philox = engines::at(queue, WF_PHILOX4X32_10, {1});
  const std::string before = philox.exported();
  const device_memory out(queue, std::vector<float>(100000, -1));
  configured options;
  options.prepare_only = 1;
  require(wf_generate(queue, philox, distribution(WF_UNIFORM, 0, 1), WF_F32, out.data(), 100000, options));
  EXPECT_EQ(philox.exported(), before);
  EXPECT_EQ(out.read<float>()[0], -1);
}

TEST_F(RandomStreams, NoEnginesGiveNoValues) {
  const engines none(queue, WF_MRG32K3A, 0, {1}, {1});
  EXPECT_EQ(wf_generate(queue, none, distribution(WF_BITS), WF_U32, nullptr, 5, nullptr), WF_OK);
  const std::string checkpoint = none.exported();
  EXPECT_EQ(wf_engines_import(queue, none, checkpoint.data(), checkpoint.size()), WF_OK);
}

// This needs no device, so it runs wherever the library builds.
TEST(RandomDeviceCode, CompilesAtRunTime) {
  EXPECT_FALSE(
      image_of(std::string("#define ENGINE wf::mrg32k3a\n") + drawing_source + "WF_KERNEL(draw)").empty());
}

} // namespace
