// wf_select, wf_select_if, wf_partition and wf_unique.
#include "support/call.hpp"
#include "support/guarded.hpp"
#include "support/user_code.hpp"

namespace {

enum class form { select, partition, unique };

struct selection {
  form which;
  wf_type type;
  size_t n;
  unsigned percent = 50;
  std::string config{};
  bool in_place = false, takes_indices = false;
  size_t offset = 0;
  uint64_t seed = 1;
  size_t capacity = 0;
};

// Runs start where a flag is set, and a few flags are large, since any that is not zero selects.
void draw_input(const selection &row, items &values, items &flags) {
  random_bits random{row.seed};
  for (size_t i = 0; i < row.n; ++i) {
    flags.set_bits(i, random.below(100) < row.percent ? random.pick({1, 1, 2, 128, 255}) : 0);
    const bool repeats = row.which == form::unique && i > 0 && !flags.bits(i);
    values.set_bits(i, row.takes_indices ? i : repeats ? values.bits(i - 1) : random());
  }
}

void check(wf_queue *queue, const selection &row) {
  SCOPED_TRACE(testing::Message() << "form " << int(row.which) << " of " << row.n << " "
                                  << wf_type_name(row.type) << ", " << row.percent << "%, " << row.config
                                  << ", in place " << row.in_place << ", indices " << row.takes_indices
                                  << ", offset " << row.offset << ", capacity " << row.capacity);
  items values(row.type, row.n);
  items flags(WF_U8, row.n);
  draw_input(row, values, flags);
  const items blank = guarded_array::blank(row.type, row.n);
  items kept = row.in_place ? values : blank;
  items others = blank;
  uint64_t count = 0;
  for (size_t i = 0; i < row.n; ++i) {
    if (row.which == form::unique ? i == 0 || values[i] != values[i - 1] : flags.bits(i) != 0)
      kept.set_bits(count++, values.bits(i));
    else if (row.which == form::partition)
      others.set_bits(i - count, values.bits(i));
  }

  if (row.capacity > 0 && row.capacity < row.n) {
    overwrite(kept, row.capacity, slice(row.in_place ? values : blank, row.capacity, row.n - row.capacity));
    overwrite(others, row.capacity, slice(blank, row.capacity, row.n - row.capacity));
  }

  const guarded_array source(queue, values, row.offset), marks(queue, flags, row.offset);
  const guarded_array apart(queue, blank, row.offset / 2), rest(queue, blank, row.offset);
  const guarded_array counted(queue, guarded_array::blank(WF_U64, 1));
  const guarded_array &out = row.in_place ? source : apart;
  const void *in = row.takes_indices ? nullptr : source.data();
  auto *total = counted.data<uint64_t>();
  configured options(row.config);
  options.capacity = row.capacity;
  require(
      row.which == form::unique ? wf_unique(queue, row.type, in, out.data(), row.n, total, options)
      : row.which == form::select
          ? wf_select(queue, row.type, in, marks.data(), out.data(), row.n, total, options)
          : wf_partition(queue, row.type, in, marks.data(), out.data(), rest.data(), row.n, total, options));
  EXPECT_EQ(counted.read().bits(0), count);
  EXPECT_TRUE(out.read().bytes == kept.bytes) << same_bits(out.read(), kept).message();
  EXPECT_TRUE(rest.read().bytes == others.bytes) << same_bits(rest.read(), others).message();
}

using Select = device_test;

TEST_F(Select, ServesEverySizeAndShareByTheTable) {
  for (const form which : {form::select, form::partition, form::unique})
    for (const size_t n : {size_t{0}, size_t{1}, size_t{4096}, capped(on_cpu() ? 20001 : 1000001)})
      for (const unsigned percent : {0, 1, 50, 100})
        check(queue, {which, n % 2 ? WF_F32 : WF_I64, n, percent, "", percent % 2 == 0});
}

TEST_F(Select, NeedsNoMoreRoomThanItsCapacity) {
  std::vector<int32_t> all(1003, 0);
  std::vector<uint8_t> flags(1000, 0);
  for (const int i : {7, 500, 998, 999})
    all[3 + i] = i, flags[i] = 1;
  const device_memory memory(queue, all), marks(queue, flags), count(queue, sizeof(uint64_t));
  int32_t *out = memory.data<int32_t>();
  require(wf_select(queue, WF_I32, out + 3, marks.data(), out, 1000, count.data<uint64_t>(),
                    WF_OPTIONS(.capacity = 3)));
  all[0] = 7, all[1] = 500, all[2] = 998;
  EXPECT_EQ(memory.read<int32_t>(), all);
  EXPECT_EQ(count.read<uint64_t>()[0], 4U);
  EXPECT_TRUE(refused(wf_reduce(queue, WF_I32, WF_SUM, out + 3, out, 9, WF_OPTIONS(.capacity = 3)),
                      WF_ERROR_ARGUMENT, "options.capacity"));
}

TEST_F(Select, AgreesWithTheVendor) {
  if (on_cpu())
    GTEST_SKIP() << "the CPU has no vendor's library";
  for (const form which : {form::select, form::unique})
    for (const wf_type type : {WF_I32, WF_F32}) {
      check(queue, {which, type, capped(100001), 50, "use_vendor=1"});
      EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_VENDOR);
    }
}

