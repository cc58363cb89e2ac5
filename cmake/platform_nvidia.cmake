if(NOT WAVEFOLD_NVCC)
  message(FATAL_ERROR "The nvidia platform needs nvcc, from CUDA 12.8 or later")
endif()
file(REAL_PATH "${WAVEFOLD_NVCC}" nvcc)
cmake_path(GET nvcc PARENT_PATH nvcc_folder)
cmake_path(GET nvcc_folder PARENT_PATH cuda_root)
find_path(WAVEFOLD_CUDA_INCLUDE cuda_runtime_api.h HINTS "${cuda_root}/include" REQUIRED)
# The static runtime, so that a program starts on a machine with no driver, and can say so.
find_library(WAVEFOLD_CUDART cudart_static HINTS "${cuda_root}" PATH_SUFFIXES lib64 lib REQUIRED)
find_library(WAVEFOLD_NVRTC nvrtc HINTS "${cuda_root}" PATH_SUFFIXES lib64 lib REQUIRED)

list(TRANSFORM wavefold_targets REPLACE "sm_(.*)" "-gencode=arch=compute_\\1,code=[sm_\\1,compute_\\1]"
     OUTPUT_VARIABLE target_flags)
set(vendor_compiler "${WAVEFOLD_NVCC}" -x cu -std=c++17 -Xcompiler -fPIC ${WAVEFOLD_VENDOR_FLAGS} ${target_flags})
set(WAVEFOLD_CCCL "" CACHE PATH "The include folder of another CUB than the toolkit's, as the benchmarks' peer")
if(WAVEFOLD_CCCL)
  list(APPEND vendor_compiler "-I${WAVEFOLD_CCCL}")
endif()

set(platform_headers platform_gpu.hpp platform_nvidia.hpp gpu_atomics.hpp)
set(platform_sources platform/gpu_compile.c platform/gpu.c platform/gpu_graph.c platform/gpu_memory.c platform/nvidia.c
                     platform/nvtx.c)
set(platform_includes "${WAVEFOLD_CUDA_INCLUDE}")
set(platform_libraries "${WAVEFOLD_CUDART}" "${WAVEFOLD_NVRTC}" ${CMAKE_DL_LIBS} rt)
