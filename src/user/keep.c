#include "keep.h"

#include "base/error.h"
#include "base/files.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

wf_status wfi_keep_source(const char *name, const char *source) {
  const char *folder = getenv("WAVEFOLD_KEEP");
  if (!folder || !folder[0])
    return WF_OK;
  const size_t bytes = strlen(source);
  char *path = NULL;
  if (asprintf(&path, "%s/%.160s-%016" PRIx64 ".hip", folder, name, XXH3_64bits(source, bytes)) < 0)
    return wfi_out_of_memory();
  wfi_make_parents(path, 0777);
  const wf_status status = wfi_blame("WAVEFOLD_KEEP", wfi_replace_file(path, source, bytes, false));
  free(path);
  return status;
}
