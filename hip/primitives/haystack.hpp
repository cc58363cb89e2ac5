// The sorted items of a bound, as far as the call takes them, and their milestones.
#pragma once
#include "bound_arguments.h"
#include "core/order.hpp"

namespace wf::detail {

template <class Item> struct haystack {
  using order = ordering<Item>;
  using Key = typename order::key;
  const wfi_bound_arguments &arguments;
  const u64 n = up_to(arguments.count, arguments.span.device_n);

  WF_DEVICE const Item *items() const { return static_cast<const Item *>(arguments.sorted); }
  WF_DEVICE Key key_of(const Item &item) const { return order::of(item, arguments.flip); }
  WF_DEVICE bool counts(u64 place, const Key &needle) const {
    const Key item = key_of(items()[place]);
    return arguments.is_upper ? !order::less(needle, item) : order::less(item, needle);
  }

  WF_DEVICE u64 search(const Key &needle) const {
    u64 found = 0;
    WF_NO_UNROLL
    for (u64 among = n; among > 0; among /= 2)
      if (counts(found + among / 2, needle))
        found += among - among / 2;
    return found;
  }

  // For a needle that all lanes have.
  template <class Wave> WF_DEVICE u64 search_together(const Key &needle) const {
    u64 found = 0;
    WF_NO_UNROLL
    for (u64 among = n; among > 0;) {
      const u64 part = among / (Wave::size + 1) + 1, end = (Wave::lane() + 1) * part;
      const u64 passed = part * count_bits(Wave::vote(end <= among && counts(found + end - 1, needle)));
      found += passed;
      among = least(part - 1, among - passed);
    }
    return found;
  }

  WF_DEVICE Item *milestones(u32 level) const {
    return static_cast<Item *>(arguments.milestones) + wfi_milestones_below(arguments.count, level);
  }

  WF_DEVICE void set_milestone(u64 index) const {
    WF_NO_UNROLL
    for (u32 bits = WFI_LEAF_BITS, level = 0, first = 0; level < WFI_MILESTONE_LEVELS && n > 0;
         bits += WFI_NODE_BITS) {
      const u32 end = wfi_milestones_below(arguments.count, ++level);
      if (index < end)
        return void(milestones(0)[index] = items()[least((index - first + 1) << bits, n) - 1]);
      first = end;
    }
  }
};

} // namespace wf::detail
