// A work-item's next values, in the order of the device functions but with fewer instructions.
#pragma once
#include "core/pack.hpp"
#include <wavefold/device/distributions.hpp>

namespace wf::detail {

// Philox's outputs a block at a time. In unrolled code that takes a multiple of four, `used` is a constant.
// If `Plain`, they are the plain blocks from `ahead` on, and the engine does not move.
template <bool Plain> struct philox_in_fours {
  philox4x32_10 &engine;
  u32 ahead = 0;
  philox_block block = {};
  int used = 4;

  WF_DEVICE u32 bits() {
    if (used == 4) {
      block = Plain ? engine.plain_block_(ahead++) : engine.four_outputs_();
      used = 0;
    }
    return block.word[used++];
  }
};
template <bool Plain> struct engine_facts<philox_in_fours<Plain>> : engine_facts<philox4x32_10> {};

template <class Engine, class Draw>
WF_DEVICE void draw_singly(Engine &engine, const Draw &draw, typename Draw::value *to, u32 count) {
  for (u32 i = 0; i < count; ++i) {
    if constexpr (Draw::in_pairs) {
      const auto two = draw(engine);
      to[i] = two.first;
      if (++i < count)
        to[i] = two.second;
    } else {
      to[i] = draw(engine);
    }
  }
}

template <class Engine, class Draw>
WF_DEVICE void draw_four(Engine &engine, const Draw &draw, typename Draw::value *to) {
  if constexpr (same<Engine, philox4x32_10>) {
    philox_in_fours<false> fours{engine};
    draw_four(fours, draw, to);
  } else if constexpr (Draw::in_pairs) {
    const auto first = draw(engine);
    const auto second = draw(engine);
    to[0] = first.first, to[1] = first.second, to[2] = second.first, to[3] = second.second;
  } else {
    WF_UNROLL
    for (int i = 0; i < 4; ++i)
      to[i] = draw(engine);
  }
}

// `PerStore` values fit the alignment of `to`.
template <int PerStore, class Engine, class Draw, class T>
WF_DEVICE void store_four(Engine &engine, const Draw &draw, T *to) {
  T values[4];
  draw_four(engine, draw, values);
  WF_UNROLL
  for (int i = 0; i < 4; i += PerStore)
    *reinterpret_cast<typename pack<T, PerStore>::Word *>(to + i) = pack<T, PerStore>::join(values + i);
}

// Four copies of a long computation would cost compile time and gain nothing.
template <class Draw> constexpr bool is_brief = true;
template <class T, class Scale> constexpr bool is_brief<draw_poisson<T, Scale>> = false;

template <int PerStore, bool Unrolled, class Engine, class Draw, class T>
WF_DEVICE void draw_values(Engine &engine, const Draw &draw, T *to, u32 count) {
  if constexpr (Unrolled && is_brief<Draw>)
    for (; count >= 4; count -= 4, to += 4)
      store_four<PerStore>(engine, draw, to);
  draw_singly(engine, draw, to, count);
}

// For Philox, and a multiple of four values, into a row that has room for whole batches. Side by side, their
// blocks share the key schedule and the first products, which halves the instructions. False if the engine is
// not in a state for it.
template <int PerStore, int Batch, class Draw, class T>
WF_DEVICE bool draw_batches(philox4x32_10 &engine, const Draw &draw, T *to, u32 count) {
  constexpr u32 blocks = Batch / 4 * Draw::outputs;
  const u32 batches = (count + Batch - 1) / Batch;
  if (!engine.has_plain_blocks_(batches * blocks))
    return false;
  for (u32 batch = 0; batch < batches; ++batch, to += Batch) {
    philox_in_fours<true> ahead{engine, batch * blocks};
    WF_UNROLL
    for (int i = 0; i < Batch; i += 4)
      store_four<PerStore>(ahead, draw, to + i);
  }
  engine.pass_plain_blocks_(count / 4 * Draw::outputs);
  return true;
}

} // namespace wf::detail
