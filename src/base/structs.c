#include "structs.h"

#include "error.h"
#include <string.h>

enum { MAX_STRUCT_SIZE = 4096 };

static wf_status read_size(const char *name, const void *theirs, size_t *size) {
  memcpy(size, theirs, sizeof *size);
  /* No version of a struct that starts with a size_t has another size, which could cut a pointer in two. */
  if (*size < sizeof *size || *size > MAX_STRUCT_SIZE || *size % _Alignof(size_t) != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the %s has struct_size %zu; set it to sizeof(%s)", name, *size, name);
  return WF_OK;
}

wf_status wfi_struct_in(const char *name, void *ours, size_t our_size, const void *theirs) {
  size_t size = 0;
  WFI_TRY(read_size(name, theirs, &size));
  for (size_t i = our_size; i < size; ++i)
    if (((const char *)theirs)[i] != 0)
      return wfi_fail(
          WF_ERROR_ARGUMENT,
          "the %s has struct_size %zu and sets a field at byte %zu, which is unknown to Wavefold %s", name,
          size, i, wf_version());
  memset(ours, 0, our_size);
  memcpy(ours, theirs, size < our_size ? size : our_size);
  memcpy(ours, &our_size, sizeof our_size);
  return WF_OK;
}

wf_status wfi_struct_out(const char *name, void *theirs, const void *ours, size_t our_size) {
  size_t size = 0;
  WFI_TRY(read_size(name, theirs, &size));
  memset(theirs, 0, size);
  memcpy(theirs, ours, size < our_size ? size : our_size);
  memcpy(theirs, &size, sizeof size);
  return WF_OK;
}
