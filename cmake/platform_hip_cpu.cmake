# What hip-cpu adds to platform_cpu.cmake: HIP-CPU in place of our own runtime.
if(WAVEFOLD_SANITIZE)
  message(FATAL_ERROR "HIP-CPU does not tell sanitizers of its fibers; use WAVEFOLD_SANITIZE with the cpu platform")
endif()
if(NOT hip_cpu_rt_FOUND)
  message(FATAL_ERROR "The hip-cpu platform needs TBB and HIP-CPU; install them, and add their prefix to CMAKE_PREFIX_PATH")
endif()

list(APPEND platform_sources platform/hip_cpu/grid.cpp platform/hip_cpu/runtime.cpp)
# HIP-CPU is all headers. Paths rather than its target, so that an installed Wavefold needs only TBB's library.
get_target_property(hip_cpu_includes hip_cpu_rt::hip_cpu_rt INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(tbb_includes TBB::tbb INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(tbb TBB::tbb LOCATION)
list(APPEND platform_includes ${hip_cpu_includes} ${tbb_includes})
list(APPEND platform_libraries ${tbb})
