// The vendors' partitions reverse the other items, so they are no twins of ours.
#include "twins.hpp"

#ifdef __HIP__
#include <rocprim/device/device_select.hpp>
#else
#include <cub/device/device_select.cuh>
#endif

template <class Source, class Combined> struct flagged {
  static int run(const twin_call *call, void *scratch, size_t *bytes) {
    const auto *flags = static_cast<const uint8_t *>(call->side);
    auto *out = static_cast<typename Combined::type *>(call->out);
#ifdef __HIP__
    return rocprim::select(scratch, *bytes, Source::items(call), flags, out, call->count, call->n,
                           stream_of(call));
#else
    return cub::DeviceSelect::Flagged(scratch, *bytes, Source::items(call), flags, out, call->count, call->n,
                                      stream_of(call));
#endif
  }
};

template <class T> static int unique(const twin_call *call, void *scratch, size_t *bytes) {
  const T *in = from_array<T>::items(call);
  auto *out = static_cast<T *>(call->out);
#ifdef __HIP__
  return rocprim::unique(scratch, *bytes, in, out, call->count, call->n, rocprim::equal_to<T>{},
                         stream_of(call));
#else
  return cub::DeviceSelect::Unique(scratch, *bytes, in, out, call->count, call->n, stream_of(call));
#endif
}

template <class T> static twin *for_number(const twin_call &call) {
  return call.unique ? unique<T> : flagged<from_array<T>, summed<T>>::run;
}

twin *find_select(const twin_call &call) {
  if (call.variant)
    return nullptr;
  return has_types(call, "f64", "f64")                                    ? for_number<double>(call)
         : has_types(call, "i64", "i64") || has_types(call, "u64", "u64") ? for_number<int64_t>(call)
         : has_types(call, "i8", "i8") || has_types(call, "u8", "u8")     ? for_number<uint8_t>(call)
         : has_types(call, "i16", "i16") || has_types(call, "u16", "u16") ? for_number<int16_t>(call)
                                                                          : for_structs<flagged>(call);
}
