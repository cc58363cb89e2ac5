// Users' types, operators, maps and stores, fitted to the kernels.
#pragma once
#include "core/operators.hpp"
#include "parts.hpp"
#include "tile/source.hpp"

namespace wf::detail {

// A user's type as the kernels hold it: its bytes, with none of its constructors.
template <class User> struct opaque {
  alignas(User) unit_of<User> units[sizeof(User) / sizeof(unit_of<User>)];
};

// What users' code sees of an item: its own type, and a float for a 16-bit one.
template <class T> WF_DEVICE auto shown(const T &x) { return convert<choose<is_short_float<T>, f32, T>>(x); }
template <class User> WF_DEVICE User shown(const opaque<User> &x) { return bit_cast<User>(x); }

template <class T> struct taken {
  template <class Result> static WF_DEVICE T from(const Result &result) {
    using Known = choose<same<Result, long>, i64, Result>; // convert would not know that a long has a sign
    return convert<T, Known>(result);
  }
};
template <class User> struct taken<opaque<User>> {
  static WF_DEVICE opaque<User> from(const User &result) { return bit_cast<opaque<User>>(result); }
};

// Code::function() gives the user's lambda, and Code::identity() its identity's bytes.
template <class Out, class Code> struct user_op {
  using T = accumulator<Out>;
  using Operand = choose<is_short_float<Out>, T, Out>; // a 16-bit float rounds once, on the way out
  static constexpr bool commutes = false, is_cheap = false, any_order = false, wraps = false;

  static WF_DEVICE T identity() { return convert<T>(from_bytes<Out>(Code::identity().bytes)); }
  WF_DEVICE T operator()(const T &a, const T &b) const {
    auto left = shown(convert<Operand>(a)); // named, so that any kind of reference can take them
    auto right = shown(convert<Operand>(b));
    const auto result = Code::function()(left, right);
    static_assert(!(is_float<typename plain<decltype(result)>::type> && is_integer<Out>),
                  "wavefold refuses: "
                  "the operator gives a float, which does not convert to its integer type; cast the result");
    return convert<T>(taken<Operand>::from(result));
  }
};

template <class Lambda, class Item> struct after_two {
  static_assert(
      all_parameters<Lambda, Item>::count != 1,
      "wavefold refuses: "
      "the lambda takes one parameter, and is given two: an item, and its uint64_t index or a second item");
  using type = extra_parameters<Lambda, Item, 2>;
};
template <class In, class Code>
using map_parameters = typename after_two<decltype(Code::function()), decltype(shown(In{}))>::type;

// Items are mapped in the arrangement of their loads: once each, and with neighbouring indices in
// neighbouring lanes.
template <class In, class Out, class Code> struct mapped_source {
  using stored = In;
  using item = Out;
  using parameters = map_parameters<In, Code>;
  static constexpr bool maps = true;
  const In *in; // or null
  const u64 *values;

  template <class Arguments>
  WF_DEVICE explicit mapped_source(const Arguments &arguments)
      : in(static_cast<const In *>(arguments.span.in)), values(arguments.values) {}

  WF_DEVICE bool has_array() const { return in; }

  WF_DEVICE Out make(const In &value, u64 index) const {
    return to_item(parameters::call(Code::function(), values, shown(value), index));
  }

  WF_DEVICE void prefetch(tile tile) const {
    if (in)
      detail::prefetch(in + tile.first, tile.count * sizeof(In));
  }

private:
  // Out of range, each platform would give another integer. The host looks for this message in the log.
  template <class Result> static WF_DEVICE Out to_item(const Result &result) {
    static_assert(
        !(is_float<Result> && is_integer<Out>),
        "wavefold refuses: "
        "options.map gives a float, which does not convert to an integer; cast it, or use a float out_type");
    return taken<Out>::from(result);
  }
};

// The kernel holds outputs as `Out`, and the lambda sees their bits as `Shown`. Its values come last.
template <class Out, class Shown, class Code> struct lambda_sink {
  using item = Out;
  using unit = Out;
  using stored_parameters = map_parameters<Shown, Code>;
  static constexpr bool is_array = false;
  const u64 *values;
  u64 first;

  template <class Arguments> static WF_DEVICE lambda_sink of(const Arguments &arguments) {
    return {arguments.values + (sizeof arguments.values / sizeof(u64) - stored_parameters::words), 0};
  }

  WF_DEVICE lambda_sink from(u64 index) const { return {values, first + index}; }
  template <class Unit> WF_DEVICE lambda_sink as() const { return *this; }
  template <int Items> WF_DEVICE u64 skew() const { return first % Items; }

  template <int N> WF_DEVICE void store(int offset, const Out *items) const { put(offset, *items); }
  WF_DEVICE void put(u64 index, const Out &item) const {
    stored_parameters::call(Code::function(), values, shown(bit_cast<Shown>(item)), first + index);
  }
};

// Braces fit no `auto`. So they tell an index that has the items' type from one that only seemed to have it,
// as the one template parameter of `(int x, auto i)`.
template <class Lambda, class Item, class... Values>
WF_DEVICE auto has_typed_index(Lambda &lambda, Item &x, value_list<Values...> /*values*/)
    -> decltype(void(lambda(x, {}, *static_cast<Values *>(nullptr)...)), true);
template <class Lambda, class Item, class List>
WF_DEVICE void has_typed_index(Lambda &lambda, Item &x, List values);

template <class In, class Code> constexpr WF_DEVICE void note_item_and_index(u16 &item, u16 &index) {
  using Lambda = decltype(Code::function());
  using Item = decltype(shown(In{}));
  using typed = decltype(detail::has_typed_index(*static_cast<Lambda *>(nullptr),
                                                 *static_cast<Item *>(nullptr), map_parameters<In, Code>{}));
  item = all_parameters<Lambda, Item>::code(0);
  index = same<typed, bool> ? all_parameters<Lambda, Item>::code(1) : 0;
}

template <class In, class Out, class Code>
constexpr WF_DEVICE void note_types(wfi_parameter_types &types, mapped_source<In, Out, Code> * /*part*/) {
  note_item_and_index<In, Code>(types.item, types.index);
}
template <class Out, class Shown, class Code>
constexpr WF_DEVICE void note_types(wfi_parameter_types &types, lambda_sink<Out, Shown, Code> * /*part*/) {
  note_item_and_index<Shown, Code>(types.stored_item, types.stored_index);
  types.stored_values = map_parameters<Shown, Code>::describe().count;
}
template <class Out, class Code>
constexpr WF_DEVICE void note_types(wfi_parameter_types &types, user_op<Out, Code> * /*part*/) {
  using Item = decltype(shown(Out{}));
  for (int i = 0; i < 2; ++i)
    types.operands[i] = all_parameters<decltype(Code::function()), Item, Item>::code(i);
  using Result = decltype(Code::function()(*static_cast<Item *>(nullptr), *static_cast<Item *>(nullptr)));
  types.result = code_of<typename plain<Result>::type>::value;
}

} // namespace wf::detail
