#include "ready.h"

#include "base/error.h"
#include "base/types.h"
#include "code.h"
#include "config/config.h"
#include "config/table_calls.h"
#include "plan.h"
#include "twin.h"

bool wfi_is_tunable(const struct wfi_call *call) {
  const bool is_native = call->kernel && call->kernel->function.is_native; /* its code cannot be known */
  return call->report.table && !call->options.config && !is_native && call->n > 0;
}

bool wfi_has_no_floats(const struct wfi_call *call) {
  for (size_t i = 0; i < call->operand_count; ++i)
    if (call->operands[i].count > 0 && !wfi_is_integer(call->operands[i].type))
      return false;
  return wfi_is_integer(call->type) && wfi_is_integer(call->out_type);
}

bool wfi_config_suits(const struct wfi_call *call, const wf_config *config) {
  return (!config->use_vendor || wfi_has_no_floats(call)) &&
         wfi_config_check(config, call->primitive->tunable, call->config_type, &call->queue->device.limits) ==
             WF_OK;
}

const wf_config *wfi_tuned_config(const struct wfi_call *call, const wf_table **table) {
  const struct wfi_table_stack *stack = &call->queue->tables;
  if (!stack->has_calls || !wfi_is_tunable(call))
    return NULL;
  const uint64_t code = wfi_code_of(call);
  for (size_t i = 0; i < stack->count; ++i) {
    *table = stack->tables[i];
    const struct wfi_call_entry *found = wfi_table_find_call(*table, code, wfi_size_class(call->n));
    if (found && found->entry.primitive == call->primitive->tunable->id)
      return &found->entry.config;
  }
  return NULL;
}

static wf_status plan_and_lease(struct wfi_call *call) {
  WFI_TRY(wfi_twin_serves(call) ? wfi_plan_twin(call) : wfi_plan_call(call));
  return wfi_lease_scratch(call);
}

bool wfi_is_ready_under(struct wfi_call *call, const wf_config *config, const wf_table *table) {
  if (wfi_config_suits(call, config)) {
    const struct wfi_call before = *call;
    call->config = *config;
    call->report.table = table;
    if (plan_and_lease(call) == WF_OK)
      return true;
    wfi_scratch_return(&call->queue->scratch);
    *call = before;
    *call->plan = (struct wfi_plan){0};
  }
  wfi_log(call->queue, "%s: passed over the config from %s: %.300s", call->name, table->name,
          config->use_vendor && !wfi_has_no_floats(call) ? "use_vendor is for integers" : wf_last_error());
  return false;
}

wf_status wfi_make_ready(struct wfi_call *call) {
  const wf_table *table = NULL;
  const wf_config *tuned = wfi_tuned_config(call, &table);
  return tuned && wfi_is_ready_under(call, tuned, table) ? WF_OK : plan_and_lease(call);
}

wf_status wfi_launch_ready(struct wfi_call *call) {
  return call->report.kernel_origin == WF_KERNEL_VENDOR ? wfi_launch_twin(call)
                                                        : call->primitive->launch(call);
}
