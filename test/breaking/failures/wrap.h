/* The linker gets a --wrap for each function that these define; see wrap_options.cmake. */
#pragma once
#include "injection.h"

/* Starts a function that the library calls in the place of `name`. */
#define STAND_IN(name, type, parameters) \
  __typeof__(name) __real_##name, __wrap_##name; \
  type __wrap_##name parameters

/* The real function, unless it is its turn to return `failure`. */
#define FALLIBLE(name, type, failure, parameters, arguments) \
  STAND_IN(name, type, parameters) { return fails(#name) ? (failure) : __real_##name arguments; }

/* For a function whose name is a macro, or whose declaration differs from release to release. */
#define UNCHECKED_STAND_IN(name, type, parameters) type JOINED(__wrap_, name) parameters
#define JOINED(a, b) JOINED_AS_THEY_ARE(a, b)
#define JOINED_AS_THEY_ARE(a, b) a##b

extern bool can_start_threads;
