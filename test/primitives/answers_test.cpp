// Calls whose answers are written out, so that they check the reference as well as the kernels.
#include "support/call.hpp"
#include <cmath>

namespace {

struct answer : named {
  call row;
  std::vector<exact> in, out, init{};
};

using Answer = device_rows<answer>;

TEST_P(Answer, IsGiven) {
  const answer &known = GetParam();
  const items in = items_of(known.row.type, known.in);
  const items init = items_of(known.row.result_type(), known.init);
  const items out = items_of(known.row.result_type(), known.out);
  EXPECT_TRUE(same_bits(expected(known.row, in, init), out)) << ", in the reference";
  EXPECT_TRUE(same_bits(run(queue, known.row, in, init), out));
}

using Extreme = device_rows<wf_type>;

TEST_P(Extreme, IsRightForEveryPairOfSpecialFloats) {
  const exact tiny = GetParam() == WF_F32 ? 0x1p-149 : 0x1p-1074;
  const exact specials[] = {-not_a_number, -infinity, -1, -tiny, -0.0, 0.0, tiny, 1, infinity, not_a_number};
  for (size_t a = 0; a < std::size(specials); ++a)
    for (size_t b = 0; b < std::size(specials); ++b)
      for (const wf_op op : {WF_MIN, WF_MAX}) {
        const bool has_nan = std::isnan(specials[a]) || std::isnan(specials[b]);
        const exact right = has_nan ? not_a_number : specials[op == WF_MIN ? std::min(a, b) : std::max(a, b)];
        const items pair = items_of(GetParam(), {specials[a], specials[b]});
        ASSERT_TRUE(same_bits(run(queue, {reduce, GetParam(), op}, pair, items_of(GetParam(), {})),
                              items_of(GetParam(), {right})))
            << ", for the " << wf_op_name(op) << " of " << specials[a] << " and " << specials[b];
      }
}
INSTANTIATE_TEST_SUITE_P(Floats, Extreme, testing::Values(WF_F32, WF_F64), row_name());

call into(wf_type out_type, call row) {
  row.out_type = out_type;
  return row;
}

call with_total(call row) {
  row.total = call::total_after_out;
  return row;
}

constexpr exact inf = infinity, nan = not_a_number;
const std::vector<exact> digits = {3, 1, 4, 1, 5};

// clang-format off
const answer of_arcane_and_rocprim[] = {
  {{"exclusive sum"}, {exclusive_scan, WF_I32, WF_SUM}, digits, {0, 3, 4, 8, 9}},
  {{"inclusive sum"}, {inclusive_scan, WF_I32, WF_SUM}, digits, {3, 4, 8, 9, 14}},
  {{"exclusive min"}, {exclusive_scan, WF_I32, WF_MIN}, digits, {INT32_MAX, 3, 1, 1, 1}},
  {{"inclusive min"}, {inclusive_scan, WF_I32, WF_MIN}, digits, {3, 1, 1, 1, 1}},
  {{"exclusive max"}, {exclusive_scan, WF_I32, WF_MAX}, digits, {INT32_MIN, 3, 3, 4, 4}},
  {{"inclusive max"}, {inclusive_scan, WF_I32, WF_MAX}, digits, {3, 3, 4, 4, 5}},
  {{"left difference"}, {left_difference, WF_I32, WF_SUBTRACT}, {1, 4, 9, 16}, {1, 3, 5, 7}},
  {{"right difference"}, {right_difference, WF_I32, WF_SUBTRACT}, {1, 4, 9, 16}, {-3, -5, -7, 16}},
  {{"min from the largest float"}, {exclusive_scan, WF_F32, WF_MIN}, {3, 1}, {0x1.fffffep127, 3}, {0x1.fffffep127}},
};

const answer of_integers[] = {
  {{"counts widen before they add"}, into(WF_I32, {exclusive_scan, WF_I8, WF_SUM}), {100, 28, 1}, {0, 100, 128}},
  {{"signed counts keep their sign"}, into(WF_U64, {inclusive_scan, WF_I8, WF_SUM}), {-1, 3}, {UINT64_MAX, 2}},
  {{"unsigned counts gain no sign"}, into(WF_I64, {reduce, WF_U32, WF_SUM}), {UINT32_MAX, 1}, {0x1p32}},
  {{"items narrow before they compare"}, into(WF_I16, {reduce, WF_U32, WF_MAX}), {0x10001, 0xffff, 2}, {2}},
  {{"sums wrap"}, {inclusive_scan, WF_I8, WF_SUM}, {100, 28, 1}, {100, -128, -127}},
  {{"products wrap"}, {inclusive_scan, WF_U16, WF_PRODUCT}, {65535, 65535, 3}, {65535, 1, 3}},
  {{"differences wrap"}, {left_difference, WF_I64, WF_SUBTRACT}, {1, INT64_MIN}, {1, INT64_MAX}},
  {{"unsigned max"}, {exclusive_scan, WF_U64, WF_MAX}, {1, UINT64_MAX, 2}, {0, 1, UINT64_MAX}},
  {{"and starts from all ones"}, {exclusive_scan, WF_U8, WF_AND}, {6, 3, 1}, {255, 6, 2}},
  {{"offsets end with the total"}, with_total({exclusive_scan, WF_I32, WF_SUM}), digits, {10, 13, 14, 18, 19, 24}, {10}},
  {{"the total of nothing is init"}, with_total({inclusive_scan, WF_I32, WF_SUM}), {}, {7}, {7}},
  {{"the min of nothing"}, {reduce, WF_I16, WF_MIN}, {}, {INT16_MAX}},
};

const answer of_floats[] = {
  {{"min of infinities"}, {reduce, WF_F32, WF_MIN}, std::vector<exact>(10, inf), {inf}},
  {{"max of infinities"}, {reduce, WF_F64, WF_MAX}, std::vector<exact>(10, -inf), {-inf}},
  {{"f16 min starts from infinity"}, {exclusive_scan, WF_F16, WF_MIN}, {inf, 1, 2}, {inf, inf, 1}},
  {{"min keeps a NaN"}, {inclusive_scan, WF_F32, WF_MIN}, {1, nan, 0}, {1, nan, nan}},
  {{"max keeps a NaN"}, {inclusive_scan, WF_F64, WF_MAX}, {1, nan, 2}, {1, nan, nan}},
  {{"bf16 max keeps a NaN"}, {inclusive_scan, WF_BF16, WF_MAX}, {1, nan, inf}, {1, nan, nan}},
  {{"min takes the negative zero"}, {inclusive_scan, WF_F32, WF_MIN}, {0.0, -0.0, 0.0}, {0.0, -0.0, -0.0}},
  {{"max takes the positive zero"}, {inclusive_scan, WF_F32, WF_MAX}, {-0.0, 0.0, -0.0}, {-0.0, 0.0, 0.0}},
  {{"a sum starts from positive zero"}, {exclusive_scan, WF_F32, WF_SUM}, {-0.0, -0.0}, {0.0, 0.0}},
  {{"the sum of nothing"}, {reduce, WF_F64, WF_SUM}, {}, {0.0}},
  {{"padding keeps a negative zero"}, with_total({exclusive_scan, WF_F32, WF_SUM}), {-0.0, -0.0}, {-0.0, -0.0, -0.0}, {-0.0}},
  {{"the first item is copied"}, {left_difference, WF_F32, WF_SUBTRACT}, {-0.0, inf, inf}, {-0.0, inf, nan}},
  {{"opposite infinities"}, {inclusive_scan, WF_F32, WF_SUM}, {inf, 1, -inf}, {inf, inf, nan}},
  {{"f32 denormals"}, {inclusive_scan, WF_F32, WF_SUM}, {0x1p-149, 0x1p-148}, {0x1p-149, 0x3p-149}},
  {{"f64 denormals"}, {right_difference, WF_F64, WF_SUBTRACT}, {0x3p-1074, 0x1p-1074}, {0x2p-1074, 0x1p-1074}},
  {{"f16 denormals"}, {inclusive_scan, WF_F16, WF_SUM}, {0x1p-24, 0x1p-23}, {0x1p-24, 0x3p-24}},
  {{"bf16 denormals"}, {reduce, WF_BF16, WF_SUM}, {0x1p-133, 0x1p-132}, {0x3p-133}},
  {{"min of denormals"}, {reduce, WF_F32, WF_MIN}, {0x2p-149, 0x1p-149}, {0x1p-149}},
  {{"a denormal product"}, {reduce, WF_F32, WF_PRODUCT}, {0x1p-100, 0x1p-40}, {0x1p-140}},
  {{"f16 adds up in f32"}, {inclusive_scan, WF_F16, WF_SUM}, {2048, 1, 1, 1}, {2048, 2048, 2050, 2052}},
  {{"f16 overflows only on the way out"}, {inclusive_scan, WF_F16, WF_SUM}, {65504, 16, -32}, {65504, inf, 65472}},
  {{"bf16 adds up in f32"}, {inclusive_scan, WF_BF16, WF_SUM}, {256, 1, 1}, {256, 256, 258}},
  {{"f64 rounds to f16 once"}, into(WF_F16, {reduce, WF_F64, WF_MAX}), {1 + 0x1p-11 + 0x1p-40}, {1 + 0x1p-10}},
  {{"i64 rounds to bf16 once"}, into(WF_BF16, {reduce, WF_I64, WF_MAX}), {0x1p60L + 0x1p52L + 1}, {0x1p60 + 0x1p53}},
  {{"u64 rounds to f32 once"}, into(WF_F32, {reduce, WF_U64, WF_SUM}), {0x1p63L + 0x1p39L + 1}, {0x1p63 + 0x1p40}},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Peers, Answer, testing::ValuesIn(of_arcane_and_rocprim), row_name());
INSTANTIATE_TEST_SUITE_P(Integers, Answer, testing::ValuesIn(of_integers), row_name());
INSTANTIATE_TEST_SUITE_P(Floats, Answer, testing::ValuesIn(of_floats), row_name());

} // namespace
