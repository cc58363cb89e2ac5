# Each platform_*.cmake sets what the library needs of its platform:
#   platform_sources            its host code
#   platform_headers            its device headers
#   platform_definitions, platform_includes, platform_libraries

find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)

# For kernels, whether built in or compiled at run time. They move items as wider words.
set(cpu_kernel_flags -std=c++17 -O2 -ftree-vectorize -ffp-contract=off -fno-fast-math -fno-strict-aliasing)
if(WAVEFOLD_SANITIZE) # optimising would take longer than it saves the tests
  list(APPEND cpu_kernel_flags -O0 ${sanitizer_flags})
endif()
list(JOIN cpu_kernel_flags "\",\"" quoted_flags)

set(platform_headers cpu_abi.hpp platform_cpu.hpp cpu_libc.hpp cpu_maths.hpp cpu_builtins.hpp cpu_refusals.hpp)
set(platform_sources platform/cpu_compile.c platform/cpu.c platform/cpu_load.c platform/roctx.c)
set(platform_definitions "WFI_CPU_COMPILER=\"${CMAKE_CXX_COMPILER}\"" "WFI_CPU_KERNEL_FLAGS=\"${quoted_flags}\",")
set(platform_includes ${Boost_INCLUDE_DIRS})
get_target_property(boost_context Boost::context LOCATION)
set(platform_libraries ${boost_context} ${CMAKE_DL_LIBS})

if(wavefold_platform_name STREQUAL "hip-cpu")
  include("${CMAKE_CURRENT_LIST_DIR}/platform_hip_cpu.cmake")
else()
  list(APPEND platform_sources platform/cpu_runtime.c ../hip/cpu/block_runner.cpp ../hip/cpu/run_grid.cpp
       ../hip/cpu/thread_pool.cpp)
endif()
