// Draws whole calls at random. A round is one kernel, and is a test of its own so that rounds share cores.
#include "support/call.hpp"

namespace {

constexpr int calls_per_kernel = 8;

wf_method any_method(random_bits &random) { return static_cast<wf_method>(WF_DIRECT + random.below(5)); }

// Tiles stay within 48 KiB, which every device has.
wf_config draw_config(entry which, size_t item_bytes, random_bits &random) {
  auto config = sized<wf_config>();
  do {
    const bool odd = !combines(which) && random.below(3) > 0;
    config.block_size = odd ? 1 + random.below(300) : 1U << random.below(10);
    config.items_per_thread = odd ? 1 + random.below(24) : 1U << random.below(6);
    config.pipeline_depth = which == inclusive_scan && random.below(2) ? 2 + random.below(5) : 1;
  } while (item_bytes * config.block_size * config.items_per_thread * config.pipeline_depth > 48 << 10);
  config.load_method = any_method(random);
  config.store_method = any_method(random);
  return config;
}

call draw_kernel(random_bits &random) {
  const auto any_type_from = [&](wf_type first) {
    return static_cast<wf_type>(first + random.below(WF_BF16 - first + 1));
  };
  call row{random.pick({inclusive_scan, inclusive_scan, reduce, left_difference}), any_type_from(WF_I8),
           WF_SUM};
  if (random.below(3) == 0)
    row.out_type = any_type_from(is_float(row.type) ? WF_F32 : WF_I8);
  if (!is_float(row.result_type()))
    row.op = static_cast<wf_op>(WF_SUM + random.below(WF_XOR - WF_SUM + 1));
  else if (random.below(2))
    row.op = random.pick({WF_MIN, WF_MAX, WF_PRODUCT});
  if (!combines(row.which) && random.below(2))
    row.op = WF_SUBTRACT;
  row.config = formatted(
      draw_config(row.which, std::max(wf_type_size(row.type), wf_type_size(row.result_type())), random));
  return row;
}

using Property = device_rows<uint64_t>;

TEST_P(Property, AnyCallMatchesTheReference) {
  const uint64_t seed = setting("WAVEFOLD_TEST_SEED", 1);
  random_bits random{random_bits{seed}() ^ random_bits{~GetParam()}()};
  call row = draw_kernel(random);
  const unsigned wave_size = random.pick({32, 64});
  const size_t tile = tile_of(queue, row);
  for (int i = 0; i < calls_per_kernel; ++i) {
    const uint64_t schedule = random.below(100);
    row.n = capped(random.below(tile << random.below(on_cpu() ? 7 : 10)));
    ASSERT_TRUE(matches_reference(test_queue(wave_size, schedule), varied(row, tile, random)))
        << "wave size " << wave_size << ", schedule " << schedule << ", WAVEFOLD_TEST_SEED=" << seed;
  }
}
constexpr uint64_t in_the_gate = 16;
INSTANTIATE_TEST_SUITE_P(Rounds, Property, testing::Range<uint64_t>(0, in_the_gate));
INSTANTIATE_TEST_SUITE_P(FullRounds, Property,
                         testing::Range(in_the_gate, setting("WAVEFOLD_TEST_ROUNDS", 48)));

} // namespace
