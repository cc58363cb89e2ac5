# Checks that try to break the library; docs/testing.md describes them. They link it statically, to reach
# what it does not export.
add_library(wavefold_known_calls STATIC calls.cpp ../support/host.cpp)
target_link_libraries(wavefold_known_calls PUBLIC wavefold::wavefold_static PRIVATE GTest::gtest)
target_compile_options(wavefold_known_calls PRIVATE -ffp-contract=off -O1)
set(environment "WAVEFOLD_TABLES=" "WAVEFOLD_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernels"
                "WAVEFOLD_CXX=${CMAKE_CURRENT_SOURCE_DIR}/remembering_compiler" "REAL_CXX=${CMAKE_CXX_COMPILER}"
                "REMEMBERED_KERNELS=${CMAKE_CURRENT_BINARY_DIR}/remembered")

add_executable(wavefold_soak soak/insides.c soak/main.cpp soak/neighbour.cpp soak/round.cpp soak/worker.cpp)
target_link_libraries(wavefold_soak PRIVATE wavefold_known_calls wavefold_internal)
target_compile_definitions(wavefold_soak PRIVATE "SOAK_ON_GPU=$<IN_LIST:${wavefold_platform},amd$<SEMICOLON>nvidia>")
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

set(stand_ins_cpu failures/cpu_platform.c)
if(DEFINED stand_ins_${wavefold_platform} AND NOT WAVEFOLD_SANITIZE MATCHES thread
   AND NOT wavefold_platform_name STREQUAL "hip-cpu")
  set(stand_ins failures/system_calls.c ${stand_ins_${wavefold_platform}})
  add_executable(wavefold_failures failures/injection.c failures/main.cpp failures/scenarios.cpp failures/trial.cpp
                                   ${stand_ins})
  target_link_libraries(wavefold_failures PRIVATE wavefold_known_calls wavefold_internal)
  target_compile_options(wavefold_failures PRIVATE -O0)
  # The sanitizer allocates before it is ready to check.
  set_source_files_properties(failures/injection.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin")
  if(WAVEFOLD_SANITIZE MATCHES address)
    target_compile_definitions(wavefold_failures PRIVATE UNDER_ADDRESS_SANITIZER)
  endif()
  foreach(source IN LISTS stand_ins)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} wraps REGEX "^(FALLIBLE|STAND_IN)[(]")
    string(REGEX MATCHALL "(FALLIBLE|STAND_IN)[(][A-Za-z0-9_]+" wraps "${wraps}")
    list(TRANSFORM wraps REPLACE ".*[(]" "LINKER:--wrap=")
    target_link_options(wavefold_failures PRIVATE ${wraps})
  endforeach()
  add_test(NAME breaking.failures COMMAND wavefold_failures)
  set_tests_properties(breaking.failures PROPERTIES TIMEOUT 1800 ENVIRONMENT "${environment};WAVEFOLD_CPU_THREADS=2")
endif()
