// What the rest of the code knows of each engine, and how kernels reach a descriptor's states.
#pragma once
#include "congruential.hpp"
#include "item.hpp"
#include "philox.hpp"
#include "signature.hpp"

// Only named here. Their own headers define them, in the files of users who have them.
struct hiprandState;
struct hiprandStateXORWOW;
struct hiprandStatePhilox4_32_10;
struct hiprandStateMRG32k3a;
struct curandStateXORWOW;
struct curandStatePhilox4_32_10;
struct curandStateMRG32k3a;

namespace wf {
namespace detail {

// How outputs become numbers. A real is the output over Modulus. A digit, uniform below Radix, is the output
// less Least, without its Weak low bits.
template <u64 Modulus, u64 Radix, u32 Least = 0, int Weak = 0> struct output_scale {
  static constexpr u64 modulus = Modulus, radix = Radix;
  static constexpr bool is_centred = Modulus == u64{1} << 32; // oneMKL reads such an output as signed
  template <class Output> static WF_DEVICE u32 digit(Output output) {
    return static_cast<u32>((output - Least) >> Weak);
  }
};
using whole_words = output_scale<u64{1} << 32, u64{1} << 32>;

// `Kind` is its wf_engine_kind, and `state` what a descriptor holds of it.
template <class Engine, int Kind, class Scale> struct plain_engine {
  static constexpr int kind = Kind;
  using scale = Scale;
  using state = Engine;
  template <class Same> static WF_DEVICE Same saved(const Same &engine) { return engine; }
  template <class Same> static WF_DEVICE auto next(Same &engine) { return engine.bits(); }
  template <class State> static WF_DEVICE State resumed(State engine, u64 skipped) {
    engine.skip_ahead(skipped);
    return engine;
  }
};

template <class State, int Kind> struct vendor_engine : plain_engine<State, Kind, whole_words> {
  template <class Same> static WF_DEVICE Same resumed(Same state, u64 skipped) {
    if (skipped > 0)
      skipahead(skipped, &state);
    return state;
  }
};
template <class State, int Kind> struct hiprand_engine : vendor_engine<State, Kind> {
  template <class Same> static WF_DEVICE u32 next(Same &state) { return hiprand(&state); }
};
template <class State, int Kind> struct curand_engine : vendor_engine<State, Kind> {
  template <class Same> static WF_DEVICE u32 next(Same &state) { return curand(&state); }
};

template <class Engine> struct engine_facts;
template <> struct engine_facts<philox4x32_10> : plain_engine<philox4x32_10, 1, whole_words> {
  using state = philox_state;
  static WF_DEVICE state saved(const philox4x32_10 &engine) { return engine.state_(); }
  static WF_DEVICE philox4x32_10 resumed(state saved, u64 skipped) { return philox4x32_10(saved, skipped); }
};
template <>
struct engine_facts<mrg32k3a> : plain_engine<mrg32k3a, 2, output_scale<4294967087, 4294967087, 1>> {};
template <>
struct engine_facts<mcg31m1> : plain_engine<mcg31m1, 3, output_scale<0x7fffffff, 0x7ffffffe, 1>> {};
template <>
struct engine_facts<mcg59> : plain_engine<mcg59, 4, output_scale<u64{1} << 59, u64{1} << 32, 0, 27>> {};
template <> struct engine_facts<hiprandState> : hiprand_engine<hiprandState, 32> {};
template <> struct engine_facts<hiprandStateXORWOW> : hiprand_engine<hiprandStateXORWOW, 32> {};
template <> struct engine_facts<hiprandStatePhilox4_32_10> : hiprand_engine<hiprandStatePhilox4_32_10, 33> {};
template <> struct engine_facts<hiprandStateMRG32k3a> : hiprand_engine<hiprandStateMRG32k3a, 34> {};
template <> struct engine_facts<curandStateXORWOW> : curand_engine<curandStateXORWOW, 32> {};
template <> struct engine_facts<curandStatePhilox4_32_10> : curand_engine<curandStatePhilox4_32_10, 33> {};
template <> struct engine_facts<curandStateMRG32k3a> : curand_engine<curandStateMRG32k3a, 34> {};

} // namespace detail

// A wf_engine_accessor, as a kernel takes it.
template <class Engine> struct engine_accessor {
  void *states;
  uint64_t count, kind;

  WF_DEVICE Engine load(size_t i) const { return Engine(at(i)); }
  WF_DEVICE void store(Engine engine, size_t i) const { at(i) = facts::saved(engine); }

private:
  using facts = detail::engine_facts<Engine>;
  WF_DEVICE typename facts::state &at(size_t i) const {
    return static_cast<typename facts::state *>(states)[i];
  }
};

namespace detail {

template <class Engine> struct accessed_kind<engine_accessor<Engine>> {
  static constexpr u8 value = engine_facts<Engine>::kind;
};

// The functor of wf_engines_create_with: it takes the values of `make`, and then the descriptor.
template <class Engine, class Make, class Values> struct engine_maker;
template <class Engine, class Make, class... Values>
struct engine_maker<Engine, Make, value_list<Values...>> {
  mutable Make make;
  WF_DEVICE void operator()(item it, Values... values, engine_accessor<Engine> engines) const {
    static_assert(same<decltype(make(it, values...)), Engine>,
                  "`make` must return an engine of the descriptor's kind");
    engines.store(make(it, values...), it.global_linear_id());
  }
};

template <class Engine, class Make> WF_DEVICE auto storing_result_of(Make make) {
  return engine_maker<Engine, Make, extra_parameters<Make, item, 1>>{make};
}

} // namespace detail
} // namespace wf
