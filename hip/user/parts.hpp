// What a kernel that holds users' code tells the host, gathered from its template's arguments.
#pragma once
#include <wavefold/device/signature.hpp>

namespace wf::detail {

// A part that hands items to users' code overloads this, to note the types in which the code takes them.
constexpr WF_DEVICE void note_types(wfi_parameter_types & /*types*/, const void * /*part*/) {}

template <class Part> WF_DEVICE typename Part::parameters parameters_in(int);
template <class Part> WF_DEVICE value_list<> parameters_in(long);
template <class Part> WF_DEVICE typename Part::stored_parameters stored_parameters_in(int);
template <class Part> WF_DEVICE value_list<> stored_parameters_in(long);

template <class... Lists> struct joined { using type = value_list<>; };
template <class... Values> struct joined<value_list<Values...>> { using type = value_list<Values...>; };
template <class... First, class... Second, class... Rest>
struct joined<value_list<First...>, value_list<Second...>, Rest...>
    : joined<value_list<First..., Second...>, Rest...> {};

// One part at most has `parameters`, and one `stored_parameters`.
template <class... Parts> struct user_parts {
  using parameters = typename joined<decltype(parameters_in<Parts>(0))...,
                                     decltype(stored_parameters_in<Parts>(0))...>::type;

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
