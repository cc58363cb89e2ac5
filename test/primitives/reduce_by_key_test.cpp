// Each run of equal keys gets the bits that it would get alone.
#include "support/call.hpp"
#include "support/guarded.hpp"
#include "support/reference.hpp"
#include "support/user_code.hpp"

namespace {

struct reduced {
  items keys, totals;
  uint64_t count;
};

struct by_key {
  items keys, values;
  wf_op op = WF_SUM;
  size_t capacity = 0, key_offset = 0;
  items init{values.type, 0};
  std::string config{};

  size_t room() const { return capacity > 0 ? std::min(capacity, keys.size()) : keys.size(); }
  reduced blank() const {
    return {guarded_array::blank(keys.type, room()), guarded_array::blank(values.type, room()), 0};
  }

  reduced run(wf_queue *queue) const {
    const guarded_array keys_in(queue, keys, key_offset), in(queue, values),
        keys_out(queue, blank().keys, key_offset), out(queue, blank().totals),
        count(queue, guarded_array::blank(WF_U64, 1));
    configured options(config);
    options.capacity = capacity;
    options.init = init.size() > 0 ? init.bytes.data() : nullptr;
    require(wf_reduce_by_key(queue, keys.type, values.type, op, keys_in.data(), in.data(), keys_out.data(),
                             out.data(), keys.size(), count.data<uint64_t>(), options));
    return {keys_out.read(), out.read(), count.read().bits(0)};
  }

