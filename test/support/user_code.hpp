// Users' device code from C++, where the C macros' compound literals do not reach.
#pragma once
#include "device.hpp"
#include <memory>

// A lambda and its arguments. Those that are variables must outlive it.
struct function {
  std::vector<std::shared_ptr<const void>> temporaries;
  std::vector<wf_arg> args;
  wf_function described;

  template <class... Values>
  explicit function(const char *lambda, Values &&...values)
      : args{argument(std::forward<Values>(values))...}, described{lambda, args.data(), args.size()} {}
  function(const function &) = delete;
  operator const wf_function *() const { return &described; }

private:
  // A variable is read at each call. A temporary would be gone by then, so it is copied.
  template <class Value> wf_arg argument(Value &&value) {
    const void *place = &value;
    if constexpr (!std::is_reference_v<Value>)
      place = temporaries.emplace_back(std::make_shared<Value>(value)).get();
    return {place, sizeof value}; // NOLINT(bugprone-sizeof-expression): pointers are values too
  }
};

struct range : wf_range {
  using sizes = std::vector<size_t>;
  explicit range(const sizes &globals, const sizes &offsets = {}, const sizes &locals = {})
      : wf_range(sized<wf_range>()) {
    dimensions = globals.size();
    std::copy(globals.begin(), globals.end(), global);
    std::copy(offsets.begin(), offsets.end(), offset);
    std::copy(locals.begin(), locals.end(), local);
  }
  operator const wf_range *() const { return this; }
};

// Options with a config of this text.
struct configured : wf_options {
  wf_config own;
  explicit configured(const std::string &text = "") : wf_options(sized<wf_options>()), own(parsed(text)) {
    config = &own;
  }
  configured(const configured &) = delete;
  operator const wf_options *() const { return this; }
};

using kernel_handle = std::unique_ptr<wf_kernel, decltype(&wf_kernel_destroy)>;

inline kernel_handle compiled(wf_queue *queue, const char *name, const std::string &source,
                              const char *flags = nullptr) {
  wf_kernel *kernel = nullptr;
  require(wf_kernel_compile(queue, name, source.c_str(), flags, &kernel));
  return {kernel, wf_kernel_destroy};
}

inline std::string image_of(const std::string &source, const char *arch = nullptr) {
  void *image = nullptr;
  size_t bytes = 0;
  require(wf_image_compile(arch, "kernels.hip", source.c_str(), nullptr, &image, &bytes));
  std::string copy(static_cast<char *>(image), bytes);
  wf_image_free(image);
  return copy;
}

inline kernel_handle loaded(wf_queue *queue, const char *name, const std::string &image) {
  wf_kernel *kernel = nullptr;
  require(wf_kernel_load(queue, name, image.data(), image.size(), &kernel));
  return {kernel, wf_kernel_destroy};
}

inline wf_status launch(wf_queue *queue, const wf_range *range, const kernel_handle &kernel,
                        const function &values, const wf_options *options = nullptr) {
  return wf_parallel_for_kernel(queue, range, kernel.get(), values.args.data(), values.args.size(), options);
}
