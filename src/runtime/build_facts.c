/* What a kernel's speed depends on, besides its device and config. */
#include "base/error.h"
#include "base/structs.h"
#include "queue.h"
#include "user/headers.h"
#include <string.h>
#include <vendor/twin.h>

wf_status wf_build_describe(wf_queue *queue, wf_build_info *info) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(info);
  if (!queue->compiler[0] || strcmp(queue->compiler, "none") == 0) { /* it may start next time */
    wfi_compiler_name(queue->compiler);
    wfi_hash_with_flags(wfi_header_texts, wfi_header_count, queue->kernel_source);
  }
  const wf_build_info ours = {sizeof ours, queue->compiler, wfi_vendor_name(), queue->kernel_source};
  return wfi_blame(__func__, wfi_struct_out("wf_build_info", info, &ours, sizeof ours));
}
