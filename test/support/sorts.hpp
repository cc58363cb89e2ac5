// Calls of the sorts on drawn keys, each checked against std::stable_sort.
#pragma once
#include "guarded.hpp"
#include "user_code.hpp"
#include <cmath>
#include <numeric>

// Some bits vary and the rest are constant, so that passes are left out; or many keys are equal, and include
// the extremes, which padding must not be confused with. A float's NaNs have either sign, and any payload.
inline items drawn_keys(wf_type type, size_t n, random_bits &random) {
  items keys(type, n);
  const uint64_t sign = uint64_t{1} << (8 * keys.width - 1), fixed = random();
  const uint64_t varying =
      random.pick({~uint64_t{0}, ~uint64_t{0}, uint64_t{0}, sign >> random.below(8 * keys.width),
                   (random() & 0x0101010101010101) * 0xff});
  const bool has_few = random.below(3) == 0;
  for (size_t i = 0; i < n; ++i) {
    if (!has_few)
      keys.set_bits(i, fixed ^ (random() & varying));
    else if (!is_float(type))
      keys.set_bits(i, random.pick({sign, sign - 1, random.below(7) - 3, random_bits{random.below(200)}()}));
    else
      keys.set_bits(
          i, random.below(2) * sign |
                 random.pick({uint64_t{0}, uint64_t{1}, encode(type, exact(random.below(50)) / 8),
                              encode(type, infinity) | random.pick({uint64_t{0}, uint64_t{1}, random()})}));
  }
  return keys;
}

inline items drawn_bytes(wf_type type, size_t n, random_bits &random) {
  items values(type, n);
  std::generate(values.bytes.begin(), values.bytes.end(), [&] { return random(); });
  return values;
}

inline std::vector<size_t> sorted_places(const items &keys, wf_order order) {
  std::vector<std::pair<bool, exact>> ranks(keys.size());
  for (size_t i = 0; i < keys.size(); ++i)
    ranks[i] = std::isnan(keys[i]) ? std::pair{true, exact{0}} : std::pair{false, keys[i]};
  std::vector<size_t> places(keys.size());
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(), [&](size_t a, size_t b) {
    return order == WF_ASCENDING ? ranks[a] < ranks[b] : ranks[b] < ranks[a];
  });
  return places;
}

inline void copy_item(items &to, size_t index, const items &from, size_t source) {
  std::copy_n(&from.bytes[source * from.width], from.width, &to.bytes[index * to.width]);
}

inline testing::AssertionResult holds(const guarded_array &array, const items &right, const char *name) {
  const items got = array.read();
  const auto wrong = std::mismatch(got.bytes.begin(), got.bytes.end(), right.bytes.begin()).first;
  if (wrong == got.bytes.end())
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << name << " of " << got.size() << " " << wf_type_name(got.type)
                                     << " are first wrong at " << (wrong - got.bytes.begin()) / got.width;
}

// How an array is cut. With no offsets and no rows it is whole, and `device_n` may shorten it.
struct cuts {
  size_t n = 0, rows = 0;
  std::vector<uint64_t> offsets = {};
  std::optional<uint64_t> device_n = {};

  static cuts of_lengths(const std::vector<size_t> &lengths, size_t margin) {
    cuts made{0, 0, {margin}};
    for (const size_t length : lengths)
      made.offsets.push_back(made.offsets.back() + capped(length));
    made.n = made.offsets.back() + margin;
    return made;
  }

  bool is_whole() const { return rows == 0 && offsets.empty(); }
  size_t count() const { return offsets.empty() ? std::max<size_t>(rows, 1) : offsets.size() - 1; }
  size_t start(size_t segment) const {
    return offsets.empty() ? segment * (std::min<uint64_t>(n, device_n.value_or(n)) / count())
                           : offsets[segment];
  }
};

// Those cuts as a call takes them, with offsets of either width and base.
struct cuts_on_device : configured {
  device_memory list, limit;
  wf_segments segments;

  cuts_on_device(wf_queue *queue, const cuts &cut, const std::string &config, random_bits &random)
      : configured(config), list(queue, 8 * cut.offsets.size() + 8),
        limit(queue, std::vector{cut.device_n.value_or(0)}),
        segments{sizeof segments, cut.count(), cut.offsets.empty() ? nullptr : list.data(),
                 random.pick({wf_type{WF_I32}, wf_type{WF_U64}}), static_cast<uint32_t>(random.below(2))} {
    items offsets(segments.offset_type, cut.offsets.size());
    for (size_t i = 0; i < offsets.size(); ++i)
      offsets.set_bits(i, cut.offsets[i] + segments.base);
    list.write(offsets.bytes);
    device_n = cut.device_n ? limit.data<uint64_t>() : nullptr;
  }
};

