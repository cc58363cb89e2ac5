// A histogram's map, which gives the value that finds an item's bin.
#pragma once
#include "bins/finders.hpp"
#include "user_code.hpp"

namespace wf::detail {

template <class T, class Code> struct by_mapped_value : by_any_edges<T> {
  using parameters = map_parameters<T, Code>;
  mapped_source<T, f64, Code> map;

  template <class Arguments>
  WF_DEVICE explicit by_mapped_value(const Arguments &arguments)
      : by_any_edges<T>(arguments), map(arguments) {}
  WF_DEVICE u64 bin(T key, u64 index) const {
    const f64 x = map.make(key, index);
    return this->how.scale != 0 ? u64{even_bin_of(this->how, x)} : this->search.bin_of(x);
  }
};

template <class T, class Code>
constexpr WF_DEVICE void note_types(wfi_parameter_types &types, by_mapped_value<T, Code> * /*part*/) {
  note_item_and_index<T, Code>(types.item, types.index);
}

} // namespace wf::detail
