// Users' code, which follows the library's own text as it does at run time.

// A compiler would fuse this, if it were let. It has no __device__ mark, and must not need one.
float line_at(float slope, float at, float offset) { return slope * at + offset; }

__device__ void multiply_add(wf::item it, float a, const float *x, float *y) {
  const auto line = [a](float at, float offset) { return line_at(a, at, offset); };
  y[it.global_id(0)] = line(x[it.global_id(0)], y[it.global_id(0)]);
}
WF_KERNEL(multiply_add)

__device__ void use_groups(wf::item it, double *values, uint64_t *votes) {
  const auto plus = [](double a, double b) { return a + b; };
  const wf::logical_group eight(it, 8);
  const wf::logical_group wave(it);
  double *shared = static_cast<double *>(it.shared_memory());
  shared[it.local_id(0)] = eight.exclusive_scan(values[it.global_id(0)], 0.0, plus);
  it.barrier();
  values[it.global_id(0)] = wave.reduce(eight.shift_left(shared[it.local_id(0) ^ 1], 1), plus);
  votes[it.global_id(0)] = eight.ballot(wave.select(shared[it.local_id(0)], 3) > 0);
}
WF_KERNEL(use_groups)

template <class Engine> __device__ uint32_t draw(wf::engine_accessor<Engine> states, size_t index) {
  auto engine = states.load(index);
  const uint32_t bits = engine.bits();
  states.store(engine, index);
  return bits;
}

__device__ void use_engines(wf::item it, wf::engine_accessor<wf::philox4x32_10> philox,
                            wf::engine_accessor<wf::mrg32k3a> mrg, uint32_t *out) {
  out[it.global_id(0)] = draw(philox, it.global_id(0)) ^ draw(mrg, it.global_id(0));
}
WF_KERNEL(use_engines)

__device__ void use_work_group(wf::item it, double *values) {
  const auto plus = [](double a, double b) { return a + b; };
  const wf::work_group group(it);
  const double before = group.exclusive_scan(values[it.global_id(0)], 0.0, plus);
  values[it.global_id(0)] = group.any(before < 0) ? group.broadcast(before, 1) : group.reduce(before, plus);
}
WF_KERNEL(use_work_group)
