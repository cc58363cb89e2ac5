// Zeroes scratch memory, where the runtime's memset cannot be trusted.
#pragma once
#include "core/arguments.h"
#include "tile/block.hpp"

namespace wf::detail {

// `n` counts words of 8 bytes.
template <class Block> WF_DEVICE void clear_words(const wfi_plain_arguments &arguments) {
  const wfi_launch_span &span = arguments.span;
  const u64 step = u64{span.blocks} * Block::size;
  for (u64 i = u64{block_index()} * Block::size + Block::thread(); i < span.n; i += step)
    static_cast<u64 *>(span.out)[i] = 0;
}

} // namespace wf::detail
