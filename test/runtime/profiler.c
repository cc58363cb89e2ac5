/* Stands in for a profiler, and prints each range: as NVTX's injection library, or as a preloaded ROCTx. */
#include <stdio.h>

int roctxRangePushA(const char *name) { return printf("<%s>", name) < 0 ? -1 : 0; }
int roctxRangePop(void) { return printf("</>") < 0 ? -1 : 0; }

#ifdef WITH_NVTX
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const NvtxExportTableCallbacks *callbacks = export_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable table = NULL;
  unsigned size = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size))
    return 0;
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)roctxRangePushA;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)roctxRangePop;
  return 1;
}
#endif
