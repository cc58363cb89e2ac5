# Writes headers.c, which holds the text of every header that a kernel may include. Sets device_headers to their paths.

file(GLOB_RECURSE own CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/hip" "${PROJECT_SOURCE_DIR}/hip/*.h*")
list(FILTER own EXCLUDE REGEX "^(cpu|vendor)/")
file(GLOB public CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/wavefold/device/*")
# Of the headers that belong to one platform, only this one's.
list(FILTER public EXCLUDE REGEX "/(platform_(amd|cpu|gpu|nvidia)|cpu_|gpu_|hiprtc_)")
list(TRANSFORM platform_headers PREPEND wavefold/device/)
list(APPEND public ${platform_headers} wavefold/device.hpp)

set(device_headers "")
set(texts "")
set(count 0)
foreach(name IN LISTS own public)
  if(name MATCHES "^wavefold/")
    list(APPEND device_headers "${PROJECT_SOURCE_DIR}/include/${name}")
  else()
    list(APPEND device_headers "${PROJECT_SOURCE_DIR}/hip/${name}")
  endif()
  string(APPEND texts "EMBED(wfi_header_${count}, \"${name}\");\n")
  string(APPEND names "\"${name}\", ")
  string(APPEND symbols "wfi_header_${count}, ")
  math(EXPR count "${count} + 1")
endforeach()

file(CONFIGURE OUTPUT "${generated}/headers.c" @ONLY CONTENT [[
#include "user/headers.h"
#define EMBED(name, file) extern const char name[] __attribute__((visibility("hidden"))); \
  __asm__(".section .rodata\n" #name ": .incbin \"" file "\"\n.byte 0\n.previous")
@texts@
const char *const wfi_header_names[] = {@names@};
const char *const wfi_header_texts[] = {@symbols@};
const size_t wfi_header_count = @count@;
]])
set_property(SOURCE "${generated}/headers.c" APPEND PROPERTY OBJECT_DEPENDS ${device_headers})
