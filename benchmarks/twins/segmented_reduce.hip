#include "twins.hpp"

#ifdef __HIP__
#include <rocprim/device/device_segmented_reduce.hpp>
#else
#include <cub/device/device_segmented_reduce.cuh>
#endif

struct segment_start {
  const int *offsets;
  int row_items;
  __host__ __device__ int operator()(int segment) const {
    return offsets ? offsets[segment] : segment * row_items;
  }
};

template <class Source, class Combined> struct segmented_reduce {
  static int run(const twin_call *call, void *scratch, size_t *bytes) {
    const segment_start start{static_cast<const int *>(call->side), static_cast<int>(call->row_items)};
    const auto starts = iterators::make_transform_iterator(iterators::counting_iterator<int>(0), start);
    auto *out = static_cast<typename Combined::type *>(call->out);
    const typename Combined::op op;
    const auto count = static_cast<int>(call->segments);
#ifdef __HIP__
    return rocprim::segmented_reduce(scratch, *bytes, Source::items(call), out, count, starts, starts + 1, op,
                                     Combined::identity(), stream_of(call));
#else
    return cub::DeviceSegmentedReduce::Reduce(scratch, *bytes, Source::items(call), out, count, starts,
                                              starts + 1, op, Combined::identity(), stream_of(call));
#endif
  }
};

template <class T> static twin *for_number(wf_op op) {
  return op == WF_SUM   ? segmented_reduce<from_array<T>, summed<T>>::run
         : op == WF_MIN ? segmented_reduce<from_array<T>, least<T>>::run
         : op == WF_MAX ? segmented_reduce<from_array<T>, most<T>>::run
                        : nullptr;
}

twin *find_segmented_reduce(const twin_call &call) {
  return has_types(call, "f32", "f32")   ? for_number<float>(call.op)
         : has_types(call, "f64", "f64") ? for_number<double>(call.op)
         : has_types(call, "u8", "u8")   ? for_number<uint8_t>(call.op)
         : has_types(call, "i16", "i16") ? for_number<int16_t>(call.op)
         : has_types(call, "i32", "i32") ? for_number<int32_t>(call.op)
         : has_types(call, "i64", "i64") ? for_number<int64_t>(call.op)
                                         : for_combinations<segmented_reduce>(call);
}
