/* CMakeLists.txt gives the linker a --wrap for each line of a source that starts with one of these. */
#pragma once
#include "injection.h"

/* Starts a function that the library calls in the place of `name`. */
#define STAND_IN(name, type, parameters) \
  __typeof__(name) __real_##name, __wrap_##name; \
  type __wrap_##name parameters

/* The real function, unless it is its turn to return `failure`. */
#define FALLIBLE(name, type, failure, parameters, arguments) \
  STAND_IN(name, type, parameters) { return fails(#name) ? (failure) : __real_##name arguments; }
