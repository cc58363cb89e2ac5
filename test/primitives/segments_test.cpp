// Each segment gets the bits that it would get alone.
#include "support/call.hpp"
#include "support/guarded.hpp"
#include "support/reference.hpp"
#include "support/user_code.hpp"

namespace {

using offsets = std::vector<uint64_t>;

auto segmented(entry which) {
  return which == reduce           ? wf_segmented_reduce
         : which == exclusive_scan ? wf_segmented_exclusive_scan
                                   : wf_segmented_inclusive_scan;
}

wf_segments rows(size_t count) { return {sizeof(wf_segments), count, nullptr, 0, 0}; }

// With no offset type, the offsets must be those of equal rows.
void check(wf_queue *queue, const call &row, const offsets &starts, wf_type offset_type, uint32_t base = 0) {
  SCOPED_TRACE(testing::Message() << row << ", in " << starts.size() - 1 << " segments");
  const wf_type type = row.result_type();
  const items values = random_items(row.type, row.op, row.n, row.seed);
  const items init = random_items(type, row.op, row.has_init, ~row.seed);
  const size_t count = starts.size() - 1;
  const items blank = guarded_array::blank(type, row.which == reduce ? count : row.n);
  items right = blank;
  if (row.in_place)
    right.bytes = values.bytes;
  for (size_t s = 0; s < count; ++s) {
    const size_t length = starts[s + 1] - starts[s];
    const items totals = running_totals(converted(slice(values, starts[s], length), type), row.op, init);
    overwrite(right, row.which == reduce ? s : starts[s],
              row.which == reduce ? slice(totals, length, 1)
                                  : slice(totals, row.which == inclusive_scan, length));
  }

  items stored(offset_type ? offset_type : WF_U8, starts.size());
  for (size_t i = 0; i < starts.size(); ++i)
    stored.set_bits(i, starts[i] + base);
  const guarded_array in(queue, values, row.in_offset), apart(queue, blank, row.out_offset),
      list(queue, stored);
  const guarded_array &out = row.in_place ? in : apart;
  const wf_segments segments{sizeof segments, count, offset_type ? list.data() : nullptr, offset_type, base};
  configured options(row.config);
  options.out_type = row.out_type;
  options.init = row.has_init ? init.bytes.data() : nullptr;
  require(segmented(row.which)(queue, row.type, row.op, in.data(), out.data(), row.n, &segments, options));
  items got(type, 0);
  got.bytes = out.read().bytes;
  EXPECT_TRUE(same_bits(got, right));
}

template <class Length> offsets offsets_of(size_t n, Length length) {
  offsets starts{0};
  while (starts.back() < n)
    starts.push_back(std::min<uint64_t>(starts.back() + length(), n));
  return starts;
}

using Segments = device_rows<entry>;

TEST_P(Segments, OfAnyLengthsGetTheirOwnBits) {
  const call row{GetParam(), WF_F32, WF_SUM, capped(on_cpu() ? 60000 : 3000000)};
  random_bits random{1};
  check(queue, row, {0, row.n}, WF_U32);
  check(queue, row, offsets_of(row.n, [&] { return uint64_t(1 / (1 - random.fraction())); }), WF_I64);
  check(queue, row, offsets_of(row.n, [&] { return random.below(4) ? 0 : random.below(9000); }), WF_I32);
  for (const size_t length : {1, 4, 32, 1000, 4096, 10000}) {
    call equal = row;
    equal.n = std::min(row.n / length, size_t{20000}) * length;
    check(queue, equal, offsets_of(equal.n, [&] { return length; }), 0);
  }
}

TEST_P(Segments, MayBeAMillionShortOnes) {
  const size_t count = capped(1000000);
  std::vector<uint32_t> starts(count + 1), values, right;
  for (uint32_t s = 0; s < count; ++s) {
    const uint32_t length = s * 2654435761U >> 30;
    starts[s + 1] = starts[s] + length;
    values.insert(values.end(), length, s);
    for (uint32_t i = 0; i < (GetParam() == reduce ? 1 : length); ++i)
      right.push_back(s * (GetParam() == reduce ? length : i + (GetParam() == inclusive_scan)));
  }
  const device_memory in(queue, values), list(queue, starts), out(queue, right.size() * sizeof(uint32_t));
  const wf_segments segments{sizeof segments, count, list.data(), WF_U32, 0};
  require(
      segmented(GetParam())(queue, WF_U32, WF_SUM, in.data(), out.data(), values.size(), &segments, nullptr));
  EXPECT_TRUE(out.read<uint32_t>() == right);
}

TEST_P(Segments, MayBeEmptyOrNone) {
  call row{GetParam(), WF_I64, WF_SUM, 0};
  row.has_init = true;
  check(queue, row, {0}, 0);
  check(queue, row, {0, 0, 0}, 0);
  check(queue, row, {0, 0, 0}, WF_U64, 1);
  row.n = 10;
  check(queue, row, {0}, WF_I32);
  check(queue, row, {0, 0, 0}, WF_I32);
  check(queue, row, {10, 10, 10}, WF_I32);
}

TEST_P(Segments, LieWhereTheirOffsetsSay) {
  const call row{GetParam(), WF_F64, WF_SUM, capped(40000)};
  for (const uint32_t base : {0, 1}) {
    check(queue, row, {2, 4, 6}, WF_I32, base);
    check(queue, row, {row.n / 2 + 1, row.n / 2 + 1, row.n - 7, row.n}, WF_U64, base);
  }
}

TEST_P(Segments, MayNearlyAllBeEmpty) {
  const call row{GetParam(), WF_F32, WF_SUM, 1000};
  offsets starts;
  for (const uint64_t start : {0, 1, 40, 41, 999, 1000})
    starts.insert(starts.end(), capped(50000), start);
  check(queue, row, starts, WF_U32);
}

// Over 20000 ones. The first segment is always good, and has 4 of them.
void expect_report(wf_queue *queue, entry which, const std::vector<exact> &given, wf_type offset_type,
                   const char *value, uint32_t base = 0, const char *config = "") {
  constexpr size_t n = 20000;
  const guarded_array in(queue, items_of(WF_I32, std::vector<exact>(n, 1)));
  const guarded_array out(queue, guarded_array::blank(WF_I32, which == reduce ? given.size() - 1 : n));
  const guarded_array list(queue, items_of(offset_type, given));
  const wf_segments segments{sizeof segments, given.size() - 1, list.data(), offset_type, base};
  require(segmented(which)(queue, WF_I32, WF_SUM, in.data(), out.data(), n, &segments, configured(config)));
  EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, value));
  EXPECT_TRUE(contains(wf_last_error(), "an earlier wf_segmented_"));
  EXPECT_EQ(wf_queue_wait(queue), WF_OK) << "it is reported once";
  const items got = out.read();
  EXPECT_TRUE(given[0] != base || got[which == reduce ? 0 : 3] == (which == exclusive_scan ? 3 : 4));
}

