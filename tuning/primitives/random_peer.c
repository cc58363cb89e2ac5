/* hipRAND's and cuRAND's host interfaces, which differ only in a prefix and a few numbers. The library is
 * loaded on demand, so that the command starts without it. */
#include "primitives/random_peer.h"

#include <dlfcn.h>
#include <string.h>

static const struct vendor {
  const char *platform, *name, *prefix, *files[2];
  int xorwow, mrg32k3a, philox; /* its numbers for the generators */
} vendors[] = {{"amd", "hipRAND", "hiprand", {"libhiprand.so.1", "libhiprand.so"}, 401, 402, 405},
               {"nvidia", "cuRAND", "curand", {"libcurand.so.10", "libcurand.so"}, 101, 121, 161}};

static struct {
  const struct vendor *vendor;
  void *library, *generator;
  int (*uniform)(void *generator, float *out, size_t n);
  int (*normal)(void *generator, float *out, size_t n, float mean, float deviation); /* or lognormal */
  int (*poisson)(void *generator, unsigned *out, size_t n, double mean);
} peer;

static void *function(const char *name) {
  void *found = dlsym(peer.library, text_of("%s%s", peer.vendor->prefix, name).chars);
  if (!found)
    die("%s has no %s%s", peer.vendor->name, peer.vendor->prefix, name);
  return found;
}

static void require_success(int status) {
  if (status != 0)
    die("%s failed with status %d", peer.vendor->name, status);
}

static int generator_for(wf_engine_kind engine) {
  if (engine == WF_PHILOX4X32_10 || engine == WF_HIPRAND_PHILOX4X32_10)
    return peer.vendor->philox;
  if (engine == WF_MRG32K3A || engine == WF_HIPRAND_MRG32K3A)
    return peer.vendor->mrg32k3a;
  return engine == WF_HIPRAND_XORWOW ? peer.vendor->xorwow : 0;
}

/* It works on the default device. */
const char *random_peer_open(const struct device *device, const struct problem *problem) {
  const struct stream stream = problem->stream;
  if (peer.generator) {
    int (*destroy)(void *) = function("DestroyGenerator");
    require_success(destroy(peer.generator));
    peer.generator = NULL;
  }
  for (size_t i = 0; i < COUNT(vendors); ++i)
    if (strcmp(device->info.platform, vendors[i].platform) == 0)
      peer.vendor = &vendors[i];
  const int kind = peer.vendor ? generator_for(stream.engine ? stream.engine : WF_PHILOX4X32_10) : 0;
  if (!kind || stream.distribution == WF_EXPONENTIAL || stream.distribution == WF_BERNOULLI ||
      device->index != 0)
    return NULL;
  for (size_t i = 0; i < COUNT(peer.vendor->files) && !peer.library; ++i)
    peer.library = dlopen(peer.vendor->files[i], RTLD_NOW);
  if (!peer.library)
    return NULL;

  int (*create)(void **, int) = function("CreateGenerator");
  int (*set_stream)(void *, void *) = function("SetStream");
  require_success(create(&peer.generator, kind));
  require_success(set_stream(peer.generator, wf_queue_stream(device->queue)));
  peer.uniform = function("GenerateUniform");
  peer.poisson = function("GeneratePoisson");
  peer.normal = NULL;
  if (stream.distribution == WF_GAUSSIAN || stream.distribution == WF_LOGNORMAL)
    peer.normal = function(stream.distribution == WF_GAUSSIAN ? "GenerateNormal" : "GenerateLogNormal");
  return peer.vendor->name;
}

wf_status random_peer_run(const struct problem *problem, void *out) {
  if (problem->stream.distribution == WF_POISSON) {
    require_success(peer.poisson(peer.generator, out, problem->n, problem->stream.mean));
    return WF_OK;
  }
  /* Their normal values come in whole, aligned pairs. The one value more falls in the guard bytes. */
  float *pairs = (float *)out - (uintptr_t)out / sizeof(float) % 2;
  require_success(peer.normal ? peer.normal(peer.generator, pairs, (problem->n + 1) / 2 * 2, 0, 1)
                              : peer.uniform(peer.generator, out, problem->n));
  return WF_OK;
}
