#include "twins.hpp"

#ifdef __HIP__
#include <rocprim/device/device_adjacent_difference.hpp>
#else
#include <cub/device/device_adjacent_difference.cuh>
#endif

template <class Source, class Combined> struct difference {
  static int run(const twin_call *call, void *scratch, size_t *bytes) {
    auto *out = static_cast<typename Combined::type *>(call->out);
    const typename Combined::op op;
#ifdef __HIP__
    return rocprim::adjacent_difference(scratch, *bytes, Source::items(call), out, call->n, op,
                                        stream_of(call));
#else
    return cub::DeviceAdjacentDifference::SubtractLeftCopy(scratch, *bytes, Source::items(call), out,
                                                           static_cast<int>(call->n), op, stream_of(call));
#endif
  }
};

twin *find_difference(const twin_call &call) {
  return call.variant ? nullptr : for_structs<difference>(call);
}
