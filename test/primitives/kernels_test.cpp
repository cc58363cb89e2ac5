// A row here is one kernel. Each is checked against the reference at the sizes around its tile's edges,
// with everything that needs no other kernel drawn afresh for each call.
#include "support/call.hpp"

namespace {

constexpr entry primitives[] = {inclusive_scan, reduce, left_difference};
constexpr const char *methods[] = {"direct", "striped", "vectorize", "transpose", "warp_transpose"};

struct kernel {
  call row;
  unsigned wave_size = 32;
  size_t most_tiles = 5;
  bool needs_cpu = false;
};

std::ostream &operator<<(std::ostream &out, const kernel &it) {
  call row = it.row;
  for (const std::string_view noise : {"block_size=", "items_per_thread=", "_method", "pipeline_"})
    for (size_t at = 0; (at = row.config.find(noise)) != std::string::npos;)
      row.config.erase(at, noise.size());
  return out << row << (it.wave_size == 64 ? " wave 64" : "");
}

using Kernel = device_rows<kernel>;

TEST_P(Kernel, MatchesTheReference) {
  auto [row, wave_size, most_tiles, needs_cpu] = GetParam();
  if (needs_cpu && !on_cpu())
    GTEST_SKIP() << "a GPU's work-item cannot hold this many items";
  random_bits random{setting("WAVEFOLD_TEST_SEED", 1)};
  for (const char c : testing::PrintToString(GetParam()))
    random.state += random() + c;
  const uint64_t schedule = 1 + random.below(1000);
  SCOPED_TRACE("WAVEFOLD_CPU_SCHEDULE=" + std::to_string(schedule));
  queue = test_queue(wave_size, schedule);

  const size_t tile = tile_of(queue, row);
  row.n = capped(3 * tile);
  ASSERT_TRUE(matches_reference(queue, row));
  for (const size_t n : {size_t{0}, size_t{1}, size_t{2}, tile / 2 + 1, tile - 1, tile, tile + 1, 2 * tile,
                         3 * tile - 1, most_tiles * tile + random.below(tile)}) {
    row.n = capped(n);
    ASSERT_TRUE(matches_reference(queue, varied(row, tile, random)));
  }
}

// Three parameters have a large product. The gate takes the third of it where their numbers add up to a
// multiple of 3, in which each value of any parameter still meets each value of the other two.
enum tier { gate, full };
tier tier_of(size_t a, size_t b, size_t one_of_three) {
  return (a + b + one_of_three) % 3 == 0 ? gate : full;
}

std::vector<kernel> types_and_operators(tier wanted) {
  std::vector<kernel> rows;
  for (size_t form = 0; form < 3; ++form) {
    const entry which = primitives[form];
    for (wf_type type = WF_I8; type <= WF_BF16; ++type) {
      for (wf_op op = WF_SUM; op <= (combines(which) ? WF_XOR : WF_SUBTRACT); ++op) {
        const bool is_everyday = op == WF_SUBTRACT || (combines(which) && op <= WF_MAX);
        if ((!is_float(type) || op < WF_AND || op > WF_XOR) &&
            wanted == (is_everyday ? gate : tier_of(type, op, form)))
          rows.push_back({{which, type, op}});
      }
    }
  }
  return rows;
}
INSTANTIATE_TEST_SUITE_P(Types, Kernel, testing::ValuesIn(types_and_operators(gate)), row_name());
INSTANTIATE_TEST_SUITE_P(FullTypes, Kernel, testing::ValuesIn(types_and_operators(full)), row_name());

std::vector<kernel> conversions() {
  const std::string lanes = shape(64, 8, "load_method=vectorize,store_method=transpose");
  std::vector<kernel> rows = {
      {{inclusive_scan, WF_I16, WF_MAX, 0, "", WF_U64}},
      {{inclusive_scan, WF_U32, WF_MIN, 0, "", WF_I32}},
      {{inclusive_scan, WF_I64, WF_MIN, 0, lanes, WF_I8}},
      {{inclusive_scan, WF_I32, WF_SUM, 0, "", WF_F32}},
      {{inclusive_scan, WF_U8, WF_SUM, 0, lanes, WF_F64}},
      {{inclusive_scan, WF_F64, WF_SUM, 0, "", WF_F32}},
      {{inclusive_scan, WF_F16, WF_SUM, 0, lanes, WF_F32}},
      {{inclusive_scan, WF_F32, WF_SUM, 0, "", WF_BF16}},
      {{reduce, WF_U64, WF_SUM, 0, "", WF_F32}},
      {{reduce, WF_BF16, WF_SUM, 0, lanes, WF_F64}},
      {{reduce, WF_U32, WF_MAX, 0, "", WF_I16}},
      {{left_difference, WF_I8, WF_SUBTRACT, 0, lanes, WF_I64}},
      {{left_difference, WF_U64, WF_MIN, 0, lanes, WF_U16}},
      {{left_difference, WF_BF16, WF_SUBTRACT, 0, "", WF_F16}},
  };
  for (const entry which : {inclusive_scan, reduce})
    for (const wf_type counts : {WF_I8, WF_U8, WF_I32, WF_U32})
      for (const wf_type offsets : {WF_I32, WF_U64})
        rows.push_back({{which, counts, WF_SUM, 0, "", offsets}});
  return rows;
}
INSTANTIATE_TEST_SUITE_P(Conversions, Kernel, testing::ValuesIn(conversions()), row_name());

// Two waves a block, and two 16-byte accesses a work-item, so that no two methods are alike.
std::vector<kernel> method_pairs(tier wanted) {
  std::vector<kernel> rows;
  for (size_t load = 0; load < std::size(methods); ++load) {
    const std::string loading = std::string("load_method=") + methods[load];
    if (wanted == gate)
      rows.push_back({{reduce, WF_F32, WF_SUM, 0, shape(64, 8, loading)}});
    for (size_t store = 0; store < std::size(methods); ++store) {
      const std::string pair = loading + ",store_method=" + methods[store];
      const unsigned wave_size = (load + store) % 2 ? 64 : 32;
      const kernel forms[] = {
          {{inclusive_scan, WF_F32, WF_SUM, 0, shape(2 * wave_size, 8, pair)}, wave_size},
          {{inclusive_scan, WF_F32, WF_SUM, 0, shape(64, 8, pair + ",pipeline_depth=6")}, 32, 37},
          {{left_difference, WF_I32, WF_SUBTRACT, 0, shape(2 * wave_size, 8, pair)}, wave_size}};
      for (size_t form = 0; form < 3; ++form)
        if (wanted == tier_of(load, store, form))
          rows.push_back(forms[form]);
    }
  }
  return rows;
}
INSTANTIATE_TEST_SUITE_P(Methods, Kernel, testing::ValuesIn(method_pairs(gate)), row_name());
INSTANTIATE_TEST_SUITE_P(FullMethods, Kernel, testing::ValuesIn(method_pairs(full)), row_name());

const std::string vectorized = "load_method=vectorize,store_method=vectorize";
const std::string by_waves = "load_method=warp_transpose,store_method=striped";

const kernel odd_shapes[] = {
    {{left_difference, WF_I32, WF_SUBTRACT, 0, shape(64, 19)}},
    {{left_difference, WF_U8, WF_SUBTRACT, 0, shape(64, 19, vectorized)}, 64},
    {{left_difference, WF_F64, WF_SUBTRACT, 0, shape(1024, 5)}, 64, 2},
    {{left_difference, WF_I16, WF_SUBTRACT, 0, shape(7, 3)}, 32, 60},
    {{left_difference, WF_F32, WF_SUBTRACT, 0, shape(100, 2, by_waves)}},
    {{left_difference, WF_U8, WF_SUBTRACT, 0, shape(96, 24, vectorized)}, 64},
    {{left_difference, WF_I64, WF_SUBTRACT, 0, shape(1, 1)}, 32, 1000},
};
INSTANTIATE_TEST_SUITE_P(OddShapes, Kernel, testing::ValuesIn(odd_shapes), row_name());

// A scan's totals form groups of as many as a wave has lanes, so that many tiles squared reach a third level.
const kernel power_of_two_shapes[] = {
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(1, 1)}, 32, 3000},
    {{inclusive_scan, WF_F64, WF_SUM, 0, shape(1, 4, "pipeline_depth=6")}, 32, 3000},
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(2, 2)}, 32, 1100},
    {{inclusive_scan, WF_F16, WF_SUM, 0, shape(4, 16, "pipeline_depth=6")}, 32, 300},
    {{inclusive_scan, WF_F64, WF_SUM, 0, shape(32, 1)}, 32, 1100},
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(64, 2, "pipeline_depth=6")}, 32, 1100},
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(64, 1)}, 64, 4200},
    {{inclusive_scan, WF_I64, WF_SUM, 0, shape(128, 4, vectorized + ",pipeline_depth=4")}, 64, 140},
    {{inclusive_scan, WF_U8, WF_SUM, 0, shape(256, 32, vectorized + ",pipeline_depth=3")}, 32, 40},
    {{inclusive_scan, WF_I32, WF_MAX, 0, shape(256, 16, vectorized)}, 32, 40},
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(1024, 4)}, 32, 2},
    {{inclusive_scan, WF_F64, WF_PRODUCT, 0, shape(1024, 2, by_waves + ",pipeline_depth=2")}, 64, 2},
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(32, 128, vectorized)}},
    {{reduce, WF_F32, WF_SUM, 0, shape(1, 1)}, 32, 5000},
    {{reduce, WF_F64, WF_SUM, 0, shape(2, 2)}, 32, 5000},
    {{reduce, WF_F32, WF_SUM, 0, shape(32, 1)}, 32, 1100},
    {{reduce, WF_I8, WF_MIN, 0, shape(256, 64, vectorized)}, 64},
    {{reduce, WF_F64, WF_SUM, 0, shape(1024, 2)}, 64, 3},
};
INSTANTIATE_TEST_SUITE_P(Shapes, Kernel, testing::ValuesIn(power_of_two_shapes), row_name());

// Odd and even powers of two join their subtrees differently, and tile 255 takes its nine totals in three
// passes.
const kernel serial_tiles[] = {
    {{inclusive_scan, WF_F32, WF_SUM, 0, shape(1, 512)}, 32, 300, true},
    {{inclusive_scan, WF_F64, WF_PRODUCT, 0, shape(1, 1024)}, 32, 20, true},
    {{inclusive_scan, WF_F16, WF_MIN, 0, shape(1, 512)}, 32, 20, true},
    {{inclusive_scan, WF_I8, WF_SUM, 0, shape(1, 512)}, 32, 300, true},
    {{reduce, WF_F32, WF_SUM, 0, shape(1, 512)}, 32, 300, true},
    {{left_difference, WF_I16, WF_SUBTRACT, 0, shape(1, 257)}, 32, 20, true},
};
INSTANTIATE_TEST_SUITE_P(SerialTiles, Kernel, testing::ValuesIn(serial_tiles), row_name());

} // namespace
