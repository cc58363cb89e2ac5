/* Your own types, operators and functions, as device code in text. <wavefold/device.hpp> is included
 * automatically, and so is every created type whose name the code mentions. */
#ifndef WAVEFOLD_FUNCTIONS_H
#define WAVEFOLD_FUNCTIONS_H

#include <wavefold/c_types.h>
#include <wavefold/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Device code with no quotes, as a string literal: WF_CODE([](float a, float b) { return a + b; }). Compile
 * errors, debuggers and profilers name this file, and the line on which the macro starts. It takes its
 * arguments in a second step, since in one Clang would give the line on which it ends. */
#define WF_CODE "\n#line " WF_EXPANDED_TEXT_(__LINE__) " " WF_EXPANDED_TEXT_(__FILE__) "\n" WF_TEXT_
#define WF_TEXT_(...) #__VA_ARGS__
#define WF_EXPANDED_TEXT_(...) WF_TEXT_(__VA_ARGS__)

/* Adds a header that host and device code share. From now on, any device code in the process may say
 * #include "name". A lambda does so before its opening bracket. Other text under the same name is refused. */
wf_status wf_header_add(const char *name, const char *text);

/* Defines a trivially copyable type of at most 64 bytes:
 *   wf_type_create("affine", "struct affine { float m, c; };", 8, &type) */
wf_status wf_type_create(const char *name, const char *source, size_t bytes, wf_type *type);
/* Defines an operator from a lambda, such as "[](float a, float b) { return fmaxf(a, b); }". For scans and
 * reductions it must be associative and have an identity, which is one host value of `type`. They pass the
 * earlier item first. Adjacent difference needs neither. The lambda is compiled at first use. Creating the
 * same type or operator again gives the same value, and both last as long as the process. */
wf_status wf_op_create(wf_type type, const char *lambda, const void *identity, wf_op *op);

/* A host value for device code, copied during the call. The number and sizes of the values are checked. In
 * C11 and C++, WF_ARG also records the type of a number, or of a pointer to one, in the top bits of `bytes`,
 * and that is checked too. */
typedef struct wf_arg {
  const void *value;
  size_t bytes;
} wf_arg;

/* A device lambda as text, compiled once. The call supplies its first parameters, `args` the rest. */
typedef struct wf_function {
  const char *lambda;
  const wf_arg *args;
  size_t arg_count;
} wf_function;

/* clang-format off */
#define WF_ARG_CODE_SHIFT_ 48
/* Passes a variable to device code. */
#define WF_ARG(variable) /* NOLINTNEXTLINE(bugprone-sizeof-expression) */ \
  {&(variable), sizeof(variable) | WF_SIZE_OF_(WF_CODE_OF_(variable)) << WF_ARG_CODE_SHIFT_}

/* In C, a lambda in place. WF_FUNCTION takes arguments, and WF_LAMBDA is for a lambda with none:
 *   WF_FUNCTION("[](double x, uint64_t i, const double *y) { return x * y[i]; }", WF_ARG(y)) */
#define WF_FUNCTION(lambda, ...) \
  (&(const wf_function){lambda, (const wf_arg[]){__VA_ARGS__}, sizeof((const wf_arg[]){__VA_ARGS__}) / sizeof(wf_arg)})
#define WF_LAMBDA(lambda) (&(const wf_function){lambda, NULL, 0})
/* clang-format on */

#ifdef __cplusplus
}
#endif
#endif
