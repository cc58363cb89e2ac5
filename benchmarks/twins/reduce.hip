#include "twins.hpp"

#ifdef __HIP__
#include <rocprim/device/device_reduce.hpp>
#else
#include <cub/device/device_reduce.cuh>
#endif

template <class Source, class Combined> struct reduce {
  static int run(const twin_call *call, void *scratch, size_t *bytes) {
    auto *out = static_cast<typename Combined::type *>(call->out);
    const typename Combined::op op;
#ifdef __HIP__
    return rocprim::reduce(scratch, *bytes, Source::items(call), out, Combined::identity(), call->n, op,
                           stream_of(call));
#else
    return cub::DeviceReduce::Reduce(scratch, *bytes, Source::items(call), out, static_cast<int>(call->n), op,
                                     Combined::identity(), stream_of(call));
#endif
  }
};

twin *find_reduce(const twin_call &call) { return for_combinations<reduce>(call); }
