// Into and out of 16-bit floats, at every value and every tie.
#include "support/call.hpp"
#include <cmath>

namespace {

constexpr uint64_t patterns = 1 << 16;

TEST(ShortFloatReference, KnowsTheStandardsValues) {
  const struct {
    wf_type type;
    uint64_t bits;
    exact value;
  } rows[] = {{WF_F16, 0x3c00, 1},         {WF_F16, 0xc000, -2},        {WF_F16, 0x7bff, 65504},
              {WF_F16, 0x0001, 0x1p-24},   {WF_F16, 0x0400, 0x1p-14},   {WF_F16, 0x7c00, infinity},
              {WF_BF16, 0x3f80, 1},        {WF_BF16, 0x4049, 3.140625}, {WF_BF16, 0x0001, 0x1p-133},
              {WF_BF16, 0xff80, -infinity}};
  for (const auto &[type, bits, value] : rows) {
    EXPECT_EQ(decode(type, bits), value);
    EXPECT_EQ(encode(type, value), bits);
  }
}

// Each value of `narrow`, the tie above it, and both that tie's neighbours in `wide`.
items ties(wf_type narrow, wf_type wide) {
  items in(wide, 4 * patterns);
  for (uint64_t bits = 0; bits < patterns; ++bits) {
    const exact value = decode(narrow, bits);
    const exact next = decode(narrow, (bits + 1) % patterns);
    const exact tie = value + (std::isinf(next) ? value - decode(narrow, bits - 1) : next - value) / 2;
    if (!is_float(wide) && !(std::fabs(tie) < 0x1p63L))
      continue;
    in.set(4 * bits, value);
    for (uint64_t i = 0; i < 3; ++i)
      in.set_bits(4 * bits + 1 + i, encode(wide, tie) + i - 1);
  }
  return in;
}

items every_value(wf_type type) {
  items in(type, patterns);
  for (uint64_t bits = 0; bits < patterns; ++bits)
    in.set_bits(bits, bits);
  return in;
}

using Conversion = device_rows<call>;

TEST_P(Conversion, RoundsOnceToTheNearest) {
  const call &row = GetParam();
  const items values = wf_type_size(row.type) == 2 ? every_value(row.type) : ties(row.out_type, row.type);
  // With each item twice, the max of neighbours shows every one as it was converted.
  items in(row.type, 2 * values.size());
  for (size_t i = 0; i < in.size(); ++i)
    in.set_bits(i, values.bits(i / 2));
  const items none(row.out_type, 0);
  EXPECT_TRUE(same_bits(run(queue, row, in, none), expected(row, in, none)));
}

std::vector<call> conversions() {
  std::vector<call> rows;
  for (const wf_type narrow : {WF_F16, WF_BF16}) {
    for (const wf_type from : {WF_U16, WF_I32, WF_I64, WF_U64, WF_F32, WF_F64})
      rows.push_back({left_difference, from, WF_MAX, 0, "", narrow});
    for (const wf_type to : {WF_F32, WF_F16, WF_BF16})
      rows.push_back({left_difference, narrow, WF_MAX, 0, "", to});
  }
  return rows;
}
INSTANTIATE_TEST_SUITE_P(ShortFloats, Conversion, testing::ValuesIn(conversions()), row_name());

} // namespace
