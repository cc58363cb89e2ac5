/* The tool links the library for its descriptors. These are the parts that it makes, or has no use for. */
#include "config/table_stack.h"
#include "kernel/registry.h"
#include <vendor/sort.h>
#include <vendor/twin.h>

const wf_table *const wfi_built_in_tables[1];
const struct wfi_built_in wfi_built_ins[1];
const size_t wfi_built_in_table_count, wfi_built_in_count;

int wfi_vendor_sort(const struct wfi_sort *sort, void *scratch, size_t *bytes) {
  (void)sort, (void)scratch;
  *bytes = 0;
  return WFI_NOT_SERVED;
}
