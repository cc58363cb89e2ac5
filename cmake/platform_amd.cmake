# Not enable_language(HIP): Debian lacks the hip-lang package that it needs, and few files want this compiler.
if(NOT WAVEFOLD_HIP_COMPILER)
  message(FATAL_ERROR "The amd platform needs amdclang++ or hipcc; install ROCm, or set ROCM_PATH")
endif()

# As `command` does, but first in the compiler's own ROCm. Spack's parts are apart, in CMAKE_PREFIX_PATH.
macro(wavefold_find_in_rocm command)
  cmake_language(CALL ${command} ${ARGN} PATHS ${rocm_hints} NO_DEFAULT_PATH)
  cmake_language(CALL ${command} ${ARGN} PATHS /opt/rocm REQUIRED)
endmacro()
wavefold_find_in_rocm(find_path WAVEFOLD_HIP_INCLUDE hip/hiprtc.h PATH_SUFFIXES include)
wavefold_find_in_rocm(find_path WAVEFOLD_COMGR_INCLUDE NAMES amd_comgr/amd_comgr.h amd_comgr.h PATH_SUFFIXES include)
wavefold_find_in_rocm(find_path WAVEFOLD_ROCPRIM_INCLUDE rocprim/rocprim.hpp PATH_SUFFIXES include)
wavefold_find_in_rocm(find_path WAVEFOLD_HIPRAND_INCLUDE hiprand/hiprand_kernel.h PATH_SUFFIXES include)
wavefold_find_in_rocm(find_path WAVEFOLD_ROCRAND_INCLUDE rocrand/rocrand_kernel.h PATH_SUFFIXES include)
wavefold_find_in_rocm(find_library WAVEFOLD_HIP amdhip64 PATH_SUFFIXES lib lib64)
wavefold_find_in_rocm(find_library WAVEFOLD_COMGR amd_comgr PATH_SUFFIXES lib lib64)
# ROCm 5.2 keeps hipRTC in the runtime's library.
wavefold_find_in_rocm(find_library WAVEFOLD_HIPRTC NAMES hiprtc amdhip64 PATH_SUFFIXES lib lib64)
message(STATUS "Wavefold: ROCm is ${WAVEFOLD_HIP_COMPILER} with ${WAVEFOLD_HIP}")

list(TRANSFORM wavefold_targets PREPEND --offload-arch= OUTPUT_VARIABLE target_flags)
if(wavefold_targets MATCHES "-generic")
  list(APPEND target_flags -mcode-object-version=6) # the first that has generic targets
endif()
# Naming one of the compiler's own folders would put it before the C++ library's, whose #include_next then fails.
set(rocm_includes "${WAVEFOLD_HIP_INCLUDE}" "${WAVEFOLD_ROCPRIM_INCLUDE}" "${WAVEFOLD_HIPRAND_INCLUDE}"
                  "${WAVEFOLD_ROCRAND_INCLUDE}")
list(REMOVE_DUPLICATES rocm_includes)
list(REMOVE_ITEM rocm_includes /usr/include)
list(TRANSFORM rocm_includes PREPEND -isystem)
set(vendor_compiler "${WAVEFOLD_HIP_COMPILER}")
if(NOT WAVEFOLD_HIP_COMPILER MATCHES "hipcc[^/]*$") # which adds these itself
  cmake_path(GET WAVEFOLD_HIP_INCLUDE PARENT_PATH hip_prefix)
  list(APPEND vendor_compiler -x hip "--hip-path=${hip_prefix}" -D__HIP_PLATFORM_AMD__)
endif()
list(APPEND vendor_compiler -std=c++17 -fPIC ${WAVEFOLD_VENDOR_FLAGS} ${target_flags} ${rocm_includes})

# hipRTC 7.2 misnames its own copy of a generic target's device libraries, so it gets the compiler's. Its cache would
# not notice that.
if(wavefold_targets MATCHES "-generic")
  execute_process(COMMAND ${vendor_compiler} "-###" -x hip -c /dev/null OUTPUT_QUIET ERROR_VARIABLE commands)
  if(NOT commands MATCHES "\"([^\"]*)/oclc_isa_version_[0-9-]*generic[.]bc\"")
    message(FATAL_ERROR "A generic target needs ROCm 6.4 or later, and ${WAVEFOLD_HIP_COMPILER} says:\n${commands}")
  endif()
  set(embed_environment "HIP_DEVICE_LIB_PATH=${CMAKE_MATCH_1}" AMD_COMGR_CACHE=0)
endif()

set(platform_headers platform_gpu.hpp platform_amd.hpp gpu_atomics.hpp hiprtc_defaults.hpp)
set(platform_sources platform/gpu_compile.c platform/gpu.c platform/gpu_graph.c platform/gpu_memory.c platform/amd.c
                     platform/roctx.c)
set(platform_definitions __HIP_PLATFORM_AMD__)
set(platform_includes "${WAVEFOLD_HIP_INCLUDE}" "${WAVEFOLD_COMGR_INCLUDE}")
set(platform_libraries "${WAVEFOLD_HIPRTC}" "${WAVEFOLD_HIP}" "${WAVEFOLD_COMGR}" ${CMAKE_DL_LIBS})
