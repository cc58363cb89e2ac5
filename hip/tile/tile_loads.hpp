// A tile's values, from memory into registers. Whatever its length and alignment, they arrive in packs of N,
// in the arrangement `Order`, and no byte outside the tile is read.
#pragma once
#include "block.hpp"
#include "core/pack.hpp"

namespace wf::detail {

// Bytes at any address, read as the aligned words that hold them.
class skewed_bytes {
public:
  WF_DEVICE skewed_bytes(const void *start, u32 count)
      : skew(reinterpret_cast<u64>(start) % 4), end(skew + count),
        bytes(static_cast<const u8 *>(start) - skew), head(part_of(0)), tail(part_of(end / 4)) {}

  // `Count` words, from `first` words past the start. `offset` is a constant.
  template <int Count> WF_DEVICE void read(u32 first, int offset, u32 *to) const {
    const u32 *words = reinterpret_cast<const u32 *>(bytes) + first;
    const int left = static_cast<int>(end / 4 - first);
    u32 aligned[Count + 1];
    WF_UNROLL
    for (int i = 0; i <= Count; ++i) {
      const bool is_head = offset + i == 0 && first == 0;
      aligned[i] = is_head ? head : tail;
      if (offset + i < left && !is_head)
        aligned[i] = words[offset + i];
    }
    WF_UNROLL
    for (int i = 0; i < Count; ++i)
      to[i] = (u64{aligned[i + 1]} << 32 | aligned[i]) >> 8 * skew;
  }

private:
  u32 skew, end;
  const u8 *bytes;
  u32 head, tail; // the two words that may reach outside

  WF_DEVICE u32 part_of(u32 word) const {
    u32 part = 0;
    WF_UNROLL
    for (u32 i = 0; i < 4; ++i)
      if (4 * word + i >= skew && 4 * word + i < end)
        part |= u32{bytes[4 * word + i]} << 8 * i;
    return part;
  }
};

// Nothing waits for the loads until they are unpacked. Values past the tile's end are unspecified.
template <class T, int Count, int N, class Order> struct tile_loads {
  using packed = pack<T, N>;
  typename packed::Word words[Count / N];

  WF_DEVICE void fetch(const T *first, u32 count, bool is_whole) {
    if (is_whole && packed::fits(first)) {
      WF_UNROLL
      for (int slot = 0; slot < Count; slot += N)
        words[slot / N] = packed::load(first + Order::start() + Order::offset(slot));
    } else if constexpr (alignof(T) < 4 && N * sizeof(T) % 4 == 0) {
      fetch_words(first, count);
    } else {
      fetch_singly(first, count);
    }
  }

  WF_DEVICE void unpack(T *values) const {
    WF_UNROLL
    for (int slot = 0; slot < Count; slot += N)
      packed::split(words[slot / N], values + slot);
  }

private:
  // Narrow values one at a time would take a load each.
  WF_DEVICE void fetch_words(const T *first, u32 count) {
    constexpr int in_pack = N * sizeof(T) / 4;
    const skewed_bytes memory(first, count * sizeof(T));
    WF_UNROLL
    for (int slot = 0; slot < Count; slot += N) {
      u32 read[in_pack];
      memory.read<in_pack>(Order::start() * sizeof(T) / 4, Order::offset(slot) * sizeof(T) / 4, read);
      words[slot / N] = from_bytes<typename packed::Word>(read);
    }
  }

  // The values of a pack share cache lines, so these loads must not stream past the cache.
  WF_DEVICE void fetch_singly(const T *first, u32 count) {
    const T *own = first + Order::start();
    const int left = static_cast<int>(count - Order::start());
    WF_UNROLL
    for (int slot = 0; slot < Count; slot += N) {
      T singles[N] = {};
      WF_UNROLL
      for (int i = 0; i < N; ++i)
        if (Order::offset(slot + i) < left)
          singles[i] = own[Order::offset(slot + i)];
      words[slot / N] = packed::join(singles);
    }
  }
};

} // namespace wf::detail
