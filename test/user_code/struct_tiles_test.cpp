// A struct whose size does not divide 16 bytes moves in words, and comes together in shared memory. Here it
// does so from aligned and skewed arrays, in whole tiles and short ones.
#include "support/structs.hpp"
#include "support/user_code.hpp"

namespace {

template <class T> struct kind;
template <> struct kind<three> {
  static constexpr unsigned items_per_thread = 16;
  static constexpr auto &combine = three_combine;
  static created<three> create() { return {three_texts, {}}; }
  static three make(uint32_t h) { return {{uint8_t(h), uint8_t(h >> 8), uint8_t(h >> 16)}}; }
};
template <> struct kind<moments> {
  static constexpr unsigned items_per_thread = 8;
  static constexpr auto &combine = moments_combine;
  static created<moments> create() { return {moments_texts, {}}; }
  static moments make(uint32_t h) { return {{1, float(h) / 3, 1 / float(h + 1)}}; }
};
template <> struct kind<matrix> {
  static constexpr unsigned items_per_thread = 8; // more than shared memory holds of short segments
  static constexpr auto &combine = matrix_combine;
  static created<matrix> create() {
    return {matrix_texts, {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
  }
  static matrix make(uint32_t h) { return {{1, h, 0, 3, 2 * h, 1, 5, 0, 0, 2, 1, h / 5, 4, 0, 6 * h, 1}}; }
};

template <class T> class StructTiles : public device_test {
protected:
  static constexpr size_t tile = 64 * kind<T>::items_per_thread;
  const created<T> user = kind<T>::create();
  configured options{
      shape(64, kind<T>::items_per_thread, "load_method=warp_transpose,store_method=warp_transpose")};

  // `call` is (values, in, out), and returns the outputs that it should have written. The rest must stay.
  template <class Call> void check(size_t n, Call call) {
    queue = test_queue(32, 2);
    std::vector<T> values;
    for (uint32_t i = 0; i < n; ++i)
      values.push_back(kind<T>::make(i * 2654435761U >> 8));
    for (const size_t skew : {0, 1, 2}) {
      std::vector<T> stored(skew, user.identity), right(skew + n + 1, kind<T>::make(7));
      stored.insert(stored.end(), values.begin(), values.end());
      const device_memory in(queue, stored), out(queue, right);
      const std::vector<T> outputs = call(values, in.data<T>() + skew, out.data<T>() + skew);
      std::copy(outputs.begin(), outputs.end(), right.begin() + skew);
      EXPECT_TRUE(same_bytes(out.read<T>(), right)) << n << " items, " << skew << " off alignment";
    }
  }

  void check_plain(entry which) {
    for (const size_t n : {size_t{1}, 3 * tile + 5})
      check(n, [&](const std::vector<T> &values, const T *in, T *out) {
        require(function_of(which)(queue, user.type, user.op, in, out, n, options));
        return pairwise(which, values, user.identity, kind<T>::combine);
      });
  }

  void check_segments(entry which) {
    std::vector<uint32_t> offsets{0};
    for (const size_t length :
         {size_t{3}, 2 * tile + 40, size_t{17}, tile / 3, size_t{1}, tile / 3, tile / 3, tile - 1, tile})
      offsets.push_back(offsets.back() + length);
    check(offsets.back(), [&](const std::vector<T> &values, const T *in, T *out) {
      const device_memory list(queue, offsets);
      const wf_segments segments{sizeof segments, offsets.size() - 1, list.data(), WF_U32, 0};
      require((which == reduce ? wf_segmented_reduce : wf_segmented_exclusive_scan)(
          queue, user.type, user.op, in, out, values.size(), &segments, options));
      std::vector<T> right;
      for (size_t s = 0; s < segments.count; ++s) {
        const std::vector<T> own(values.begin() + offsets[s], values.begin() + offsets[s + 1]);
        for (const T &output : pairwise(which, own, user.identity, kind<T>::combine))
          right.push_back(output);
      }
      return right;
    });
  }
};

using compound_types = testing::Types<moments, three, matrix>;
TYPED_TEST_SUITE(StructTiles, compound_types, );

TYPED_TEST(StructTiles, Scan) { this->check_plain(inclusive_scan); }
TYPED_TEST(StructTiles, Reduce) { this->check_plain(reduce); }
TYPED_TEST(StructTiles, Difference) { this->check_plain(right_difference); }
TYPED_TEST(StructTiles, SegmentedScan) { this->check_segments(exclusive_scan); }
TYPED_TEST(StructTiles, SegmentedReduce) { this->check_segments(reduce); }

TYPED_TEST(StructTiles, PipelinedScan) {
  this->options.own.block_size = 32;
  this->options.own.pipeline_depth = 2;
  this->check_plain(exclusive_scan);
}

TYPED_TEST(StructTiles, Select) {
  using T = TypeParam;
  this->check(3 * this->tile + 5, [&](const std::vector<T> &values, const T *in, T *out) {
    std::vector<uint8_t> flags;
    std::vector<T> kept;
    for (uint32_t i = 0; i < values.size(); ++i)
      if (flags.emplace_back(i * 2654435761U >> 31))
        kept.push_back(values[i]);
    const device_memory marks(this->queue, flags), count(this->queue, sizeof(uint64_t));
    require(wf_select(this->queue, this->user.type, in, marks.data(), out, values.size(),
                      count.data<uint64_t>(), this->options));
    return kept;
  });
}

} // namespace
