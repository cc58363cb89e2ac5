#include "typed_scans.h"

int typed_scans_from_c(wf_queue *queue, wf_type from, wf_type to, const void *in, void *out, size_t n) {
  return typed_scans(queue, from, to, in, out, n);
}
