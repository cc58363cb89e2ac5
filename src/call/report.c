/* What a call did, for the log and for tuners. */
#include "base/error.h"
#include "base/structs.h"
#include "call.h"
#include "config/config_text.h"
#include "random/key.h"
#include "user/source.h"
#include <inttypes.h>
#include <string.h>
#include <vendor/vendor.h>

static void log_call(const struct wfi_call *call) {
  static const char *const origins[] = {"none",     "built in",     "from the cache",
                                        "compiled", "the vendor's", "precompiled"};
  const wf_table *table = call->report.table;
  const bool measured = table && table->measured && strcmp(table->arch, call->queue->device.info.arch) == 0;
  char config[WFI_CONFIG_TEXT_BYTES] = "";
  (void)wf_config_format(&call->config, config, sizeof config);
  char items[256] = "";
  if (call->op)
    snprintf(items, sizeof items, " %s %s%s%s", wf_op_name(call->op), wf_type_name(call->type),
             call->out_type != call->type ? " into " : "",
             call->out_type != call->type ? wf_type_name(call->out_type) : "");
  wfi_log(call->queue, "%s%s n=%zu: %s from %s%s%s; kernel %s; %" PRIu64 " launch%s%s", call->name, items,
          call->n, config,
          !table                 ? "options"
          : call->options.config ? "options over "
                                 : "",
          table ? table->name : "",
          !table     ? ""
          : measured ? " (measured)"
                     : " (not measured)",
          origins[call->report.kernel_origin], call->report.launches, call->report.launches == 1 ? "" : "es",
          call->options.prepare_only ? " (prepare_only)" : "");
}

void wfi_report_kernel(struct wfi_call *call) {
  call->report.kernel_origin = call->kernel->origin;
  call->report.registers = call->kernel->function.registers;
  call->report.spill_bytes = call->kernel->function.spill_bytes;
}

void wfi_report_call(struct wfi_call *call) {
  wf_queue *queue = call->queue;
  call->report.struct_size = sizeof call->report;
  call->report.scratch_bytes = wfi_scratch_bytes(&queue->scratch);
  queue->last_report = call->report;
  queue->last_config = call->config;
  if (queue->logs)
    log_call(call);
}

wf_status wf_queue_last_call(const wf_queue *queue, wf_call_report *report, wf_config *config) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(report);
  if (queue->last_report.struct_size == 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: no primitive has run on this queue", __func__);
  WFI_TRY(wfi_blame(
      __func__, wfi_struct_out("wf_call_report", report, &queue->last_report, sizeof queue->last_report)));
  return config ? wfi_blame(__func__, wfi_struct_out("wf_config", config, &queue->last_config,
                                                     sizeof queue->last_config))
                : WF_OK;
}

wf_status wf_build_describe(wf_queue *queue, wf_build_info *info) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(info);
  if (!queue->compiler[0] || strcmp(queue->compiler, "none") == 0) { /* it may start next time */
    wfi_compiler_name(queue->compiler);
    wfi_hash_with_flags((const char *[]){wfi_kernel_library, wfi_user_library, wfi_random_library}, 3,
                        queue->kernel_source);
  }
  const wf_build_info ours = {sizeof ours, queue->compiler, wfi_vendor_name(), queue->kernel_source};
  return wfi_blame(__func__, wfi_struct_out("wf_build_info", info, &ours, sizeof ours));
}