// `value_type` is 0 for keys alone. Which arrays are in place, or NULL, is drawn.
inline testing::AssertionResult sorts(wf_queue *queue, wf_type key_type, wf_type value_type, const cuts &cut,
                                      random_bits &random, const std::string &config = "") {
  const wf_order order = random.pick({WF_ASCENDING, WF_DESCENDING});
  const bool are_places = value_type >= WF_I32 && value_type <= WF_U64 && random.below(2);
  const bool drops_keys = value_type && random.below(4) == 0;
  const bool keys_stay = !drops_keys && random.below(2), values_stay = !are_places && random.below(2);
  const items keys = drawn_keys(key_type, cut.n, random),
              values = drawn_bytes(value_type ? value_type : WF_U8, cut.n, random);
  items right_keys = keys_stay ? keys : guarded_array::blank(key_type, cut.n);
  items right_values = values_stay ? values : guarded_array::blank(values.type, cut.n);
  const guarded_array keys_in(queue, keys, 1), other_keys(queue, right_keys);
  const guarded_array values_in(queue, values), other_values(queue, right_values, 1);
  for (size_t segment = 0; segment < cut.count(); ++segment) {
    const size_t start = cut.start(segment);
    size_t at = start;
    for (const size_t place : sorted_places(slice(keys, start, cut.start(segment + 1) - start), order)) {
      if (!drops_keys)
        copy_item(right_keys, at, keys, start + place);
      if (are_places)
        right_values.set_bits(at, place);
      else if (value_type)
        copy_item(right_values, at, values, start + place);
      ++at;
    }
  }

  const guarded_array &keys_out = keys_stay ? keys_in : other_keys,
                      &values_out = values_stay ? values_in : other_values;
  void *to_keys = drops_keys ? nullptr : keys_out.data(),
       *to_values = value_type ? values_out.data() : nullptr;
  const void *from_values = are_places ? nullptr : values_in.data();
  const cuts_on_device options(queue, cut, config, random);
  require(!cut.is_whole() ? wf_segmented_sort(queue, key_type, value_type, order, keys_in.data(), to_keys,
                                              from_values, to_values, cut.n, &options.segments, options)
          : value_type    ? wf_sort_pairs(queue, key_type, value_type, order, keys_in.data(), to_keys,
                                          from_values, to_values, cut.n, options)
                          : wf_sort(queue, key_type, order, keys_in.data(), to_keys, cut.n, options));
  for (testing::AssertionResult result :
       {holds(keys_out, right_keys, "keys"), holds(values_out, right_values, "values"),
        holds(keys_in, keys_stay ? right_keys : keys, "input keys"),
        holds(values_in, values_stay ? right_values : values, "input values")})
    if (!result)
      return result << ", in " << cut.count() << " segments, order " << order << ", in place " << keys_stay
                    << values_stay << ", NULL " << drops_keys << are_places;
  return testing::AssertionSuccess();
}

inline testing::AssertionResult finds_top(wf_queue *queue, wf_type type, size_t k, const cuts &cut,
                                          random_bits &random, const std::string &config = "") {
  const wf_order order = random.pick({WF_ASCENDING, WF_DESCENDING});
  const uint64_t dropped = random.below(5); // 0: the items; 1: their indices
  const items keys = drawn_keys(type, cut.n, random);
  items right = guarded_array::blank(type, k * cut.count()),
        right_indices = guarded_array::blank(WF_U64, right.size());
  const guarded_array in(queue, keys, 1), out(queue, right), indices(queue, right_indices);
  for (size_t segment = 0; segment < cut.count(); ++segment) {
    const size_t start = cut.start(segment);
    const std::vector<size_t> places =
        sorted_places(slice(keys, start, cut.start(segment + 1) - start), order);
    for (size_t i = 0; i < k; ++i) {
      if (dropped != 0 && i < places.size())
        copy_item(right, segment * k + i, keys, start + places[i]);
      if (dropped != 1)
        right_indices.set_bits(segment * k + i, i < places.size() ? places[i] : WF_NO_INDEX);
    }
  }
  const cuts_on_device options(queue, cut, config, random);
  require(wf_top_k(queue, type, order, in.data(), dropped == 0 ? nullptr : out.data(),
                   dropped == 1 ? nullptr : indices.data<uint64_t>(), cut.n, k,
                   cut.is_whole() ? nullptr : &options.segments, options));
  testing::AssertionResult result = holds(out, right, "items");
  return (result ? holds(indices, right_indices, "indices") : result)
         << ", from " << cut.n << " in " << cut.count() << " segments";
}

// By the remainder, so that many are equal and their order shows.
inline testing::AssertionResult sorts_by_remainder(wf_queue *queue, const cuts &cut, random_bits &random,
                                                   const std::string &config = "") {
  const uint32_t divisor = random.pick({1, 7, 1000003});
  const bool in_place = random.below(2);
  const items values = drawn_bytes(WF_U32, cut.n, random);
  items right = in_place ? values : guarded_array::blank(WF_U32, cut.n), remainders(WF_U32, cut.start(1));
  const guarded_array in(queue, values, 1), other(queue, right);
  for (size_t i = 0; i < remainders.size(); ++i)
    remainders.set_bits(i, values.bits(i) % divisor);
  size_t at = 0;
  for (const size_t place : sorted_places(remainders, WF_ASCENDING))
    copy_item(right, at++, values, place);
  const guarded_array &out = in_place ? in : other;
  require(wf_sort_by(queue, WF_U32,
                     function("[](uint32_t a, uint32_t b, uint32_t d) { return a % d < b % d; }", divisor),
                     in.data(), out.data(), cut.n, cuts_on_device(queue, cut, config, random)));
  return holds(out, right, "items");
}
