#include "twins.hpp"

#ifdef __HIP__
#include <rocprim/device/device_scan.hpp>
#else
#include <cub/device/device_scan.cuh>
#endif

template <class Source, class Combined> struct scan {
  static int run(const twin_call *call, void *scratch, size_t *bytes) {
    const auto in = Source::items(call);
    auto *out = static_cast<typename Combined::type *>(call->out);
    const typename Combined::op op;
    const auto n = static_cast<int>(call->n);
#ifdef __HIP__
    return call->variant ? rocprim::exclusive_scan(scratch, *bytes, in, out, Combined::identity(), n, op,
                                                   stream_of(call))
                         : rocprim::inclusive_scan(scratch, *bytes, in, out, n, op, stream_of(call));
#else
    return call->variant ? cub::DeviceScan::ExclusiveScan(scratch, *bytes, in, out, op, Combined::identity(),
                                                          n, stream_of(call))
                         : cub::DeviceScan::InclusiveScan(scratch, *bytes, in, out, op, n, stream_of(call));
#endif
  }
};

twin *find_scan(const twin_call &call) { return for_combinations<scan>(call); }