TEST_P(Segments, ReportOffsetsThatFallOrLeaveTheArray) {
  expect_report(queue, GetParam(), {0, 4, 1, 5}, WF_U32, "value 1:");
  expect_report(queue, GetParam(), {0, 4, 20001}, WF_I64, "value 20001:");
  expect_report(queue, GetParam(), {1, 5, 20002}, WF_I32, "value 20002:", 1);
  expect_report(queue, GetParam(), {0, 4, 8}, WF_I32, "value 0:", 1);
  expect_report(queue, GetParam(), {0, 4, -3}, WF_I32, "value -3:");
  expect_report(queue, GetParam(), {-1, 4}, WF_I64, "value -1:");
  expect_report(queue, GetParam(), {0, 4, 0x1p32L + 8}, WF_U64, "value 4294967304:");
  expect_report(queue, GetParam(), {0, 4, 0x1p64L - 1}, WF_U64, "value 18446744073709551615:");
  random_bits random{2};
  std::vector<exact> noise{0, 4};
  while (noise.size() < 30000)
    noise.push_back(random.below(30000));
  expect_report(queue, GetParam(), noise, WF_I64, "must not fall");
  check(queue, {GetParam(), WF_I32, WF_SUM, 20000}, {0, 9000, 20000}, WF_I32);
}

