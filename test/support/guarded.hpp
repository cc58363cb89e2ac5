// An array on the device, between bytes that no call may write.
#pragma once
#include "device.hpp"
#include <algorithm>

class guarded_array {
public:
  static constexpr unsigned char filler = 0xa5;

  // `offset` items past an aligned address.
  guarded_array(wf_queue *queue, const items &values, size_t offset = 0)
      : type(values.type), start(guard + offset * values.width), memory(queue, framed(values, start)) {}
  static items blank(wf_type type, size_t n) {
    items values(type, n);
    values.bytes.assign(values.bytes.size(), filler);
    return values;
  }

  template <class T = unsigned char> T *data() const { return reinterpret_cast<T *>(memory.data() + start); }
  items read() const {
    const std::vector<unsigned char> all = memory.read();
    items values(type, 0);
    values.bytes.assign(all.data() + start, all.data() + all.size() - guard);
    if (all != framed(values, start))
      throw std::runtime_error("it wrote beside an array");
    return values;
  }

private:
  static constexpr size_t guard = 256;
  wf_type type;
  size_t start;
  device_memory memory;

  static std::vector<unsigned char> framed(const items &values, size_t start) {
    std::vector<unsigned char> all(start + values.bytes.size() + guard, filler);
    std::copy(values.bytes.begin(), values.bytes.end(), all.data() + start);
    return all;
  }
};

inline items slice(const items &from, size_t first, size_t count) {
  items part(from.type, count);
  std::copy_n(from.bytes.data() + first * from.width, part.bytes.size(), part.bytes.data());
  return part;
}

inline void overwrite(items &to, size_t first, const items &part) {
  std::copy(part.bytes.begin(), part.bytes.end(), to.bytes.data() + first * to.width);
}
