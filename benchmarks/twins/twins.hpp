// The command's structs and maps, as a user of rocPRIM or CUB writes them.
#pragma once

#include "measure/twins.h"
#include "measure/user_code.h"
#include <cstring>
#include <limits>
#include <string_view>
#include <type_traits>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#include <iostream> // rocPRIM 5.3 uses it without including it
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>
namespace iterators = rocprim;
using gpu_stream = hipStream_t;
template <class T> using sum = rocprim::plus<T>;
template <class T> using minimum = rocprim::minimum<T>;
template <class T> using maximum = rocprim::maximum<T>;
#else
#include <cub/thread/thread_operators.cuh>
#include <cuda/functional>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
namespace iterators = thrust;
using gpu_stream = cudaStream_t;
template <class T> using sum = cuda::std::plus<>; // CUB's tuned shapes are for these three
#if CUB_VERSION >= 200800
template <class T> using minimum = cuda::minimum<>;
template <class T> using maximum = cuda::maximum<>;
#else
template <class T> using minimum = cub::Min;
template <class T> using maximum = cub::Max;
#endif
#endif

twin *find_reduce(const twin_call &call);
twin *find_scan(const twin_call &call);
twin *find_segmented_reduce(const twin_call &call);
twin *find_select(const twin_call &call);
twin *find_difference(const twin_call &call);

inline gpu_stream stream_of(const twin_call *call) { return static_cast<gpu_stream>(call->stream); }

EACH_STRUCT(DECLARE_STRUCT)

// A type with its usual operator.
template <class T> struct summed {
  using type = T;
  using op = sum<T>;
  static T identity() { return 0; }
};

template <class T> struct least {
  using type = T;
  using op = minimum<T>;
  using limits = std::numeric_limits<T>;
  static T identity() { return limits::has_infinity ? limits::infinity() : limits::max(); }
};

template <class T> struct most {
  using type = T;
  using op = maximum<T>;
  using limits = std::numeric_limits<T>;
  static T identity() { return limits::has_infinity ? -limits::infinity() : limits::lowest(); }
};

#define DEFINE_OPERATOR(name, field, op_name, members, identity_fields, combine, tame) \
  template <> struct summed<name> { \
    using type = name; \
    struct op { \
      __host__ __device__ name operator()(name a, const name &b) const { UNWRAP combine return a; } \
    }; \
    static name identity() { return {UNWRAP identity_fields}; } \
  };
EACH_STRUCT(DEFINE_OPERATOR)

template <class In> struct from_array {
  static const In *items(const twin_call *call) { return static_cast<const In *>(call->in); }
};

template <class In, class Out> struct widened {
  __host__ __device__ Out operator()(In x) const { return x; }
  static auto items(const twin_call *call) {
    return iterators::make_transform_iterator(from_array<In>::items(call), widened{});
  }
};

#define DEFINE_MAP(name, In, Out, has, code) \
  struct map_##name { \
    const In *in, *y; \
    __host__ __device__ Out operator()(int i) const { \
      [[maybe_unused]] const In x = (has)&MAP_HAS_NO_INPUT ? In{} : in[i]; \
      Out r{}; \
      UNWRAP code return r; \
    } \
    static auto items(const twin_call *call) { \
      const map_##name map{from_array<In>::items(call), static_cast<const In *>(call->y)}; \
      return iterators::make_transform_iterator(iterators::counting_iterator<int>(0), map); \
    } \
  };
EACH_MAP(DEFINE_MAP)

inline bool has_types(const twin_call &call, std::string_view in, std::string_view out) {
  return !call.map[0] && in == call.type && out == call.out_type;
}

// `Twin<Source, Combined>::run` is a twin.
template <template <class, class> class Twin> twin *for_structs(const twin_call &call) {
#define FIND_STRUCT(name, field, op, members, identity, combine, tame) \
  if (has_types(call, #name, #name)) \
    return Twin<from_array<name>, summed<name>>::run;
  EACH_STRUCT(FIND_STRUCT)
  return nullptr;
}

// Structs, maps, and sums into a wider type.
template <template <class, class> class Twin> twin *for_combinations(const twin_call &call) {
#define FIND_MAP(name, In, Out, has, code) \
  if (std::strcmp(call.map, #name) == 0) \
    return Twin<map_##name, summed<Out>>::run;
  EACH_MAP(FIND_MAP)
  if (call.op != WF_SUM)
    return for_structs<Twin>(call);
  return has_types(call, "u8", "u32")    ? Twin<widened<uint8_t, uint32_t>, summed<uint32_t>>::run
         : has_types(call, "u8", "u64")  ? Twin<widened<uint8_t, uint64_t>, summed<uint64_t>>::run
         : has_types(call, "i16", "i32") ? Twin<widened<int16_t, int32_t>, summed<int32_t>>::run
         : has_types(call, "i32", "i64") ? Twin<widened<int32_t, int64_t>, summed<int64_t>>::run
         : has_types(call, "f32", "f64") ? Twin<widened<float, double>, summed<double>>::run
                                         : nullptr;
}
