// Descriptors, and the values that they give.
#pragma once
#include "user_code.hpp"

using words = std::vector<uint64_t>;

constexpr wf_engine_kind onemkl_kinds[] = {WF_PHILOX4X32_10, WF_MRG32K3A, WF_MCG31M1, WF_MCG59};
inline void PrintTo(wf_engine_kind kind, std::ostream *out) { *out << wf_engine_name(kind); }

struct distribution : wf_distribution {
  explicit distribution(wf_distribution_kind kind, double a = 0, double b = 0)
      : wf_distribution(sized<wf_distribution>()) {
    this->kind = kind;
    this->a = a;
    this->b = b;
  }
  operator const wf_distribution *() const { return this; }
};

inline distribution integers(uint64_t low, uint64_t high) {
  distribution made(WF_INTEGERS);
  made.low = low;
  made.high = high;
  return made;
}

template <class T> constexpr wf_type type_of() {
  if (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? WF_F32 : WF_F64;
  return WF_I8 + 2 * __builtin_ctz(sizeof(T)) + std::is_unsigned_v<T>;
}

class engines {
public:
  engines(wf_queue *queue, wf_engines *adopted) : queue(queue), owned(adopted, wf_engines_destroy) {}
  // Engines `first` on.
  engines(wf_queue *queue, wf_engine_kind kind, size_t count, const words &seed, const words &offset,
          uint64_t first = 0);
  // One engine that has skipped `offset` outputs.
  static engines at(wf_queue *queue, wf_engine_kind kind, const words &seed, const words &offset = {}) {
    engines one(queue, kind, 1, seed, {});
    require(one.skip(offset));
    return one;
  }
  wf_status skip(const words &outputs) const {
    return wf_engines_skip(queue, *this, outputs.data(), outputs.size());
  }
  operator wf_engines *() const { return owned.get(); }
  wf_engine_accessor access() const { return wf_engines_access(*this); }

  // n values of each, from wf_generate. They start `misalignment` items into an array, which must be
  // untouched around them.
  template <class T>
  std::vector<T> generate(const distribution &what, size_t n, const std::string &config = "",
                          size_t misalignment = 0) const {
    const std::string bytes = generate_bytes(what, type_of<T>(), n, config, misalignment);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char *>(values.data()));
    return values;
  }
  words bits(size_t n, const std::string &config = "") const;
  // n values of each, from the device functions in a user's kernel, which draws them one by one.
  std::vector<double> draw(const distribution &what, wf_type type, size_t n) const;
  std::string exported() const;

private:
  wf_queue *queue;
  std::shared_ptr<wf_engines> owned;

  std::string generate_bytes(const distribution &what, wf_type type, size_t n, const std::string &config,
                             size_t misalignment) const;
};

// The device code of engines::draw: the kernel `draw`, for the type named by the macro ENGINE.
extern const char drawing_source[];
