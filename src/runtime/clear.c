#include "clear.h"

#include "base/error.h"
#include "kernel/registry.h"
#include <core/arguments.h>

enum { BLOCK_SIZE = 256, MOST_BLOCKS = 4096 };

static const struct wfi_form form = {"clear_words", "wfi_plain_arguments", .header = "scratch/clear.hpp"};
const struct wfi_key wfi_clearing_kernel = {&form,      .block_size = BLOCK_SIZE, .items_per_thread = 1,
                                            .lanes = 1, .load_method = WF_DIRECT, .store_method = WF_DIRECT};

wf_status wfi_clear_by_kernel(const struct wfi_device *device, void *stream, void *memory, size_t bytes) {
  struct wfi_kernel *kernel = NULL;
  WFI_TRY(wfi_find_kernel(device, &wfi_clearing_kernel, true, &kernel));
  const uint64_t words = bytes / sizeof(uint64_t);
  const uint32_t blocks = words / BLOCK_SIZE < MOST_BLOCKS ? (uint32_t)(words / BLOCK_SIZE) + 1 : MOST_BLOCKS;
  const struct wfi_plain_arguments arguments = {{.out = memory, .n = words, .blocks = blocks}};
  const struct wfi_launch launch = {&kernel->function, blocks, BLOCK_SIZE, .arguments = &arguments,
                                    .argument_bytes = sizeof arguments};
  return wfi_launch(device, stream, &launch);
}
