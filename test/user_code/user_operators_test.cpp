// Users' types, operators and maps, in scan, reduce and adjacent difference.
#include "support/structs.hpp"
#include "support/user_code.hpp"

namespace {

struct config_row : named {
  const char *config;
};

class UserTypes : public device_rows<config_row> {
protected:
  template <class T, class Op, class Make> void check(const created<T> &user, Op op, Make make) {
    const test_queue hostile(32, *GetParam().config ? 1 : 0);
    for (const size_t n : {size_t{1}, size_t{65}, size_t{257}, capped(10000)}) {
      std::vector<T> values;
      for (uint32_t i = 0; i < n; ++i)
        values.push_back(make(i * 2654435761U >> 8));
      for (const entry which : all_entries) {
        const bool in_place = n % 2 == 0;
        const device_memory in(hostile, values);
        const device_memory out(hostile, n * sizeof(T));
        configured options(GetParam().config);
        if (primitive_of(which) != WF_PRIMITIVE_SCAN)
          options.own.pipeline_depth = 0;
        const T init = combines(which) && n == 257 ? make(7) : user.identity;
        options.init = combines(which) && n == 257 ? &init : nullptr;
        const device_memory &target = in_place ? in : out;
        require(function_of(which)(hostile, user.type, user.op, in.data(), target.data(), n, options));
        EXPECT_TRUE(same_bytes(target.template read<T>(), pairwise(which, values, init, op)))
            << which << " of " << n;
      }
    }
  }
};

TEST_P(UserTypes, AffineMapsComposeInOrder) {
  check(created(affine_texts, affine{1, 0}), affine_combine, [](uint32_t h) { return affine{h | 1, h / 3}; });
}

TEST_P(UserTypes, FloatStructsKeepThePairwiseOrder) {
  check(created(rounded_texts, rounded{1, 0}), rounded_combine, [](uint32_t h) {
    return rounded{1 - float(h % 1000) / 1e6F, float(h) / 7};
  });
}

TEST_P(UserTypes, OfThreeBytes) {
  check(created(three_texts, three{}), three_combine, [](uint32_t h) {
    return three{{uint8_t(h), uint8_t(h >> 8), uint8_t(h >> 16)}};
  });
}

TEST_P(UserTypes, OfTwelveBytes) {
  check(created(moments_texts, moments{}), moments_combine, [](uint32_t h) {
    return moments{{1, float(h) / 3, 1 / float(h + 1)}};
  });
}

TEST_P(UserTypes, OfSixtyFourBytes) {
  check(created(matrix_texts, matrix{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}), matrix_combine,
        [](uint32_t h) {
          return matrix{{1, h, 0, 3, 2 * h, 1, 5, 0, 0, 2, 1, h / 5, 4, 0, 6 * h, 1}};
        });
}

// The operator counts every pair of operands that are not neighbours, whether or not its result is used.
TEST_P(UserTypes, AnOperatorSeesNoGarbage) {
  struct span {
    uint32_t first, end;
    uint64_t strays;
  };
  const span none = {1, 0, 0};
  const char *const texts[] = {"span", "struct span { uint32_t first, end; uint32_t *strays; };",
                               R"([](span a, span b) {
    if (a.first == 1 && a.end == 0) return b;
    if (b.first == 1 && b.end == 0) return a;
    if (!a.strays || !b.strays) return span{7, 7, nullptr};
    if (a.end != b.first) atomicAdd(a.strays, 1u);
    return span{a.first, b.end, a.strays};
  })"};
  const created user(texts, none);
  const device_memory strays(queue, std::vector<uint32_t>{0});
  const auto counter = reinterpret_cast<uint64_t>(strays.data());
  for (const size_t n : {size_t{1}, size_t{65}, size_t{257}, capped(20001)}) {
    std::vector<span> values;
    std::vector<span> right;
    for (uint32_t i = 0; i < n; ++i)
      values.push_back({i, i + 1, counter}), right.push_back({0, i + 1, counter});
    const device_memory in(queue, values);
    const device_memory out(queue, n * sizeof(span));
    require(wf_inclusive_scan(queue, user.type, user.op, in.data(), out.data(), n,
                              configured(GetParam().config)));
    EXPECT_TRUE(same_bytes(out.read<span>(), right)) << n;
    configured reducing(GetParam().config);
    reducing.own.pipeline_depth = 0;
    require(wf_reduce(queue, user.type, user.op, in.data(), out.data(), n, reducing));
    EXPECT_TRUE(same_bytes(out.read<span>(), {right.back()})) << n;
  }
  EXPECT_EQ(strays.read<uint32_t>()[0], 0);
}