// Few offsets are checked by every tile, and many by a launch of their own.
TEST_P(Segments, BeforeTheFirstBadOffsetKeepTheirResults) {
  for (const size_t good : {size_t{5}, capped(40000)}) {
    const size_t n = 3 * good + 9000;
    std::vector<int32_t> starts(2 * good + 1), right(GetParam() == reduce ? good : 3 * good);
    for (size_t s = 0; s < starts.size(); ++s)
      starts[s] =
          static_cast<int32_t>(s <= good ? 3 * s : (starts.size() - s) % 7); // these mislead any search
    for (size_t i = 0; i < right.size(); ++i)
      right[i] = GetParam() == reduce ? 3 : static_cast<int32_t>(i % 3) + (GetParam() == inclusive_scan);
    const device_memory in(queue, std::vector<int32_t>(n, 1)), out(queue, std::vector<int32_t>(n, -1)),
        list(queue, starts);
    const wf_segments segments{sizeof segments, starts.size() - 1, list.data(), WF_I32, 0};
    require(segmented(GetParam())(queue, WF_I32, WF_SUM, in.data(), out.data(), n, &segments, nullptr));
    EXPECT_EQ(queue.last_call().launches, good > 5 ? 2 : 1);
    const std::string first_bad = "value " + std::to_string(starts[good + 1]) + ":";
    EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, first_bad));
    std::vector<int32_t> got = out.read<int32_t>();
    got.resize(right.size());
    EXPECT_TRUE(got == right) << good << " good segments";
    check(queue, {GetParam(), WF_I32, WF_SUM, n}, offsets_of(n, [] { return 2; }), WF_I32);
  }
}

TEST_P(Segments, ReportAtTheNextCopyOrCall) {
  const device_memory memory(queue, std::vector<int32_t>{0, 9, 1, 1, 0, 0});
  int32_t *offsets = memory.data<int32_t>(), host = 0;
  const wf_segments segments{sizeof segments, 1, offsets, WF_I32, 0};
  const auto call = [&] {
    return segmented(GetParam())(queue, WF_I32, WF_SUM, offsets + 2, offsets + 4, 2, &segments, nullptr);
  };
  require(call());
  EXPECT_TRUE(refused(wf_copy(queue, &host, offsets, sizeof host), WF_ERROR_ARGUMENT, "value 9:"));
  require(call());
  { const device_memory waits_as_it_is_freed(queue, 1); }
  EXPECT_TRUE(refused(wf_reduce(queue, WF_I32, WF_SUM, offsets, offsets + 4, 2, nullptr), WF_ERROR_ARGUMENT,
                      "value 9:"));
  EXPECT_EQ(wf_queue_wait(queue), WF_OK);
}

TEST_P(Segments, TakeAUsersOperatorAndMap) {
  wf_op last = 0; // associative, and far from commutative
  const int32_t none = 0;
  require(wf_op_create(WF_I32, "[](int a, int b) { return b ? b : a; }", &none, &last));
  const size_t length = capped(5000);
  const device_memory out(queue, 3 * length * sizeof(int32_t));
  const function map("[](int, uint64_t i) { return i % 7 ? 0 : int(i + 1); }");
  const device_memory in(queue, std::vector<int32_t>(3 * length));
  configured options;
  options.map = map;
  const wf_segments segments = rows(3);
  require(segmented(GetParam())(queue, WF_I32, last, in.data(), out.data(), 3 * length, &segments, options));
  const std::vector<int32_t> got = out.read<int32_t>();
  for (size_t i = 0; i < (GetParam() == reduce ? 3 : 3 * length); ++i) {
    const size_t start = GetParam() == reduce ? i * length : i / length * length;
    const size_t end = GetParam() == reduce ? start + length : i + (GetParam() == inclusive_scan);
    const size_t marked = (end - 1) / 7 * 7;
    ASSERT_EQ(got[i], end > start && marked >= start ? int32_t(marked + 1) : 0) << i;
  }
}

TEST_P(Segments, NeedLittleScratch) {
  const size_t n = capped(1 << 22), count = n / 64;
  const device_memory in(queue, n * sizeof(float)), out(queue, n * sizeof(float));
  const device_memory list(queue, std::vector<uint64_t>(count + 1));
  const wf_segments segments{sizeof segments, count, list.data(), WF_U64, 0};
  require(segmented(GetParam())(queue, WF_F32, WF_SUM, in.data(), out.data(), n, &segments, nullptr));
  EXPECT_LT(queue.last_call().scratch_bytes, std::max<size_t>(n * sizeof(float) / 50 + 16 * count, 1 << 20));
}

