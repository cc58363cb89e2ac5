// What a kernel that holds users' code tells the host, gathered from its template's arguments.
#pragma once
#include <wavefold/device/signature.hpp>

namespace wf::detail {

// A part that hands items to users' code overloads this, to note the types in which the code takes them.
constexpr WF_DEVICE void note_types(wfi_parameter_types & /*types*/, const void * /*part*/) {}

template <class Part> WF_DEVICE typename Part::parameters parameters_in(int);
template <class Part> WF_DEVICE void parameters_in(long);

// The `parameters` of the first part that has any.
template <class... Parts> struct first_parameters { using type = value_list<>; };
template <class Part, class... Rest> struct first_parameters<Part, Rest...> {
  using own = decltype(parameters_in<Part>(0));
  using type = choose<same<own, void>, typename first_parameters<Rest...>::type, own>;
};

template <class... Parts> struct user_parts {
  using parameters = typename first_parameters<Parts...>::type;

  template <class... Created> static constexpr WF_DEVICE wfi_parameters describe() {
    wfi_parameters described = parameters::describe();
    (note_types(described.types, static_cast<Parts *>(nullptr)), ...);
    const unsigned char alignments[] = {alignof(Created)..., 0};
    for (int i = 0; alignments[i]; ++i)
      described.types.alignments[i] = alignments[i];
    return described;
  }
};

} // namespace wf::detail
