/* To load a kernel whose sanitizer the program lacks would end the process. */
#pragma once
#include <dlfcn.h>
#include <string.h>

/* Its name for -fsanitize, or NULL if the program lacks none that this code has. */
static inline const char *wfi_lacking_sanitizer(const void *code, size_t bytes) {
  static const struct {
    const char *name, *symbol;
  } known[] = {{"address", "__asan_init"}, {"thread", "__tsan_init"}, {"memory", "__msan_init"}};
  for (size_t i = 0; i < sizeof known / sizeof *known; ++i)
    if (memmem(code, bytes, known[i].symbol, strlen(known[i].symbol) + 1) &&
        !dlsym(RTLD_DEFAULT, known[i].symbol))
      return known[i].name;
  return NULL;
}
