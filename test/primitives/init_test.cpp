// options.init converts to the output type, or is refused.
#include "support/device.hpp"
#include <cfenv>
#include <cmath>

namespace {

struct Init : device_test {
  // The reduction of nothing, which is init.
  wf_status reduce(wf_type type, const wf_options *options, items &got) {
    const device_memory out(queue, wf_type_size(type));
    const wf_status status = wf_reduce(queue, type, WF_SUM, nullptr, out.data(), 0, options);
    if (status == WF_OK)
      got.bytes = out.read();
    return status;
  }
  exact result(wf_type type, const wf_options *options) {
    items got(type, 1);
    require(reduce(type, options, got));
    return got[0];
  }
  testing::AssertionResult refuses(wf_type type, const wf_options *options, const char *cause) {
    items got(type, 1);
    return refused(reduce(type, options, got), WF_ERROR_ARGUMENT, cause);
  }
};

TEST_F(Init, TakesItsTypeFromTheMacro) {
  const int minus_seven = -7;
  EXPECT_EQ(result(WF_F64, WF_OPTIONS(WF_INIT(minus_seven))), -7);
  EXPECT_EQ(result(WF_I64, WF_OPTIONS(WF_INIT(minus_seven))), -7);
  EXPECT_EQ(result(WF_F32, WF_OPTIONS(WF_INIT(0.1))), 0.1F);
  EXPECT_EQ(result(WF_U8, WF_OPTIONS(WF_INIT(255.0F))), 255);
  const int minus_one = -1;
  EXPECT_TRUE(
      refuses(WF_U32, WF_OPTIONS(WF_INIT(minus_one)), "the i32 -1, which the output type, u32, cannot hold"));
  EXPECT_TRUE(refuses(WF_I64, WF_OPTIONS(WF_INIT(&minus_seven)), "a pointer"));
  EXPECT_TRUE(refuses(WF_F64, WF_OPTIONS(WF_INIT(1.0L)), "no number"));
  EXPECT_TRUE(refuses(WF_F64, WF_OPTIONS(.init = &minus_seven, .init_type = 99), "init_type 99 is unknown"));
}

TEST_F(Init, RoundsToTheNearestInAnyRoundingMode) {
  const wf_options options = *WF_OPTIONS(WF_INIT(1 + 0x1p-30));
  items got(WF_F32, 1);
  std::fesetround(FE_UPWARD);
  const wf_status status = reduce(WF_F32, &options, got);
  std::fesetround(FE_TONEAREST);
  require(status);
  EXPECT_EQ(got[0], 1);
}

TEST_F(Init, ConvertsBetweenAnyTwoTypesOrIsRefused) {
  const exact values[] = {0,        1,           -1,        2.5,         127,      128,          -129,
                          255,      2049,        2051,      65519,       65520,    0x1p31L,      0x1p24L + 1,
                          -0x1p63L, 0x1p64L - 1, 0x1p-24L,  0x1.8p-24L,  0x1p-25L, 0x1.ffcp-15L, 1e-40L,
                          1e300L,   infinity,    -infinity, not_a_number};
  for (wf_type from = WF_I8; from <= WF_BF16; ++from) {
    for (const exact value : values) {
      if (!is_float(from) && !(std::fabs(value) < 0x1p64L))
        continue;
      const items given = items_of(from, {value});
      for (wf_type to = WF_I8; to <= WF_BF16; ++to) {
        SCOPED_TRACE(testing::Message()
                     << wf_type_name(from) << " " << given[0] << " to " << wf_type_name(to));
        const bool in_range = is_float(to) || std::fabs(given[0]) < 0x1p64L;
        const items right = items_of(to, {in_range ? given[0] : 0});
        const wf_options options = *WF_OPTIONS(.init = given.bytes.data(), .init_type = from);
        items got(to, 1);
        if (is_float(to) ? std::isinf(right[0]) && !std::isinf(given[0]) : right[0] != given[0]) {
          EXPECT_TRUE(refuses(to, &options, "cannot hold"));
        } else {
          require(reduce(to, &options, got));
          EXPECT_TRUE(same_bits(got, right));
        }
      }
    }
  }
}

} // namespace
