/* The tool links the library for its descriptors. These are the parts that it makes. */
#include "config/table_stack.h"
#include "kernel/registry.h"

const wf_table *const wfi_built_in_tables[1];
const struct wfi_built_in wfi_built_ins[1];
const size_t wfi_built_in_table_count, wfi_built_in_count;
