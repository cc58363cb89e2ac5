#include "log.h"

#include "base/error.h"
#include "base/structs.h"
#include "config/config_text.h"
#include <inttypes.h>
#include <string.h>

static void log_call(const struct wfi_call *call) {
  static const char *const origins[] = {"none",         "built in",    "from the cache", "compiled",
                                        "the vendor's", "precompiled", "from a bundle"};
  const wf_table *table = call->report.table;
  const bool measured = table && table->measured && strcmp(table->arch, call->queue->device.info.arch) == 0;
  char config[WFI_CONFIG_TEXT_BYTES] = "";
  (void)wf_config_format(&call->config, config, sizeof config);
  char items[256] = "";
  if (call->op)
    snprintf(items, sizeof items, " %s %s%s%s", wf_op_name(call->op), wf_type_name(call->type),
             call->out_type != call->type ? " into " : "",
             call->out_type != call->type ? wf_type_name(call->out_type) : "");
  wfi_log(call->queue, "%s%s%.200s%s n=%" PRIu64 ": %s from %s%s%s; kernel %s; %" PRIu64 " launch%s%s",
          call->name, call->options.name ? ": " : "", call->options.name ? call->options.name : "", items,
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

void wfi_report_call(struct wfi_call *call) {
  wf_queue *queue = call->queue;
  wf_call_report *report = &call->report;
  report->struct_size = sizeof *report;
  if (call->kernel) {
    if (report->kernel_origin == WF_KERNEL_NONE)
      report->kernel_origin = call->plan->dearest_origin ? call->plan->dearest_origin : call->kernel->origin;
    report->registers = call->kernel->function.registers;
    report->spill_bytes = call->kernel->function.spill_bytes;
    report->shared_bytes = call->shared_bytes + call->kernel->function.static_shared_bytes;
  }
  report->launches = call->plan->launches;
  report->allocations = call->plan->lease.allocations;
  report->clears = call->plan->lease.clears;
  report->scratch_bytes = wfi_scratch_bytes(&queue->scratch);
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
