// What users' code may call on every platform, where a platform lacks it. The primitives need none of it.
#pragma once
#include "platform.hpp"

#if defined(__CUDACC__) || defined(__HIP__)
#include "gpu_atomics.hpp"
#else
#include "cpu_builtins.hpp"
#endif