TEST_P(Segments, RefuseBadCallsAndWriteNothing) {
  const std::vector<unsigned char> before(4096, 1);
  const device_memory memory(queue, before);
  unsigned char *in = memory.data(), *out = in + 2048;
  const auto refuses = [&](const wf_segments &segments, const char *cause,
                           const wf_options *options = nullptr) {
    EXPECT_TRUE(refused(segmented(GetParam())(queue, WF_I32, WF_SUM, in, out, 100, &segments, options),
                        WF_ERROR_ARGUMENT, cause));
  };
  refuses(rows(7), "does not divide into 7 equal rows");
  refuses(rows(0), "does not divide into 0 equal rows");
  refuses({0, 10, nullptr, 0, 0}, "struct_size");
  refuses({sizeof(wf_segments), 10, nullptr, 0, 2}, "segments.base is 2");
  refuses({sizeof(wf_segments), SIZE_MAX, in, WF_U64, 0}, "segments.count");
  refuses({sizeof(wf_segments), 10, in, WF_F32, 0}, "offset_type is f32");
  refuses({sizeof(wf_segments), 10, in, 0, 0}, "offset_type is not set");
  refuses({sizeof(wf_segments), 10, in + 4, WF_I64, 0}, "aligned");
  refuses({sizeof(wf_segments), 10, out, WF_I32, 0}, "overlap");
  configured options;
  options.total = in + 4000;
  refuses(rows(10), "total", options);
  out = GetParam() == reduce ? in : in + 4;
  refuses(rows(10), "overlap");
  EXPECT_TRUE(refused(segmented(GetParam())(queue, WF_I32, WF_SUM, in, out, 100, nullptr, nullptr),
                      WF_ERROR_ARGUMENT, "`segments` is NULL"));
  EXPECT_TRUE(memory.read() == before);
}
INSTANTIATE_TEST_SUITE_P(Calls, Segments, testing::Values(inclusive_scan, exclusive_scan, reduce),
                         row_name());

using OwnedSegments = device_test;

// Owners are waves or blocks, and launch with the tiles or before them. A few segments are too long for any.
TEST_F(OwnedSegments, GetTheirOwnBits) {
  random_bits random{3};
  for (const size_t count : {20, 300})
    for (const size_t mean : {400, 900}) {
      offsets starts{random.below(5)};
      for (size_t s = 0; s < count; ++s)
        starts.push_back(starts.back() +
                         (s % 300 == 7 || s == 8 ? 40000 + random.below(2000) : random.below(2 * mean)));
      call row{reduce, WF_F32, WF_SUM, starts.back() + 3, shape(16, 1)};
      row.has_init = true;
      check(queue, row, starts, WF_I64, 1);
      row.config = shape(128, 4);
      check(queue, row, starts, WF_U32);
    }
}

// Under this shape a team of lanes holds 256 items of 4 bytes.
TEST_F(OwnedSegments, ThatAreShortRowsGetTheirOwnBits) {
  for (const wf_type type : {WF_F32, WF_I64, WF_F16})
    for (const size_t length : {63, 64, 128, 201, 255, 256, 257}) {
      call row{reduce, type, WF_SUM, 37 * length, shape(128, 4)};
      row.has_init = length % 2;
      row.in_offset = length == 128;
      check(queue, row, offsets_of(row.n, [&] { return length; }), 0);
    }
}

