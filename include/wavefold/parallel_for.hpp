// wf_parallel_for with a real lambda, for files that hipcc compiles. nvcc needs --extended-lambda, and
// for the cpu platform any C++17 compiler will do.
//
//   wf::parallel_for(queue, range, [=] __device__(wf::item it) { y[it.global_id(0)] += a; });
#ifndef WAVEFOLD_PARALLEL_FOR_HPP
#define WAVEFOLD_PARALLEL_FOR_HPP

#include <wavefold/device.hpp>
#include <wavefold/wavefold.h>

namespace wf {
namespace detail {

template <class Functor> struct functor_kernel {
  struct arguments {
    wfi_box box;
    u64 functor[words_for<Functor>];
  };
  static WF_DEVICE void run(const arguments copy) {
    Functor functor = from_bytes<Functor>(copy.functor);
    box_walker<3, range_kind::either>::walk(copy.box, [&](const item &it) { functor(it); });
  }
};

} // namespace detail

// `functor` is copied as bytes, as a kernel's arguments are.
template <class Functor>
wf_status parallel_for(wf_queue *queue, const wf_range &range, const Functor &functor,
                       const wf_options *options = nullptr) {
  const wf_arg state = {&functor, sizeof functor};
  const auto entry = &detail::native_entry<detail::functor_kernel<Functor>>;
  return wf_parallel_for_native_(queue, &range, detail::platform_name, reinterpret_cast<void (*)()>(entry),
                                 &state, options);
}

// The accessor for such a lambda, or for a kernel of your own. Engines of another kind are refused.
template <class Engine> wf_status access(const wf_engines *engines, engine_accessor<Engine> *accessor) {
  using facts = detail::engine_facts<Engine>;
  const wf_status status = wf_engines_check_(engines, facts::kind, sizeof(typename facts::state));
  const wf_engine_accessor plain = wf_engines_access(engines);
  if (status == WF_OK)
    *accessor = {plain.states, plain.count, plain.kind};
  return status;
}

} // namespace wf

#endif
