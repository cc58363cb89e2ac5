// How users' types compare: by the operators that their source defines.
#pragma once
#include "core/order.hpp"
#include "user_code.hpp"

namespace wf::detail {

template <class User> struct equality<opaque<User>> {
  static WF_DEVICE bool holds(const opaque<User> &a, const opaque<User> &b) {
    auto left = shown(a);
    auto right = shown(b);
    return compare(left, right, 0);
  }

private:
  template <class U> static WF_DEVICE auto compare(U &a, U &b, int) -> decltype(static_cast<bool>(a == b)) {
    return static_cast<bool>(a == b);
  }
  template <class U> static WF_DEVICE bool compare(U & /*a*/, U & /*b*/, long) {
    static_assert(sizeof(U) == 0, "wavefold refuses: the type's source defines no __device__ operator==");
    return false;
  }
};

template <class User> struct ordering<opaque<User>> {
  using key = opaque<User>;
  static WF_DEVICE key of(const key &item, u64 /*flip*/) { return item; }
  static WF_DEVICE bool less(const key &a, const key &b) {
    auto left = shown(a);
    auto right = shown(b);
    return compare(left, right, 0);
  }

private:
  template <class U> static WF_DEVICE auto compare(U &a, U &b, int) -> decltype(static_cast<bool>(a < b)) {
    return static_cast<bool>(a < b);
  }
  template <class U> static WF_DEVICE bool compare(U & /*a*/, U & /*b*/, long) {
    static_assert(sizeof(U) == 0, "wavefold refuses: the type's source defines no __device__ operator<");
    return false;
  }
};

} // namespace wf::detail
