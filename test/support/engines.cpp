#include "engines.hpp"

engines::engines(wf_queue *queue, wf_engine_kind kind, size_t count, const words &seed, const words &offset,
                 uint64_t first)
    : queue(queue) {
  wf_engines *made = nullptr;
  require(wf_engines_create_wide(queue, kind, first, count, seed.data(), seed.size(), offset.data(),
                                 offset.size(), &made));
  owned.reset(made, wf_engines_destroy);
}

std::string engines::generate_bytes(const distribution &what, wf_type type, size_t n,
                                    const std::string &config, size_t misalignment) const {
  constexpr size_t guard = 256;
  constexpr char poison = 0x5a;
  const size_t before = guard + misalignment * wf_type_size(type);
  const size_t bytes = access().count * n * wf_type_size(type);
  const device_memory memory(queue, std::vector<char>(before + bytes + guard, poison));
  require(wf_generate(queue, *this, what, type, memory.data() + before, n, configured(config)));
  const std::vector<char> all = memory.read<char>();
  EXPECT_EQ(std::string(all.data(), before) + std::string(all.data() + before + bytes, guard),
            std::string(before + guard, poison));
  return {all.data() + before, bytes};
}

words engines::bits(size_t n, const std::string &config) const {
  if (access().kind == WF_MCG59)
    return generate<uint64_t>(distribution(WF_BITS), n, config);
  const std::vector<uint32_t> narrow = generate<uint32_t>(distribution(WF_BITS), n, config);
  return {narrow.begin(), narrow.end()};
}

// Kinds and types by their numbers, since device code has no C header.
const char drawing_source[] = R"(
template <class T> __device__ T real(ENGINE &engine, int kind, T a, T b) {
  return kind == 2 ? wf::uniform(engine, a, b)
       : kind == 4 ? wf::gaussian(engine, a, b)
       : kind == 5 ? wf::lognormal(engine, a, b) : wf::exponential(engine, a, b);
}
__device__ double one(ENGINE &engine, int kind, int type, double a, double b) {
  if (kind == 1) return engine.bits();
  if (kind == 3) return wf::bernoulli(engine, a);
  if (kind == 7) return wf::poisson(engine, a);
  if (kind == 8) return wf::uniform_53(engine, a, b);
  if (type == 1) return wf::uniform<int8_t>(engine, a, b);
  if (type == 5) return wf::uniform<int32_t>(engine, a, b);
  if (type == 7) return wf::uniform<int64_t>(engine, a, b);
  return type == 9 ? real<float>(engine, kind, a, b) : real<double>(engine, kind, a, b);
}
__device__ void draw(wf::item it, wf::engine_accessor<ENGINE> engines, int kind, int type, double a, double b,
                     size_t n, double *out) {
  ENGINE engine = engines.load(it.global_id(0));
  out += it.global_id(0) * n;
  for (size_t i = 0; i < n; ++i) {
    if (kind == 4 && type == 9 && i + 1 < n) {
      const wf::pair<float> two = wf::gaussian_pair<float>(engine, a, b);
      out[i] = two.first;
      out[++i] = two.second;
    } else {
      out[i] = one(engine, kind, type, a, b);
    }
  }
  engines.store(engine, it.global_id(0));
}
)";

std::vector<double> engines::draw(const distribution &what, wf_type type, size_t n) const {
  const wf_engine_accessor accessor = access();
  const std::string flag =
      std::string("-DENGINE=wf::") + wf_engine_name(static_cast<wf_engine_kind>(accessor.kind));
  const device_memory out(queue, accessor.count * n * sizeof(double));
  require(launch(queue, range({accessor.count}), compiled(queue, "draw", drawing_source, flag.c_str()),
                 function("", accessor, what.kind, type, what.a, what.b, n, out.data())));
  return out.read<double>();
}

std::string engines::exported() const {
  std::string checkpoint(wf_engines_export_size(*this), '\0');
  require(wf_engines_export(queue, *this, checkpoint.data(), checkpoint.size()));
  return checkpoint;
}
