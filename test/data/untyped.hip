// The source of untyped_*.image, which `wavefold compile` wrote before images held their parameters' types.
__device__ void put(wf::item, float value, float *out) { *out = value; }
WF_KERNEL(put)
