// The fixed-width integers, which must be the very types that each compiler's own headers have.
#pragma once
#include "builtins.hpp"

using size_t = decltype(sizeof 0);
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = wf::detail::standard_i64;
using uint64_t = wf::detail::standard_u64;
