/* What programs can ask of a queue's tables. */
#include "base/error.h"
#include "base/structs.h"
#include "config/config.h"
#include "queue.h"

wf_status wf_table_load(wf_queue *queue, const char *path) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(path);
  return wfi_blame(__func__, wfi_stack_load(&queue->tables, queue->device.info.arch, path));
}

const wf_table *wf_queue_table(const wf_queue *queue, size_t index) {
  return queue && index < queue->tables.count ? queue->tables.tables[index] : NULL;
}

const char *wf_queue_table_problem(const wf_queue *queue, size_t index) {
  return queue && index < queue->tables.problem_count ? queue->tables.problems[index] : NULL;
}

wf_status wf_config_lookup(wf_queue *queue, wf_primitive primitive, wf_type type, size_t n,
                           wf_config *config) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(config);
  WFI_TRY(wfi_blame(__func__, wfi_check_primitive_and_type(primitive, type)));
  const wf_table *table = NULL;
  const wf_config found =
      wfi_stack_find(&queue->tables, false, wfi_tunable(primitive), type, n, &table).config;
  return wfi_blame(__func__, wfi_struct_out("wf_config", config, &found, sizeof found));
}

wf_status wf_config_origin(wf_queue *queue, wf_primitive primitive, wf_type type, size_t n,
                           const wf_table **table) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(table);
  WFI_TRY(wfi_blame(__func__, wfi_check_primitive_and_type(primitive, type)));
  wfi_stack_find(&queue->tables, false, wfi_tunable(primitive), type, n, table);
  return WF_OK;
}