using SelectProperty = device_rows<uint64_t>;

TEST_P(SelectProperty, AnyCallMatchesTheReference) {
  random_bits random{random_bits{setting("WAVEFOLD_TEST_SEED", 1)}() ^ random_bits{~GetParam()}()};
  const bool is_unique = GetParam() % 2;
  const auto type = static_cast<wf_type>(WF_I8 + random.below(WF_BF16));
  const unsigned block = random.below(2) ? 1 + random.below(200) : 1U << random.below(9);
  const unsigned per_thread = random.below(2) ? 1 + random.below(12) : 1U << random.below(5);
  const std::string method = random.pick({"direct", "striped", "vectorize", "transpose", "warp_transpose"});
  const size_t tile = size_t{block} * per_thread;
  const unsigned wave_size = random.pick({32, 64});
  for (int i = 0; i < 8; ++i) {
    selection row{is_unique ? form::unique : random.pick({form::select, form::partition}), type,
                  capped(random.below(tile << random.below(on_cpu() ? 7 : 10))),
                  random.pick({0U, 1U, 50U, 99U, 100U})};
    row.config = shape(block, per_thread, "load_method=" + method + random.pick({"", ",prefetch=on"}));
    if (random.below(3) == 0)
      row.config += ",size_limit=" + std::to_string(1 + random.below(9 * tile));
    row.in_place = random.below(2);
    const bool holds_indices = !is_float(type) && decode(type, encode(type, row.n)) == row.n;
    row.takes_indices = !row.in_place && holds_indices && random.below(3) == 0;
    row.offset = random.pick({0, 0, 1, 3});
    row.seed = random();
    row.capacity = random.below(2) * random.below(row.n + 9);
    check(test_queue(wave_size, random.below(100)), row);
  }
}
INSTANTIATE_TEST_SUITE_P(Rounds, SelectProperty,
                         testing::Range<uint64_t>(0, (setting("WAVEFOLD_TEST_ROUNDS", 48) + 3) / 4));

TEST_F(Select, UniqueComparesFloatsAsCDoes) {
  const guarded_array values(queue, items_of(WF_F64, {-0.0L, 0, not_a_number, not_a_number, 1, 1}));
  const device_memory count(queue, sizeof(uint64_t));
  require(wf_unique(queue, WF_F64, values.data(), values.data(), 6, count.data<uint64_t>(), nullptr));
  EXPECT_EQ(count.read<uint64_t>()[0], 4U);
  EXPECT_TRUE(
      same_bits(slice(values.read(), 0, 4), items_of(WF_F64, {-0.0L, not_a_number, not_a_number, 1})));
}

TEST_F(Select, IfGetsEachIndexAndItsOwnValues) {
  const size_t n = capped(10000);
  const uint64_t step = 7;
  const device_memory out(queue, n * sizeof(uint32_t)), count(queue, sizeof(uint64_t));
  const function keep("[](uint32_t x, uint64_t i, uint64_t step) { return x == i && i % step == 3; }", step);
  require(wf_select_if(queue, WF_U32, nullptr, keep, out.data(), n, count.data<uint64_t>(), nullptr));
  ASSERT_EQ(count.read<uint64_t>()[0], (n + 3) / 7);
  const std::vector<uint32_t> indices = out.read<uint32_t>();
  for (size_t i = 0; i < (n + 3) / 7; ++i)
    ASSERT_EQ(indices[i], 7 * i + 3);
}