// The later offsets make long segments that overlap the good ones, and would share their slots.
TEST_F(OwnedSegments, BeforeTheFirstBadOffsetKeepTheirResults) {
  for (const size_t good : {6, 520}) {
    std::vector<int32_t> starts{0}, right;
    for (size_t s = 0; s < good; ++s) {
      right.push_back(s == 2 || s == 3 ? 50000 : 400);
      starts.push_back(starts.back() + right.back());
    }
    const int32_t n = starts.back();
    starts.insert(starts.end(), {7, n, 150, n - 1, 0, 60000});
    const device_memory in(queue, std::vector<int32_t>(n, 1)), out(queue, starts.size() * sizeof(int32_t)),
        list(queue, starts);
    wf_segments segments{sizeof segments, starts.size() - 1, list.data(), WF_I32, 0};
    const configured config(shape(16, 1));
    require(wf_segmented_reduce(queue, WF_I32, WF_SUM, in.data(), out.data(), n, &segments, config));
    EXPECT_EQ(queue.last_call().launches, good > 6 ? 2 : 1);
    EXPECT_TRUE(refused(wf_queue_wait(queue), WF_ERROR_ARGUMENT, "value 7:"));
    std::vector<int32_t> got = out.read<int32_t>();
    got.resize(good);
    EXPECT_EQ(got, right);
    check(queue, {reduce, WF_I32, WF_SUM, size_t(n), shape(16, 1)}, {0, 200, size_t(n)}, WF_I32);
  }
}

using SegmentsVendor = device_test;

TEST_F(SegmentsVendor, Agrees) {
  if (on_cpu())
    GTEST_SKIP() << "the CPU has no vendor's library";
  const call row{reduce, WF_I32, WF_SUM, capped(100000), "use_vendor=1"};
  check(queue, row, {2, 4, 4, 9000, row.n}, WF_I32, 1);
  EXPECT_EQ(queue.last_call().kernel_origin, WF_KERNEL_VENDOR);
  expect_report(queue, reduce, {0, 4, 1, 5}, WF_I32, "value 1:", 0, "use_vendor=1");
  check(queue, row, offsets_of(row.n, [] { return 100; }), 0);
}

using SegmentsProperty = device_rows<uint64_t>;

TEST_P(SegmentsProperty, AnyCallMatchesTheReference) {
  random_bits random{random_bits{setting("WAVEFOLD_TEST_SEED", 1)}() ^ random_bits{~GetParam()}()};
  call kernel{GetParam() % 2 ? reduce : inclusive_scan,
              random.pick({WF_F32, WF_F32, WF_F64, WF_F16, WF_I8, WF_U16, WF_I64}), WF_SUM};
  if (random.below(3) == 0)
    kernel.op = random.pick({WF_MIN, WF_MAX, WF_PRODUCT});
  if (random.below(4) == 0)
    kernel.out_type = random.pick({WF_F32, WF_F64});
  const unsigned block = 1U << random.below(8), per_thread = 1U << random.below(block < 64 ? 7 : 5);
  const std::string method = random.pick({"direct", "striped", "vectorize", "transpose", "warp_transpose"});
  const size_t tile = size_t{block} * per_thread;
  const unsigned wave_size = random.pick({32, 64});
  for (int i = 0; i < 8; ++i) {
    call row = kernel;
    if (row.which != reduce && random.below(2))
      row.which = exclusive_scan;
    row.n = capped(random.below(tile << random.below(on_cpu() ? 8 : 11)));
    row.config = shape(block, per_thread, "load_method=" + method + random.pick({"", ",prefetch=on"}));
    if (random.below(3) == 0)
      row.config += ",size_limit=" + std::to_string(1 + random.below(9 * tile));
    row.in_place = row.which != reduce && !row.out_type && random.below(2);
    row.has_init = random.below(2);
    row.in_offset = random.pick({0, 0, 1});
    row.out_offset = random.pick({0, 0, 3});
    row.seed = random();
    const size_t longest = random.pick({size_t{8}, tile, 3 * tile, 100 * tile});
    offsets starts = offsets_of(row.n - random.below(2) * (row.n / 9), [&] {
      const size_t length = random.below(2 + (longest >> random.below(4)));
      return random.below(4) ? length : length / tile * tile;
    });
    if (random.below(2))
      starts.erase(starts.begin(), starts.begin() + random.below(starts.size()));
    check(test_queue(wave_size, random.below(100)), row, starts,
          random.pick({WF_I32, WF_U32, WF_I64, WF_U64}), random.below(2));
  }
}
INSTANTIATE_TEST_SUITE_P(Rounds, SegmentsProperty,
                         testing::Range<uint64_t>(0, (setting("WAVEFOLD_TEST_ROUNDS", 48) + 3) / 4));

} // namespace
