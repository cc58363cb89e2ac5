if(wavefold_platform_name STREQUAL "hip-cpu")
  # Apart from the other tests, where HIP-CPU's headers would hide ROCm's.
  add_library(wavefold_hip_cpu_tests OBJECT runtime_test.cpp)
  # HIP-CPU's target names TBB only if that was installed first.
  target_link_libraries(wavefold_hip_cpu_tests PRIVATE wavefold::wavefold GTest::gtest hip_cpu_rt::hip_cpu_rt TBB::tbb)
  target_compile_options(wavefold_hip_cpu_tests PRIVATE -O0)
  target_link_libraries(wavefold_tests PRIVATE wavefold_hip_cpu_tests)
endif()