struct grain {
  int32_t kind, serial, mass;
};

TEST_F(Select, TakesUsersTypes) {
  wf_type type = 0;
  require(wf_type_create("grain",
                         "struct grain { int kind, serial, mass; };\n"
                         "__device__ bool operator==(grain a, grain b) { return a.kind == b.kind; }",
                         sizeof(grain), &type));
  std::vector<grain> grains(capped(9000));
  for (int32_t i = 0; i < static_cast<int32_t>(grains.size()); ++i)
    grains[i] = {i / 3, i, i % 2};
  const device_memory memory(queue, grains), count(queue, sizeof(uint64_t));
  require(
      wf_unique(queue, type, memory.data(), memory.data(), grains.size(), count.data<uint64_t>(), nullptr));
  const uint64_t kinds = count.read<uint64_t>()[0];
  ASSERT_EQ(kinds, (grains.size() + 2) / 3);
  require(wf_select_if(queue, type, memory.data(), function("[](grain g, uint64_t) { return g.mass > 0; }"),
                       memory.data(), kinds, count.data<uint64_t>(), nullptr));
  ASSERT_EQ(count.read<uint64_t>()[0], kinds / 2);
  grains = memory.read<grain>();
  for (int32_t i = 0; i < static_cast<int32_t>(kinds / 2); ++i)
    ASSERT_EQ(grains[i].serial, 6 * i + 3);
}

TEST_F(Select, RefusesBadCallsAndWritesNothing) {
  const std::vector<unsigned char> before(4096, 1);
  const device_memory memory(queue, before);
  unsigned char *in = memory.data(), *flags = in + 1024, *out = in + 2048, *rest = in + 3072;
  auto *count = reinterpret_cast<uint64_t *>(in + 4088);
  const auto refuses = [&](wf_status status, const char *cause) {
    EXPECT_TRUE(refused(status, WF_ERROR_ARGUMENT, cause));
  };
  refuses(wf_select(queue, WF_F32, nullptr, flags, out, 100, count, nullptr), "`in` is NULL");
  refuses(wf_select(queue, WF_I8, nullptr, flags, out, 129, count, nullptr), "indices up to 128");
  refuses(wf_unique(queue, WF_U8, nullptr, out, 257, count, nullptr), "u8 does not hold");
  refuses(wf_select(queue, WF_I32, in, nullptr, out, 100, count, nullptr), "`flags` is NULL");
  refuses(wf_select(queue, WF_I32, in, flags, out, 0, nullptr, nullptr), "`count` is NULL");
  refuses(wf_select(queue, WF_I32, in, flags, in + 4, 100, count, nullptr), "overlap");
  refuses(wf_select(queue, WF_I32, in, out + 399, out, 100, count, nullptr), "overlap");
  refuses(wf_select(queue, WF_I32, in, flags, out, 100, reinterpret_cast<uint64_t *>(out), nullptr),
          "overlap");
  refuses(wf_partition(queue, WF_I32, in, flags, out, nullptr, 100, count, nullptr), "`rest` is NULL");
  refuses(wf_partition(queue, WF_I32, in, flags, out, out + 396, 100, count, nullptr), "overlap");
  refuses(wf_partition(queue, WF_I32, in, flags, out, in, 100, count, nullptr), "overlap");
  refuses(wf_partition(queue, WF_I32, in, flags, out, rest + 1, 100, count, nullptr), "aligned");
  refuses(wf_select_if(queue, WF_I32, in, nullptr, out, 100, count, nullptr), "`keep` is NULL");
  refuses(wf_unique(queue, 0, in, out, 100, count, nullptr), "unknown");
  refuses(wf_unique(nullptr, WF_I32, in, out, 100, count, nullptr), "`queue` is NULL");
  configured options;
  options.out_type = WF_I64;
  refuses(wf_unique(queue, WF_I32, in, out, 100, count, options), "out_type");

  wf_type type = 0;
  require(wf_type_create("incomparable", "struct incomparable { int value; };", 4, &type));
  EXPECT_NE(wf_unique(queue, type, in, out, 100, count, nullptr), WF_OK);
  EXPECT_TRUE(contains(wf_last_error(), "operator=="));
  EXPECT_TRUE(memory.read() == before);
}

} // namespace
