# Checks that try to break the library; docs/testing.md describes them. They link it statically, to reach
# what it does not export.
join_tests(calls "${CMAKE_CURRENT_SOURCE_DIR}/calls" ALL)
add_library(wavefold_call_objects OBJECT calls.cpp ${calls}) # a linker would drop them from an archive
target_link_libraries(wavefold_call_objects PRIVATE wavefold::wavefold_static GTest::gtest)
target_compile_options(wavefold_call_objects PRIVATE -ffp-contract=off -O1)
add_library(wavefold_known_calls STATIC ../support/host.cpp)
target_sources(wavefold_known_calls INTERFACE $<TARGET_OBJECTS:wavefold_call_objects>)
target_link_libraries(wavefold_known_calls PUBLIC wavefold::wavefold_static PRIVATE GTest::gtest)
if(NOT wavefold_platform STREQUAL "cpu")
  target_sources(wavefold_tests PRIVATE $<TARGET_OBJECTS:wavefold_call_objects>)
endif()
set(environment "WAVEFOLD_TABLES=" "WAVEFOLD_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernels"
                "WAVEFOLD_CXX=${remembering_compiler}" "REMEMBERED_KERNELS=${remembered_kernels}")

add_executable(wavefold_every_primitive every_primitive.cpp $<TARGET_OBJECTS:wavefold_call_objects>)
target_link_libraries(wavefold_every_primitive PRIVATE wavefold_command_parts)
target_compile_options(wavefold_every_primitive PRIVATE -O0)
add_test(NAME breaking.every_primitive COMMAND wavefold_every_primitive)

add_executable(wavefold_soak soak/insides.c soak/main.cpp soak/neighbour.cpp soak/round.cpp soak/worker.cpp)
target_link_libraries(wavefold_soak PRIVATE wavefold_known_calls wavefold_internal)
target_compile_definitions(wavefold_soak PRIVATE "SOAK_ON_GPU=$<IN_LIST:${wavefold_platform},amd$<SEMICOLON>nvidia>"
                                                 "SOAK_RUNTIME_LEAKS=$<STREQUAL:${wavefold_platform_name},hip-cpu>")
target_compile_options(wavefold_soak PRIVATE -O1)
add_test(NAME breaking.soak COMMAND wavefold_soak --calls=20000 --largest=262144 --rounds=1 --patience=240)
set_tests_properties(breaking.soak PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")

add_executable(wavefold_threads threads.cpp)
target_link_libraries(wavefold_threads PRIVATE wavefold_known_calls)
target_compile_options(wavefold_threads PRIVATE -O0)
if(WAVEFOLD_SANITIZE MATCHES thread OR NOT wavefold_platform STREQUAL "cpu")
  add_test(NAME breaking.threads COMMAND wavefold_threads)
  set_tests_properties(breaking.threads PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
                                                   ENVIRONMENT "WAVEFOLD_TABLES=;WAVEFOLD_CPU_THREADS=3")
endif()

# A program in which the library calls the functions of `stand_ins`, a list of sources, for the real ones.
function(add_program_with_stand_ins name stand_ins)
  set(objects ${name}_stand_ins)
  add_library(${objects} OBJECT failures/system_calls.c ${stand_ins})
  target_link_libraries(${objects} PRIVATE wavefold_internal)
  list(GET wavefold_targets 0 first_target)
  target_compile_definitions(${objects} PRIVATE "FIRST_TARGET=\"${first_target}\"")
  set(wraps "${CMAKE_CURRENT_BINARY_DIR}/${name}_wraps.txt")
  add_custom_command(
    OUTPUT "${wraps}"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJECTS=$<TARGET_OBJECTS:${objects}>" "-DOUTPUT=${wraps}" -P
            "${CMAKE_CURRENT_SOURCE_DIR}/failures/wrap_options.cmake"
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}> failures/wrap_options.cmake
    VERBATIM)

  add_executable(${name} failures/injection.c ${ARGN} "${wraps}")
  target_link_libraries(${name} PRIVATE ${objects} wavefold_known_calls wavefold_internal)
  target_compile_options(${name} PRIVATE -O0)
  target_link_options(${name} PRIVATE "@${wraps}")
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${wraps}")
endfunction()

set(cpu_stand_ins failures/cpu_platform.c)
set(amd_stand_ins failures/gpu_compiler.c failures/gpu_runtime.c failures/hip_runtime.c)
set(nvidia_stand_ins failures/gpu_compiler.c failures/gpu_runtime.c failures/cuda_runtime.c)

if(wavefold_platform STREQUAL "amd")
  # These two take the place of the library's own objects, which have no graphs if its ROCm has none.
  set(with_graphs "${PROJECT_SOURCE_DIR}/src/platform/gpu.c" "${PROJECT_SOURCE_DIR}/src/platform/gpu_graph.c")
  add_program_with_stand_ins(wavefold_rocm_releases "${amd_stand_ins};${with_graphs}" rocm_releases.cpp)
  target_compile_options(wavefold_rocm_releases_stand_ins PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/failures/hip_graphs.h")
  target_link_libraries(wavefold_rocm_releases PRIVATE GTest::gtest_main)
  add_test(NAME breaking.rocm_releases COMMAND wavefold_rocm_releases)
  set_tests_properties(breaking.rocm_releases PROPERTIES ENVIRONMENT "${environment}")
endif()

if(NOT WAVEFOLD_SANITIZE MATCHES thread AND NOT wavefold_platform_name STREQUAL "hip-cpu")
  add_program_with_stand_ins(wavefold_failures "${${wavefold_platform}_stand_ins}" failures/main.cpp
                             failures/scenarios.cpp failures/trial.cpp)
  # The sanitizer allocates before it is ready to check.
  set_source_files_properties(failures/injection.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin")
  if(WAVEFOLD_SANITIZE MATCHES address)
    target_compile_definitions(wavefold_failures PRIVATE UNDER_ADDRESS_SANITIZER)
  endif()
  add_test(NAME breaking.failures COMMAND wavefold_failures)
  set_tests_properties(breaking.failures PROPERTIES TIMEOUT 1800 ENVIRONMENT "${environment};WAVEFOLD_CPU_THREADS=2")
endif()
