/* What the macros that record a value's type are made of. Every name here is private.
 *
 * WF_CODE_OF_(value) is the wf_type of a number, or 0 for anything else, plus WF_POINTER_TO_ for each
 * pointer that leads to it. C99 cannot tell types apart, so there it is always 0. */
#ifndef WAVEFOLD_C_TYPES_H
#define WAVEFOLD_C_TYPES_H

#include <limits.h>
#include <wavefold/types.h>

#define WF_POINTER_TO_ 0x100
#define WF_READ_ONLY_ 0x4000 /* added by a binding that knows the memory to be so */

#define WF_ITEM_TYPES_(X) \
  X(char, CHAR_MIN < 0 ? WF_I8 : WF_U8) \
  X(signed char, WF_I8) \
  X(unsigned char, WF_U8) \
  X(short, WF_I16) \
  X(unsigned short, WF_U16) \
  X(int, WF_I32) \
  X(unsigned, WF_U32) \
  X(long, sizeof(long) == 8 ? WF_I64 : WF_I32) \
  X(unsigned long, sizeof(long) == 8 ? WF_U64 : WF_U32) \
  X(long long, WF_I64) \
  X(unsigned long long, WF_U64) \
  X(float, WF_F32) \
  X(double, WF_F64)

#ifdef __cplusplus
extern "C++" {

template <class T, bool = __is_enum(T)> struct wf_code_ { static constexpr wf_type value = 0; };
template <class T> struct wf_code_<T, true> : wf_code_<__underlying_type(T)> {};
template <class T> struct wf_code_<const T, false> : wf_code_<T> {};
template <class T> struct wf_code_<volatile T, false> : wf_code_<T> {};
template <class T> struct wf_code_<const volatile T, false> : wf_code_<T> {};
template <class T> struct wf_code_<T *> {
  static constexpr wf_type value = WF_POINTER_TO_ + wf_code_<T>::value;
};
template <class T, size_t N> struct wf_code_<T (*)[N]> : wf_code_<T *> {};
template <class T> struct wf_code_<T *__restrict> : wf_code_<T *> {};
#define WF_CODE_CASE_(item, type) \
  template <> struct wf_code_<item> { static constexpr wf_type value = (type); };
WF_ITEM_TYPES_(WF_CODE_CASE_)
WF_CODE_CASE_(bool, WF_U8)
WF_CODE_CASE_(char16_t, WF_U16)
WF_CODE_CASE_(char32_t, WF_U32)
WF_CODE_CASE_(wchar_t, WF_I32)

template <class T> wf_code_<T> wf_code_of_(const T &);
#define WF_CODE_OF_(...) (decltype(wf_code_of_(__VA_ARGS__))::value)
#define WF_SIZE_OF_(number) static_cast<size_t>(number)
#define WF_INT_OF_(number) static_cast<int>(number)

template <class T> const T *wf_address_(const T &temporary) { return &temporary; }
template <class... T> void wf_ignore_(const T &...) {}
}
#else
#define WF_SIZE_OF_(number) ((size_t)(number))
#define WF_INT_OF_(number) ((int)(number))
#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): type names */
#define WF_TYPE_CASE_(item, type) , item: (type)
#define WF_POINTER_CASE_(item, type) \
  , item *: WF_POINTER_TO_ + (type), const item *: WF_POINTER_TO_ + (type), volatile item *: WF_POINTER_TO_ + (type) \
  , item **: 2 * WF_POINTER_TO_ + (type), const item **: 2 * WF_POINTER_TO_ + (type)
#define WF_ROWS_CASE_(item, type) , item (*)[]: WF_POINTER_TO_ + (type), const item (*)[]: WF_POINTER_TO_ + (type)
/* NOLINTEND(bugprone-macro-parentheses) */
/* An array is passed whole, so it must not count as the pointer that it decays to, as after a comma. */
#define WF_CODE_OF_(...) \
  (!__builtin_types_compatible_p(__typeof__(__VA_ARGS__), __typeof__((void)0, (__VA_ARGS__))) ? 0 : \
   _Generic((__VA_ARGS__) WF_ITEM_TYPES_(WF_TYPE_CASE_) WF_ITEM_TYPES_(WF_POINTER_CASE_) \
            WF_ITEM_TYPES_(WF_ROWS_CASE_) WF_POINTER_CASE_(void, 0), _Bool: WF_U8, default: 0))
/* clang-format on */

#else
#define WF_CODE_OF_(...) 0
#endif
#endif
#endif
