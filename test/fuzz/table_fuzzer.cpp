#include "bodies.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  fuzz_table({data, size});
  return 0;
}
