#include "notice.h"

#include "code.h"
#include "config/table_calls.h"
#include "ready.h"
#include "user/source.h"
#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_blank(char c) { return (unsigned char)c <= ' ' || c == '\x7f'; }

/* Lambdas start alike, so the end tells them apart best. */
static void label_by_end(const char *text, char label[WFI_LABEL_BYTES]) {
  enum { MOST = 44 };
  char end[MOST + 1] = "";
  size_t at = MOST;
  const char *next = text + strlen(text);
  while (next > text && at > 0)
    if (!is_blank(*--next))
      end[--at] = *next;
    else if (at < MOST && end[at] != ' ')
      end[--at] = ' ';
  while ((end[at] & 0xc0) == 0x80) /* not in the middle of a character */
    ++at;
  snprintf(label, WFI_LABEL_BYTES, "%s%s", next > text ? "..." : "", end + at);
}

/* "solver.c:42" */
static bool label_by_place(const char *text, char label[WFI_LABEL_BYTES]) {
  const char *place = strstr(text, WFI_PLACE_MARK);
  char *rest = NULL;
  const long line = place ? strtol(place + strlen(WFI_PLACE_MARK), &rest, 10) : 0;
  if (line <= 0 || strncmp(rest, " \"", 2) != 0)
    return false;
  const char *file = rest + 2;
  const char *end = file + strcspn(file, "\"\n");
  const char *slash = memrchr(file, '/', (size_t)(end - file));
  file = slash ? slash + 1 : file;
  snprintf(label, WFI_LABEL_BYTES, "%.*s:%ld", end - file < 40 ? (int)(end - file) : 40, file, line);
  return true;
}

/* Its place in its file is the same in every process. */
static void describe_native(const struct wfi_call *call, struct wfi_notice *notice) {
  Dl_info holder = {0};
  (void)dladdr(call->kernel->function.handle, &holder);
  const uint64_t offset = (uintptr_t)call->kernel->function.handle - (uintptr_t)holder.dli_fbase;
  notice->code ^= offset;
  snprintf(notice->label, sizeof notice->label, "compiled in, at 0x%" PRIx64, offset);
}

static void describe_code(const struct wfi_call *call, struct wfi_notice *notice) {
  const struct wfi_definition *lambda = wfi_definition(WFI_LAMBDA, call->lambda);
  const struct wfi_definition *store = wfi_definition(WFI_STORE, call->store);
  const struct wfi_definition *shown = lambda ? lambda : store ? store : wfi_definition(WFI_OP, call->op);
  notice->code = wfi_code_of(call);
  if (call->function && call->kernel && call->kernel->function.is_native)
    describe_native(call, notice);
  else if (call->kernel && call->kernel->image_hash)
    snprintf(notice->label, sizeof notice->label, "%s",
             call->kernel->image_entry + strlen(WFI_USER_KERNEL "_"));
  else if (shown && !label_by_place(shown->text, notice->label))
    label_by_end(shown->text, notice->label);
}

static void count_bytes(const struct wfi_call *call, struct wfi_notice *notice) {
  notice->moves_more = call->store || (call->function && call->function->arg_count > 0);
  for (const struct wfi_operand *operand = call->operands; operand < call->operands + call->operand_count;
       ++operand) {
    if (operand->use & WFI_UP_TO_CAPACITY)
      notice->moves_more |= operand->count > 0;
    else if (!call->options.device_n)
      notice->bytes += operand->count * wf_type_size(operand->type);
  }
}

void wfi_describe_tuning(const struct wfi_call *call, struct wfi_notice *notice) {
  const struct wfi_tunable *tunable = call->primitive->tunable;
  const wf_table *table = NULL;
  const wf_config *tuned = wfi_tuned_config(call, &table);
  notice->primitive = tunable->id;
  notice->entry_type = wfi_entry_type(tunable, call->config_type);
  notice->item_bytes = (uint32_t)wf_type_size(call->config_type);
  notice->allows_vendor = tunable->knobs & WF_KNOB_USE_VENDOR && wfi_has_no_floats(call) && !call->lambda &&
                          !call->store && call->op < WFI_FIRST_DEFINITION;
  notice->config = tuned && wfi_config_suits(call, tuned) ? *tuned : call->config;
}

void wfi_describe_call(const struct wfi_call *call, struct wfi_notice *notice) {
  memset(notice, 0, sizeof *notice); /* its padding is sent too */
  notice->revision = WFI_WATCH_REVISION;
  snprintf(notice->arch, sizeof notice->arch, "%s", call->queue->device.info.arch);
  snprintf(notice->function, sizeof notice->function, "%s", call->name);
  if (call->type)
    snprintf(notice->items, sizeof notice->items, "%s%s%s", call->op ? wf_op_name(call->op) : "",
             call->op ? " " : "", wf_type_name(call->type));
  describe_code(call, notice);
  if (call->options.name)
    snprintf(notice->label, sizeof notice->label, "%s", call->options.name);
  notice->n = call->n;
  notice->size_class = wfi_size_class(call->n);
  count_bytes(call, notice);
  notice->only_prepares = call->options.prepare_only;
}
