#include "parts.hpp"

namespace {

known_call partition_in_three_launches(size_t n, uint64_t seed) {
  const vector<uint32_t> in = drawn<uint32_t>(n, seed);
  vector<uint8_t> flags(n);
  vector<uint32_t> sides[2];
  for (size_t i = 0; i < n; ++i)
    sides[flags[i] = in[i] % 3 == 0].push_back(in[i]);
  const bytes room(n * sizeof in[0], unwritten);
  const bytes out = joined({over(room, sides[1]), over(room, sides[0]), count_of(sides[1])});
  return apart(joined({bytes_of(in), flags}), out, [n, size = room.size()](const call_place &at) {
    auto config = blank<wf_config>();
    auto options = blank<wf_options>();
    config.size_limit = n / 3 + 1;
    options.config = &config;
    void *rest = past(at.out, size);
    return wf_partition(at.queue, WF_U32, at.in, static_cast<const uint8_t *>(past(at.in, size)), at.out,
                        rest, n, static_cast<uint64_t *>(past(rest, size)), &options);
  });
}

known_call unique_in_place(size_t n, uint64_t seed) {
  vector<uint32_t> kept = drawn<uint32_t>(n, seed);
  for (uint32_t &item : kept)
    item %= 3;
  const bytes in = bytes_of(kept);
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return in_place(joined({in, count_of(bytes{})}), joined({over(in, kept), count_of(kept)}),
                  [n, size = in.size()](const call_place &at) {
                    return wf_unique(at.queue, WF_U32, at.out, at.out, n,
                                     static_cast<uint64_t *>(past(at.out, size)), nullptr);
                  });
}

known_call select_indices(size_t n, uint64_t seed) {
  const uint32_t step = 2 + seed % 5;
  vector<uint32_t> kept;
  for (size_t i = 0; i < n; i += step)
    kept.push_back(i);
  const bytes room(n * sizeof kept[0], unwritten);
  return apart(
      {}, joined({over(room, kept), count_of(kept)}), [n, step, size = room.size()](const call_place &at) {
        const wf_arg args[] = {WF_ARG(step)};
        const wf_function keep{"[](uint32_t x, uint64_t, uint32_t step) { return x % step == 0; }", args, 1};
        return wf_select_if(at.queue, WF_U32, nullptr, &keep, at.out, n,
                            static_cast<uint64_t *>(past(at.out, size)), nullptr);
      });
}

const call_kind kinds[] = {
    {"partition_in_three_launches", partition_in_three_launches},
    {"unique_in_place", unique_in_place},
    {"select_indices", select_indices},
};
const known_calls registered("select", kinds);

} // namespace
