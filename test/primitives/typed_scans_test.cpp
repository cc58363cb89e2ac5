#include "support/call.hpp"
#include "typed_scans.h"

extern "C" decltype(typed_scans) typed_scans_from_c;

namespace {

struct language : named {
  decltype(&typed_scans) scans;
};

using TypedScans = device_rows<language>;

TEST_P(TypedScans, TakeTheirTypesFromTheirPointers) {
  std::vector<std::pair<wf_type, wf_type>> pairs = {{WF_I32, WF_I64}};
  for (wf_type type = WF_I8; type <= WF_F64; ++type)
    pairs.emplace_back(type, type);
  for (const auto &[from, to] : pairs) {
    const items in = random_items(from, WF_SUM, 100, 1);
    items right(to, 0);
    for (const entry which : {exclusive_scan, inclusive_scan}) {
      for (const wf_op op : {WF_SUM, WF_MIN, WF_MAX}) {
        const items part = expected({which, from, op, 0, "", to}, in, items(to, 0));
        right.bytes.insert(right.bytes.end(), part.bytes.begin(), part.bytes.end());
      }
    }
    const device_memory source(queue, in.bytes);
    const device_memory target(queue, right.bytes.size());
    ASSERT_EQ(GetParam().scans(queue, from, to, source.data(), target.data(), in.size()), 0)
        << wf_last_error();
    EXPECT_TRUE(target.read() == right.bytes) << wf_type_name(from) << " into " << wf_type_name(to);
  }
}

const language languages[] = {{{"c11"}, typed_scans_from_c}, {{"cpp"}, typed_scans}};
INSTANTIATE_TEST_SUITE_P(Languages, TypedScans, testing::ValuesIn(languages), row_name());

} // namespace
