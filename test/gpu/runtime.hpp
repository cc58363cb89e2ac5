// The few runtime calls that tests make themselves. GPU(Malloc) is hipMalloc or cudaMalloc.
#pragma once
#include "../support/device.hpp"
#include <stdexcept>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#define GPU(name) hip##name
constexpr bool has_graphs = HIP_VERSION >= 50300000;
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
constexpr bool has_graphs = true;
#endif

inline void require(GPU(Error_t) code) {
  if (code != GPU(Success))
    throw std::runtime_error(GPU(GetErrorName)(code));
}

struct stream {
  GPU(Stream_t) handle = nullptr;

  stream() { require(GPU(StreamCreateWithFlags)(&handle, GPU(StreamNonBlocking))); }
  stream(const stream &) = delete;
  ~stream() { (void)GPU(StreamDestroy)(handle); }
  void wait() const { require(GPU(StreamSynchronize)(handle)); }
};

template <class Fixture> class with_graphs : public Fixture {
protected:
  void SetUp() override {
    if (!has_graphs)
      GTEST_SKIP() << "graphs need ROCm 5.3";
    Fixture::SetUp();
  }
};

class graph {
public:
  // Captures what `record` puts on a stream, in the strictest mode.
  template <class Record> graph(void *captured, Record record) {
    auto *on = static_cast<GPU(Stream_t)>(captured);
    GPU(Graph_t) recorded = nullptr;
    require(GPU(StreamBeginCapture)(on, GPU(StreamCaptureModeGlobal)));
    record();
    require(GPU(StreamEndCapture)(on, &recorded));
    require(GPU(GraphInstantiateWithFlags)(&runnable, recorded, 0));
    require(GPU(GraphDestroy)(recorded));
  }
  graph(const graph &) = delete;
  ~graph() { (void)GPU(GraphExecDestroy)(runnable); }
  void replay(const stream &on) const { require(GPU(GraphLaunch)(runnable, on.handle)); }

private:
  GPU(GraphExec_t) runnable = nullptr;
};
