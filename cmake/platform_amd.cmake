# Not enable_language(HIP): Debian lacks the hip-lang package that it needs, and only one file wants hipcc.
if(NOT WAVEFOLD_HIPCC)
  message(FATAL_ERROR "The amd platform needs hipcc; install ROCm, or set ROCM_PATH")
endif()
find_path(WAVEFOLD_HIP_INCLUDE hip/hiprtc.h HINTS ${rocm_hints} PATH_SUFFIXES include REQUIRED)
find_path(WAVEFOLD_ROCPRIM_INCLUDE rocprim/rocprim.hpp HINTS ${rocm_hints} PATH_SUFFIXES include REQUIRED)
find_library(WAVEFOLD_HIP amdhip64 HINTS ${rocm_hints} PATH_SUFFIXES lib REQUIRED)
find_library(WAVEFOLD_COMGR amd_comgr HINTS ${rocm_hints} PATH_SUFFIXES lib REQUIRED)
# ROCm 5.2 keeps hipRTC in the runtime's library.
find_library(WAVEFOLD_HIPRTC NAMES hiprtc amdhip64 HINTS ${rocm_hints} PATH_SUFFIXES lib REQUIRED)

list(TRANSFORM wavefold_targets PREPEND --offload-arch= OUTPUT_VARIABLE target_flags)
set(vendor_compiler "${WAVEFOLD_HIPCC}" -std=c++17 -fPIC ${WAVEFOLD_VENDOR_FLAGS} ${target_flags}
                    -idirafter "${WAVEFOLD_ROCPRIM_INCLUDE}")

set(platform_headers platform_gpu.hpp platform_amd.hpp hiprtc_defaults.hpp)
set(platform_sources platform/gpu_compile.c platform/gpu.c platform/gpu_graph.c platform/gpu_memory.c platform/amd.c)
set(platform_definitions __HIP_PLATFORM_AMD__)
set(platform_includes "${WAVEFOLD_HIP_INCLUDE}")
set(platform_libraries "${WAVEFOLD_HIPRTC}" "${WAVEFOLD_HIP}" "${WAVEFOLD_COMGR}" ${CMAKE_DL_LIBS})