  reduced expected() const {
    reduced right = blank();
    for (size_t start = 0, end = 1; start < keys.size(); start = end++, ++right.count) {
      while (end < keys.size() && keys[end] == keys[end - 1])
        ++end;
      if (right.count >= room())
        continue;
      overwrite(right.keys, right.count, slice(keys, start, 1));
      overwrite(right.totals, right.count,
                slice(running_totals(slice(values, start, end - start), op, init), end - start, 1));
    }
    return right;
  }
};

void expect_same(const reduced &got, const reduced &right) {
  EXPECT_EQ(got.count, right.count);
  EXPECT_TRUE(same_bits(got.keys, right.keys));
  EXPECT_TRUE(same_bits(got.totals, right.totals));
}

// Keys come back, so that runs are not groups.
template <class Length> items keys_in_runs(wf_type type, size_t n, Length length) {
  items keys(type, n);
  for (size_t i = 0, run = 0; i < n; ++run)
    for (size_t left = length(); left > 0 && i < n; --left)
      keys.set(i++, static_cast<exact>(run % 3) - 1);
  return keys;
}

using ReduceByKey = device_test;

TEST_F(ReduceByKey, CombinesRunsAndNotGroups) {
  by_key call{items_of(WF_I32, {1, 1, 2, 1}), items_of(WF_F32, {1, 2, 3, 4})};
  call.capacity = 3;
  expect_same(call.run(queue), {items_of(WF_I32, {1, 2, 1}), items_of(WF_F32, {3, 3, 4}), 3});
  call.capacity = 2;
  call.init = items_of(WF_F32, {10});
  expect_same(call.run(queue), {items_of(WF_I32, {1, 2}), items_of(WF_F32, {13, 13}), 3});
}

TEST_F(ReduceByKey, ComparesFloatKeysAsCDoes) {
  by_key call{items_of(WF_F32, {not_a_number, not_a_number, -0.0L, 0}), items_of(WF_I32, {1, 2, 3, 4})};
  call.capacity = 3;
  expect_same(call.run(queue),
              {items_of(WF_F32, {not_a_number, not_a_number, -0.0L}), items_of(WF_I32, {1, 2, 7}), 3});
}

TEST_F(ReduceByKey, CountsNoRunsAmongNoItems) {
  const device_memory count(queue, std::vector<uint64_t>{7});
  require(wf_reduce_by_key(queue, WF_I32, WF_F32, WF_SUM, nullptr, nullptr, nullptr, nullptr, 0,
                           count.data<uint64_t>(), nullptr));
  EXPECT_EQ(count.read<uint64_t>()[0], 0U);
}

struct pairing : named {
  wf_type key_type, type;
  wf_op op;
  std::string config;
};
using RunsOfKeys = device_rows<pairing>;

TEST_P(RunsOfKeys, GetTheBitsThatTheyWouldGetAlone) {
  const pairing &row = GetParam();
  by_key{items(row.key_type, 1), items(row.type, 1), row.op, 0, 0, items(row.type, 0), row.config}.run(queue);
  const size_t tile = size_t{queue.last_config().block_size} * queue.last_config().items_per_thread;
  random_bits random{tile};
  for (const size_t n : {size_t{1}, tile - 1, tile, tile + 1, 5 * tile - 1, 7 * tile + 3}) {
    for (const size_t longest : {size_t{1}, size_t{40}, tile - 1, 3 * tile, n}) {
      SCOPED_TRACE(testing::Message() << n << " items, in runs of up to " << longest);
      const auto length = [&] {
        return random.below(2) || longest == n ? longest : 1 + random.below(longest);
      };
      by_key call{keys_in_runs(row.key_type, n, length), random_items(row.type, row.op, n, random()), row.op};
      call.capacity = random.below(3) ? 0 : 1 + random.below(call.expected().count + 1);
      call.key_offset = random.below(4);
      call.init = random_items(row.type, row.op, random.below(2), random());
      call.config = row.config;
      expect_same(call.run(queue), call.expected());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, RunsOfKeys,
                         testing::Values(pairing{{"everyday"}, WF_I32, WF_F32, WF_SUM, ""},
                                         pairing{{"wide"}, WF_U64, WF_F64, WF_SUM, ""},
                                         pairing{{"narrow_in_many_launches"},
                                                 WF_I8,
                                                 WF_I16,
                                                 WF_MAX,
                                                 shape(64, 4, "size_limit=512,prefetch=on")}),
                         row_name{});

TEST_F(ReduceByKey, TakesCreatedKeysAMapAndNoKeysOut) {
  struct cell {
    uint8_t x, y, colour;
  };
  wf_type cell_type = 0;
  require(wf_type_create("cell",
                         "struct cell { unsigned char x, y, colour; };\n"
                         "__device__ bool operator==(cell a, cell b) { return a.x == b.x && a.y == b.y; }",
                         sizeof(cell), &cell_type));
  const device_memory keys(queue, std::vector<cell>{{0, 0, 1}, {0, 0, 2}, {0, 1, 3}, {0, 1, 4}, {0, 1, 5}}),
      keys_out(queue, 2 * sizeof(cell)), out(queue, 2 * sizeof(int64_t)), count(queue, sizeof(uint64_t));
  const function squared_index("[](int, uint64_t i) { return i * i; }");
  auto options = sized<wf_options>();
  options.map = squared_index;
  options.out_type = WF_I64;
  options.capacity = 2;
  for (void *first_keys : {static_cast<void *>(nullptr), keys_out.data<void>()}) {
    out.write(std::vector<int64_t>{0, 0});
    require(wf_reduce_by_key(queue, cell_type, WF_I32, WF_SUM, keys.data(), nullptr, first_keys, out.data(),
                             5, count.data<uint64_t>(), &options));
    EXPECT_EQ(out.read<int64_t>(), (std::vector<int64_t>{0 + 1, 4 + 9 + 16}));
  }
  EXPECT_EQ(keys_out.read(), (std::vector<unsigned char>{0, 0, 1, 0, 1, 3}));
}

TEST_F(ReduceByKey, RefusesBadCallsAndWritesNothing) {
  const std::vector<unsigned char> before(4096, 1);
  const device_memory memory(queue, before);
  unsigned char *keys = memory.data(), *in = keys + 1024, *keys_out = keys + 2048, *out = keys + 3072;
  auto *count = reinterpret_cast<uint64_t *>(keys + 4088);
  const auto sum = [&](wf_type key_type, const void *from, void *first_keys, void *totals, uint64_t *runs) {
    return wf_reduce_by_key(queue, key_type, WF_F32, WF_SUM, from, in, first_keys, totals, 100, runs,
                            nullptr);
  };
  EXPECT_TRUE(refused(sum(0, keys, keys_out, out, count), WF_ERROR_ARGUMENT, "key_type"));
  EXPECT_TRUE(refused(sum(WF_I32, nullptr, keys_out, out, count), WF_ERROR_ARGUMENT, "`keys` is NULL"));
  EXPECT_TRUE(refused(sum(WF_I32, keys, keys_out, out, nullptr), WF_ERROR_ARGUMENT, "`count` is NULL"));
  EXPECT_TRUE(refused(sum(WF_I32, keys, keys, out, count), WF_ERROR_ARGUMENT, "overlap"));
  EXPECT_TRUE(refused(sum(WF_I32, keys, keys_out, in, count), WF_ERROR_ARGUMENT, "overlap"));
  wf_type incomparable = 0;
  require(wf_type_create("plain_key", "struct plain_key { int value; };", 4, &incomparable));
  EXPECT_NE(sum(incomparable, keys, keys_out, out, count), WF_OK);
  EXPECT_TRUE(contains(wf_last_error(), "operator=="));
  EXPECT_TRUE(memory.read() == before);
}

} // namespace
