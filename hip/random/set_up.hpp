// Engine i starts from the seed, and skips i times the offset. wf_engines_skip runs this kernel too.
#pragma once
#include "arguments.h"
#include "tile/block.hpp"
#include <wavefold/device/engines.hpp>

namespace wf::detail {

template <class Block, class Visit>
WF_DEVICE void for_own_engines(const wfi_set_up_arguments &arguments, Visit visit) {
  const u64 tile = arguments.span.first_tile + block_index();
  u64 i = tile * Block::size * arguments.engines_per_thread + Block::thread();
  for (u32 turn = 0; turn < arguments.engines_per_thread && i < arguments.span.n; ++turn, i += Block::size)
    visit(i);
}

template <class Engine> WF_DEVICE void set_up_if_of_kind(const wfi_set_up_arguments &arguments, u64 i) {
  if (arguments.kind != engine_facts<Engine>::kind)
    return;
  uint64_t seed[WFI_SEED_WORDS], skipped[WFI_OFFSET_WORDS + 1];
  copy_bytes(seed, arguments.seed, sizeof seed);
  const u64 index = arguments.only_skips ? 1 : arguments.first + i;
  u64 carry = 0;
  WF_UNROLL
  for (int word = 0; word < WFI_OFFSET_WORDS; ++word) {
    skipped[word] = index * arguments.offset[word] + carry;
    carry = __umul64hi(index, arguments.offset[word]) + (skipped[word] < carry);
  }
  skipped[WFI_OFFSET_WORDS] = carry;
  const engine_accessor<Engine> states = {arguments.span.out, arguments.span.n, arguments.kind};
  Engine engine = arguments.only_skips ? states.load(i) : Engine(seed, {0});
  engine.skip_ahead(skipped);
  states.store(engine, i);
}

template <class Block> WF_DEVICE void set_up_engines(const wfi_set_up_arguments &arguments) {
  for_own_engines<Block>(arguments, [&](u64 i) {
    set_up_if_of_kind<philox4x32_10>(arguments, i);
    set_up_if_of_kind<mrg32k3a>(arguments, i);
    set_up_if_of_kind<mcg31m1>(arguments, i);
    set_up_if_of_kind<mcg59>(arguments, i);
  });
}

} // namespace wf::detail
