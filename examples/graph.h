/* The graph side of an example. Define WITH_CUDA or WITH_HIP, and link that runtime. Without either, and
 * before ROCm 5.3, each replay makes the calls again. */
#pragma once
#include "check.h"

#if defined(WITH_CUDA)
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#elif defined(WITH_HIP)
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#if HIP_VERSION >= 50300000
#define GPU(name) hip##name
#endif
#endif

struct graph {
  wf_queue *queue;
  void (*calls)(wf_queue *queue, void *context);
  void *context;
  void *instance;
};

#ifdef GPU
#define REPLAYED "as one graph"

static inline void check_gpu(GPU(Error_t) code) {
  if (code != GPU(Success)) {
    fprintf(stderr, "%s\n", GPU(GetErrorString)(code));
    exit(EXIT_FAILURE);
  }
}

static inline void capture(struct graph *graph) {
  GPU(Graph_t) recorded = NULL;
  GPU(GraphExec_t) instance = NULL;
  check_gpu(GPU(StreamBeginCapture)(wf_queue_stream(graph->queue), GPU(StreamCaptureModeGlobal)));
  graph->calls(graph->queue, graph->context);
  check_gpu(GPU(StreamEndCapture)(wf_queue_stream(graph->queue), &recorded));
  check_gpu(GPU(GraphInstantiateWithFlags)(&instance, recorded, 0));
  check_gpu(GPU(GraphDestroy)(recorded));
  graph->instance = instance;
}

/* The first replay captures the calls. */
static inline void replay(struct graph *graph) {
  if (!graph->instance)
    capture(graph);
  check_gpu(GPU(GraphLaunch)(graph->instance, wf_queue_stream(graph->queue)));
}

static inline void destroy_graph(struct graph *graph) { check_gpu(GPU(GraphExecDestroy)(graph->instance)); }
#else
#define REPLAYED "call by call"

static inline void replay(struct graph *graph) { graph->calls(graph->queue, graph->context); }
static inline void destroy_graph(struct graph *graph) { (void)graph; }
#endif