TEST_P(UserTypes, AMapSeesEachIndexOnceAndNoOther) {
  const size_t n = capped(9001);
  const char *const lambda = "[](int16_t x, uint64_t i, float scale, uint32_t *seen) { atomicAdd(seen + i, "
                             "1u); return x * scale + i; }";
  std::vector<int16_t> values(n + 1);
  std::vector<float> mapped;
  for (size_t i = 0; i < n; ++i)
    mapped.push_back(float(values[i + 1] = int16_t(i * 7919)) * 0.1F + float(i));
  const device_memory in(queue, values);
  const device_memory out(queue, n * sizeof(float));
  for (const entry which : all_entries) {
    const device_memory seen(queue, std::vector<uint32_t>(2 * n));
    const float scale = 0.1F;
    const unsigned char *counters = seen.data();
    const function map(lambda, scale, counters);
    configured options(GetParam().config);
    if (primitive_of(which) != WF_PRIMITIVE_SCAN)
      options.own.pipeline_depth = 0;
    options.map = map;
    options.out_type = WF_F32;
    require(function_of(which)(queue, WF_I16, WF_SUM, in.data<int16_t>() + 1, out.data(), n, options));
    EXPECT_TRUE(same_bytes(out.read<float>(), pairwise(which, mapped, 0.0F, std::plus<>()))) << which;
    const std::vector<uint32_t> counts = seen.read<uint32_t>();
    for (size_t i = 0; i < 2 * n; ++i) // adjacent difference maps a tile's edge for its neighbour too
      ASSERT_TRUE(counts[i] == (i < n) || (i < n && !combines(which) && counts[i] == 2))
          << which << " at " << i;
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, UserTypes,
    testing::Values(
        config_row{{"table"}, ""},
        config_row{
            {"waves"},
            "block_size=64,items_per_thread=4,load_method=vectorize,pipeline_depth=2,size_limit=5000"}),
    row_name());

using UserCode = device_test;

TEST_F(UserCode, AnInputCanComeFromItsIndexAlone) {
  const uint64_t n = capped(1000003);
  const device_memory out(queue, sizeof(uint64_t));
  const function squares("[](auto x, auto i) { return x + i * i; }");
  configured options;
  options.map = squares;
  require(wf_reduce(queue, WF_U64, WF_SUM, nullptr, out.data(), n, options));
  EXPECT_EQ(out.read<uint64_t>()[0], (n - 1) * n * (2 * n - 1) / 6);
}

TEST_F(UserCode, AnOperatorOnANarrowTypeSeesThatType) {
  const uint8_t zero = 0;
  wf_op saturating = 0;
  require(wf_op_create(WF_U8, "[](auto a, auto b) { static_assert(sizeof a == 1); return min(a + b, 255); }",
                       &zero, &saturating));
  const device_memory data(queue, std::vector<uint8_t>{100, 100, 100, 100});
  require(wf_inclusive_scan(queue, WF_U8, saturating, data.data(), data.data(), 4, nullptr));
  EXPECT_EQ(data.read(), (std::vector<uint8_t>{100, 200, 255, 255}));
}

TEST_F(UserCode, DefinitionsAreInternedAndLambdasSeeTheNewestOfAName) {
  EXPECT_EQ(created(affine_texts, affine{1, 0}).op, created(affine_texts, affine{1, 0}).op);
  EXPECT_NE(created(affine_texts, affine{1, 0}).op, created(affine_texts, affine{1, 1}).op);
  const device_memory size(queue, sizeof(int));
  for (const int bytes : {2, 5}) {
    const std::string source = "struct inner { inner(int) {} char c[" + std::to_string(bytes) + "]; };";
    wf_type type = 0;
    require(wf_type_create("inner", source.c_str(), bytes, &type));
    require(wf_type_create("outer", "struct outer { inner a, b; };", size_t{2} * bytes, &type));
    require(wf_parallel_for(queue, range({1}),
                            function("[](wf::item, int *size) { *size = sizeof(outer); }", size.data()),
                            nullptr));
    EXPECT_EQ(size.read<int>()[0], 2 * bytes);
    EXPECT_STREQ(wf_type_name(type), "outer");
  }
}

} // namespace
