// The standard library's stable sort, in the order of the GPUs' radix sorts.
#include "vendor/sort_types.hpp"
#include <algorithm>
#include <cstring>
#include <type_traits>

namespace {

// Keys are held as unsigned bits, so that no NaN changes on the way.
template <class Key, class Value> struct stable_sorter {
  using Bits = wf::vendor::bits_of<Key>;
  static constexpr bool has_values = !std::is_same_v<Value, wf::vendor::no_value>;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits infinity = sizeof(Bits) == 4 ? 0x7f800000 : static_cast<Bits>(0x7ff0000000000000);

  struct pair {
    Bits key;
    Value value;
  };

  static Bits rank(Bits key) {
    if constexpr (std::is_floating_point_v<Key>)
      return (key & ~sign) > infinity ? ~Bits{0} : key > sign ? ~key : key | sign;
    else
      return std::is_signed_v<Key> ? key ^ sign : key;
  }

  static int run(const wfi_sort &sort, void *scratch, size_t &bytes) {
    bytes = has_values ? sort.n * sizeof(pair) : 1;
    if (!scratch)
      return 0;
    const Bits flip = sort.order == WF_DESCENDING ? ~Bits{0} : 0;
    const auto before = [flip](Bits a, Bits b) { return (rank(a) ^ flip) < (rank(b) ^ flip); };
    auto *keys = static_cast<Bits *>(std::memmove(sort.keys_out, sort.keys_in, sort.n * sizeof(Bits)));
    if constexpr (has_values) {
      auto *pairs = static_cast<pair *>(scratch);
      for (size_t i = 0; i < sort.n; ++i)
        pairs[i] = {keys[i], static_cast<const Value *>(sort.values_in)[i]};
      std::stable_sort(pairs, pairs + sort.n,
                       [&](const pair &a, const pair &b) { return before(a.key, b.key); });
      for (size_t i = 0; i < sort.n; ++i) {
        keys[i] = pairs[i].key;
        static_cast<Value *>(sort.values_out)[i] = pairs[i].value;
      }
    } else {
      std::stable_sort(keys, keys + sort.n, before);
    }
    return 0;
  }
};

} // namespace

namespace wf::vendor {

template <class Key> int sort_by(const wfi_sort &sort, void *scratch, size_t &bytes) {
  return sort_with_values<stable_sorter, Key>(sort, scratch, bytes);
}
template int sort_by<int32_t>(const wfi_sort &, void *, size_t &);
template int sort_by<uint32_t>(const wfi_sort &, void *, size_t &);
template int sort_by<int64_t>(const wfi_sort &, void *, size_t &);
template int sort_by<uint64_t>(const wfi_sort &, void *, size_t &);
template int sort_by<float>(const wfi_sort &, void *, size_t &);
template int sort_by<double>(const wfi_sort &, void *, size_t &);

} // namespace wf::vendor
