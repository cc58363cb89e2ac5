// A user's body over a range, which emits items into bins.
#pragma once
#include "bins/cache.hpp"
#include "grid/report.hpp"
#include "parallel_for.hpp"

namespace wf::detail {

template <class... Rules> struct rule_list {
  template <class Rule> static constexpr int number = place_of<Rule, 1, Rules...>;

  template <class Visit> static WF_DEVICE void visit_one(int wanted, Visit visit) {
    ((wanted == number<Rules> ? visit(Rules{}) : void()), ...);
  }
};

template <class T>
using rules_for = choose<
    is_float<T>, rule_list<exact_rule<T>, min_rule<T>, max_rule<T>>,
    rule_list<sum_rule<T>, min_rule<T>, max_rule<T>, product_rule<T>, and_rule<T>, or_rule<T>, xor_rule<T>>>;

// Our name for a number's type, which may be another name for the same.
template <class T> using known_as = choose<same<T, long>, i64, choose<same<T, unsigned long>, u64, T>>;

// What a work-item's emitters share.
struct emitting {
  const wfi_emitting_arguments &arguments;
  bin_cache cache;
  u32 cached_items_left;
  bool has_bad_bin = false, bad_bin_is_signed = false;
  u64 bad_bin = 0;

  template <class Rule, class T> WF_DEVICE void add(u64 bin, bool is_signed, T value) {
    const u64 in_slab = bin - (arguments.slab.first_bin + arguments.index_base);
    if (in_slab >= arguments.slab.bins) {
      if (bin - arguments.index_base >= arguments.bins) {
        has_bad_bin = true;
        bad_bin_is_signed = is_signed;
        bad_bin = bin;
      }
    } else {
      cache.add<Rule>(in_slab, value, cached_items_left > 0);
      cached_items_left -= cached_items_left > 0;
    }
  }
};

} // namespace wf::detail

namespace wf {

// Its type does not name the operator, so it holds the rule's number, which is a constant once it is inlined.
template <class T> struct emitter {
  detail::emitting *to_;
  int rule_;

  WF_DEVICE emitter(detail::emitting *to, int rule) : to_(to), rule_(rule) {}
  template <class Other> WF_DEVICE emitter(const emitter<Other> &other) : to_(other.to_), rule_(other.rule_) {
    static_assert(
        detail::same<detail::known_as<T>, Other>,
        "wavefold refuses: the body's wf::emitter<T> must have the call's type, or float for a 16-bit float");
  }

  template <class Bin, class Value> WF_DEVICE void operator()(Bin bin, Value value) const {
    static_assert(
        !detail::is_float<Value> || detail::is_float<T>,
        "wavefold refuses: emit is given a float, which does not convert to its integer type; cast it");
    static_assert(!detail::is_float<Bin>,
                  "wavefold refuses: emit's first argument is the bin, which must be an integer");
    using Known = detail::known_as<T>;
    detail::rules_for<Known>::visit_one(rule_, [&](auto rule) {
      to_->add<decltype(rule), Known>(static_cast<detail::u64>(bin), detail::is_signed<detail::known_as<Bin>>,
                                      value);
    });
  }
};

} // namespace wf

namespace wf::detail {

template <class T, class Code> struct emitting_body : Code {
  using value = T;
  using parameters =
      typename all_parameters<decltype(Code::function()), emitter<T>, emitter<T>>::template after<2>;
};

template <class Block, class Range, class Body, class Rule, class Arguments>
WF_INLINE_CALLS WF_DEVICE void parallel_scatter(const Arguments &arguments) {
  using T = typename Body::value;
  const u32 block_size = arguments.box.block_size;
  emitting shared{arguments, bin_cache::open<Rule>(arguments.slab, arguments.cache, block_size),
                  WFI_MOST_CACHED_ITEMS / block_size};
  const emitter<T> emit(&shared, rules_for<T>::template number<Rule>);
  wait_for_earlier_kernels();
  box_walker<Range::dimensions, range_kind::plain>::walk(arguments.box, [&](const item &it) {
    Body::parameters::call(Body::function(), arguments.values, it, emit);
  });
  shared.cache.flush<Rule>();
  if (shared.has_bad_bin)
    report(arguments.reporter, shared.bad_bin, shared.bad_bin_is_signed);
}

} // namespace wf::detail
